//! Small objects, and a one-line form of a verdict to compare with.

use kubehale_rule_core::RULE;
use kubehale_sdk::testing::Case;
use serde_json::{Value, json};

/// An object named `web`, at generation 2.
pub fn object(api_version: &str, kind: &str, spec: Value, status: Value) -> Value {
    let metadata = json!({"name": "web", "uid": format!("{kind}-uid"), "generation": 2});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status})
}

pub fn condition(kind: &str, status: &str, reason: &str) -> Value {
    json!({"type": kind, "status": status, "reason": reason, "message": "why"})
}

pub trait Edit {
    /// Sets the value at a path of keys joined by dots.
    fn with(self, path: &str, value: impl Into<Value>) -> Value;
    fn annotated(self, key: &str, value: &str) -> Value;
    fn owned_by(self, owner: &Value) -> Value;
}

impl Edit for Value {
    fn with(mut self, path: &str, value: impl Into<Value>) -> Value {
        *path.split('.').fold(&mut self, |parent, key| &mut parent[key]) = value.into();
        self
    }

    fn annotated(mut self, key: &str, value: &str) -> Value {
        self["metadata"]["annotations"][key] = value.into();
        self
    }

    fn owned_by(self, owner: &Value) -> Value {
        let (name, uid) = (&owner["metadata"]["name"], &owner["metadata"]["uid"]);
        self.with("metadata.ownerReferences", json!([{"kind": owner["kind"], "name": name, "uid": uid}]))
    }
}

/// A pod whose one container is in this state.
pub fn pod(name: &str, state: Value) -> Value {
    let status = json!({"phase": "Running", "containerStatuses": [{"name": "app", "state": state}]});
    object("v1", "Pod", json!({"containers": [{"image": "app:2"}]}), status).with("metadata.name", name)
}

pub fn waiting_pod(name: &str, reason: &str) -> Value {
    pod(name, json!({"waiting": {"reason": reason}}))
}

/// `Status Reason +flags: message <- causes`
pub fn summary(object: &Value, related: &[Value]) -> String {
    let judge = |object: &Value| related.iter().fold(Case::new(object), Case::related).judge(RULE);
    crate::properties::assert_sound(object, &judge);
    let verdict = judge(object);
    let flags = [(verdict.serving, " +serving"), (verdict.tolerable, " +tolerable"), (verdict.finished, " +finished")];
    let flags: String = flags.iter().filter(|(set, _)| *set).map(|(_, flag)| *flag).collect();
    let mut line = format!("{:?} {}{flags}: {}", verdict.status, verdict.reason, verdict.message);
    for cause in &verdict.causes {
        line.extend([" <- ", &cause.name]);
    }
    line.trim_end().to_owned()
}

#[track_caller]
pub fn check(object: &Value, related: &[Value], expected: &str) {
    assert_eq!(summary(object, related), expected);
}

pub const NOT_REPORTED: &str = "Progressing NotReported: waiting for the controller to report a status";
pub const DELETED_AT: &str = "2025-06-01T00:00:00Z";

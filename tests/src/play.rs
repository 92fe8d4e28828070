//! Plays the parts that the test cluster lacks: an operator, the kubelet, an administrator.

use crate::Namespace;
use serde_json::{Value, json};

/// How a CRD says that its kind has a status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reports {
    BySubresource,
    InSchemaOnly,
    Nothing,
}

impl Namespace {
    /// An API group of this namespace's own, since CRDs are shared by all tests.
    pub fn group(&self) -> String {
        format!("{}.test.example", self.name)
    }

    pub fn crd(&self, kind: &str, reports: Reports) -> Value {
        let (plural, open) =
            (kind.to_lowercase() + "s", json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
        let mut version = json!({"name": "v1", "served": true, "storage": true,
            "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": open}}}});
        if reports != Reports::Nothing {
            version["schema"]["openAPIV3Schema"]["properties"]["status"] = open;
        }
        if reports == Reports::BySubresource {
            version["subresources"] = json!({"status": {}});
        }
        json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{}", self.group())},
            "spec": {"group": self.group(), "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [version]}})
    }

    /// Applies the CRD and waits until it is served. Gives the type as kubectl takes it.
    #[track_caller]
    pub fn install(&self, crd: &Value) -> String {
        self.apply(crd);
        let name = crd["metadata"]["name"].as_str().unwrap();
        let (plural, group) = name.split_once('.').unwrap();
        let version = crd["spec"]["versions"][0]["name"].as_str().unwrap();
        self.until(&format!("get --raw /apis/{group}/{version}"), |served| served.contains(&format!("\"{plural}\"")));
        self.until(&format!("get {name}"), |_| true);
        name.into()
    }

    /// An object of a kind from [`crd`](Self::crd).
    pub fn custom(&self, kind: &str, name: &str) -> Value {
        json!({"apiVersion": format!("{}/v1", self.group()), "kind": kind,
            "metadata": {"name": name, "labels": {"app": "shop"}}, "spec": {"size": 1}})
    }

    /// Sets the `Ready` condition of `TYPE/NAME` for a generation.
    #[track_caller]
    pub fn set_ready(&self, object: &str, generation: u32, is_ready: bool) {
        let (status, reason) = if is_ready { ("True", "Up") } else { ("False", "BackendDown") };
        let ready = json!({"type": "Ready", "status": status, "reason": reason});
        self.set_status(object, json!({"observedGeneration": generation, "conditions": [ready]}));
    }

    /// Gives the user of `user.kubeconfig` a Role, by the flags of `kubectl create role`.
    #[track_caller]
    pub fn grant(&self, role: &str, flags: &str) {
        self.kubectl(&format!("create role {role} {flags}"));
        self.kubectl(&format!("create rolebinding {role} --role {role} --user user"));
    }

    /// Waits until there are so many pods with these labels that no kubelet has touched, and gives their names.
    #[track_caller]
    pub fn new_pods(&self, selector: &str, count: usize) -> Vec<String> {
        let list = format!(
            "get pods -l {selector} --field-selector status.phase=Pending -o jsonpath={{.items[*].metadata.name}}"
        );
        self.until(&list, |names| names.split_whitespace().count() == count)
            .split_whitespace()
            .map(Into::into)
            .collect()
    }

    /// Sets a pod's phase, and the state of its one container, which is called `app`.
    #[track_caller]
    pub fn set_pod(&self, pod: &str, phase: &str, state: Value) {
        let is_ready = state.get("running").is_some();
        let container =
            json!({"name": "app", "image": "app", "imageID": "", "ready": is_ready, "restartCount": 0, "state": state});
        let ready = json!({"type": "Ready", "status": if is_ready { "True" } else { "False" }, "lastTransitionTime": "2026-01-01T00:00:00Z"});
        self.set_status(
            &format!("pod/{pod}"),
            json!({"phase": phase, "conditions": [ready], "containerStatuses": [container]}),
        );
    }

    #[track_caller]
    pub fn run_pods(&self, selector: &str, count: usize) {
        self.new_pods(selector, count).iter().for_each(|pod| self.set_pod(pod, "Running", json!({"running": {}})));
    }

    /// Ends the one pod of a Job with this exit code.
    #[track_caller]
    pub fn end_job(&self, job: &str, code: i32) {
        let pod = &self.new_pods(&format!("job-name={job}"), 1)[0];
        self.set_pod(pod, if code == 0 { "Succeeded" } else { "Failed" }, json!({"terminated": {"exitCode": code}}));
    }
}

/// Its pods have the label `app` with its name.
pub fn deployment(name: &str, image: &str, replicas: u32) -> Value {
    let labels = json!({"app": name});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name},
        "spec": {"replicas": replicas, "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": image}]}}}})
}

/// One that is tried once.
pub fn job(name: &str) -> Value {
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name},
        "spec": {"backoffLimit": 0,
            "template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "app", "image": "app"}]}}}})
}

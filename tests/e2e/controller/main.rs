//! `kubehale-controller` on a real control plane, with the rights that its chart gives it.

mod conditions;
mod example;
mod faults;
#[allow(dead_code)]
#[path = "../../offline/guest.rs"]
mod guest;
mod helm;
mod replicas;
mod rules;
mod scope;

use kubehale_tests::play::Reports;
use kubehale_tests::{Cluster, Namespace, Replica};
use serde_json::{Value, json};
use std::time::Duration;

/// Long enough for a write that was going to come to have done so.
const A_WHILE: Duration = Duration::from_millis(1500);

fn installed(helm_flags: &str) -> Namespace {
    let ns = Cluster::shared().namespace();
    ns.install_controller(helm_flags);
    ns
}

fn running() -> (Namespace, Replica) {
    let ns = installed("");
    let replica = ns.start_controller("");
    (ns, replica)
}

/// A check on one object of that name and of a kind of the namespace's own.
fn check_on(ns: &Namespace, kind: &str, name: &str) -> Value {
    ns.health_check(
        name,
        json!({"targets": [{"apiVersion": format!("{}/v1", ns.group()), "kind": kind, "name": name}]}),
    )
}

/// Makes a kind, a ready object of it, and a check on that. Gives the object as kubectl takes it.
fn ready_with_check(ns: &Namespace, kind: &str, name: &str) -> String {
    let object = format!("{}/{name}", ns.install(&ns.crd(kind, Reports::BySubresource)));
    ns.apply(ns.custom(kind, name));
    ns.set_ready(&object, 1, true);
    ns.apply(check_on(ns, kind, name));
    object
}

fn condition<'a>(status: &'a Value, name: &str) -> &'a Value {
    status["conditions"].as_array().into_iter().flatten().find(|it| it["type"] == name).unwrap_or(&Value::Null)
}

/// Waits until `TYPE/NAME` has conditions such as `Healthy=True` or `Ready=False/NotFound` for its
/// current generation, and gives its status.
#[track_caller]
fn until(ns: &Namespace, object: &str, wanted: &str) -> Value {
    let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let found = ns.until(&format!("get {object} -o json"), |text| {
        let object = parsed(text);
        wanted.split(' ').all(|wanted| {
            let (name, state) = wanted.split_once('=').unwrap();
            let found = condition(&object["status"], name);
            let [status, reason] = ["status", "reason"].map(|key| found[key].as_str().unwrap_or_default());
            found["observedGeneration"] == object["metadata"]["generation"]
                && (state == status || state == format!("{status}/{reason}"))
        })
    });
    parsed(&found)["status"].take()
}

#[track_caller]
fn assert_says(status: &Value, name: &str, text: &str) {
    assert!(condition(status, name)["message"].as_str().unwrap().contains(text), "no {text:?} in {status:#}");
}

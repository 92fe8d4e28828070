//! Namespace, Node, ComponentStatus and ResourceClaim.

use crate::text::detailed;
use crate::{holds, not_reported};
use kubehale_sdk::{Checks, Object, Status, Verdict};

/// What can hold up a namespace's deletion, the most telling first.
const DELETION_OBSTACLES: [&str; 5] = [
    "NamespaceDeletionDiscoveryFailure",
    "NamespaceDeletionGroupVersionParsingFailure",
    "NamespaceDeletionContentFailure",
    "NamespaceFinalizersRemaining",
    "NamespaceContentRemaining",
];

const NODE_PROBLEMS: [&str; 4] = ["NetworkUnavailable", "MemoryPressure", "DiskPressure", "PIDPressure"];

pub fn namespace(namespace: &Object) -> Verdict {
    let verdict = Checks::ALL.apply(namespace).unwrap_or_else(|| match namespace.at("status.phase").text() {
        "Active" => Verdict::healthy().reason("Active"),
        "Terminating" => Verdict::terminating().reason("Deleting").message("being deleted"),
        _ => not_reported(),
    });
    match DELETION_OBSTACLES.iter().find_map(|kind| holds(namespace, kind)) {
        Some(obstacle) if verdict.status == Status::Terminating => {
            verdict.message(detailed("being deleted", obstacle.message))
        }
        _ => verdict,
    }
}

pub fn node(node: &Object) -> Verdict {
    let Some(ready) = node.condition("Ready") else { return not_reported() };
    if !ready.is_true() {
        return Verdict::degraded().because(ready);
    }
    if let Some(problem) = NODE_PROBLEMS.iter().find_map(|kind| holds(node, kind)) {
        return Verdict::degraded().because(problem).serving(problem.kind != "NetworkUnavailable");
    }
    if node.at("spec.unschedulable").is_true() {
        return Verdict::suspended().reason("Cordoned").message("ready, but takes no new pods").serving(true);
    }
    Verdict::healthy().because(ready)
}

pub fn component(component: &Object) -> Verdict {
    match component.condition_in(component.at("conditions"), "Healthy") {
        Some(healthy) if healthy.is_true() => Verdict::healthy().because(healthy),
        Some(healthy) => match healthy.json().get("error").text() {
            "" => Verdict::degraded().because(healthy),
            error => Verdict::degraded().because(healthy).message(error),
        },
        None => not_reported(),
    }
}

pub fn resource_claim(claim: &Object) -> Verdict {
    if claim.at("status.allocation").is_empty() {
        let message = "will be allocated when a pod that uses it is scheduled";
        return Verdict::suspended().reason("WaitForFirstConsumer").message(message).tolerable();
    }
    let devices = claim.at("status.devices").items();
    let mut readiness = devices.filter_map(|device| claim.condition_in(device.get("conditions"), "Ready"));
    match readiness.find(|ready| !ready.is_true()) {
        Some(unready) => Verdict::progressing().because(unready),
        None => Verdict::healthy().reason("Allocated"),
    }
}

//! Asks a workload's pods why it is not ready.

use crate::prelude::*;

/// What a kind that calls [`explain`] must declare.
pub const LOOKUP: Lookup = Lookup {
    group: "",
    kind: "Pod",
    reads: "status.containerStatuses.name|status.containerStatuses.state|\
            status.initContainerStatuses.name|status.initContainerStatuses.state",
};

const STUCK: &str =
    "CrashLoopBackOff|ImagePullBackOff|ErrImage*|InvalidImageName|CreateContainer*Error|RunContainerError";

/// Adds the selected pods that cannot start as causes; they make a `progressing` verdict `degraded`.
pub fn explain(mut verdict: Verdict, which: Select<'_>) -> Verdict {
    if !matches!(verdict.status, Progressing | Degraded | Failed) {
        return verdict;
    }
    for pod in lookup("v1", "Pod", which).into_iter().flatten() {
        let Some((name, waiting)) = stuck_container(&pod) else { continue };
        let reason = waiting.get("reason").text();
        if verdict.status == Progressing {
            (verdict.status, verdict.reason) = (Degraded, reason.into());
        }
        let detail = waiting.get("message").as_str().unwrap_or(reason);
        verdict.causes.push(Cause::of(&pod, format!("container \"{name}\": {detail}")));
        if verdict.causes.len() >= crate::tidy::CAUSES {
            break;
        }
    }
    verdict
}

fn stuck_container(pod: &Object) -> Option<(&str, Json<'_>)> {
    if pod.at("metadata.deletionTimestamp").exists() {
        return None;
    }
    let containers = pod.at("status.initContainerStatuses").items().chain(pod.at("status.containerStatuses").items());
    let mut waiting = containers.map(|container| (container.get("name").text(), container.at("state.waiting")));
    waiting.find(|(_, waiting)| one_of(STUCK, waiting.get("reason").text()))
}

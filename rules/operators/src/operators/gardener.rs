//! Gardener: `core.gardener.cloud/v1beta1` and `resources.gardener.cloud/v1alpha1`.

use crate::prelude::*;

const CORE: &str = "core.gardener.cloud";

pub const KINDS: &[Kind] = &[
    kind(CORE, "Shoot", &Logic(shoot)),
    kind(CORE, "BackupBucket|BackupEntry", &OPERATION),
    kind(
        "resources.gardener.cloud",
        "ManagedResource",
        &(ready("ResourcesApplied|ResourcesHealthy"), alarm("ResourcesProgressing", Progressing)),
    ),
];

const OPERATION: Phase = phase("status.lastOperation.state")
    .message("status.lastOperation.description")
    .healthy("Succeeded")
    .progressing("Pending|Processing")
    .degraded("Aborted|Error")
    .failed("Failed");

const CHECKS: Conditions = ready(
    "APIServerAvailable|ControlPlaneHealthy|EveryNodeReady|ObservabilityComponentsHealthy|SystemComponentsHealthy",
)
.optional();

fn shoot(shoot: &Object) -> Verdict {
    let operation = OPERATION.judge(shoot);
    // Health checks fail as a matter of course while a cluster is built or woken.
    if operation.status != Healthy {
        return operation;
    }
    if shoot.at("status.hibernated").is_true() {
        return Verdict::suspended().reason("Hibernated").message("the cluster is hibernated").tolerable();
    }
    let complaint = CHECKS.check(shoot);
    // Gardener's own summary, which allows each check its grace period.
    let (status, label) = match shoot.label("shoot.gardener.cloud/status") {
        Some(label @ "unhealthy") => (Degraded, label),
        Some(label @ "progressing") => (Progressing, label),
        Some(label @ "unknown") => (Unknown, label),
        _ => return complaint.unwrap_or(operation),
    };
    let message = complaint.map_or_else(|| ["Gardener labels it ", label].concat(), |complaint| complaint.message);
    Verdict::new(status).reason(label).message(message)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn shoot() {
        let state = |word| object("core.gardener.cloud/v1beta1 Shoot").set("status.lastOperation.state", word);
        state("Processing").when("APIServerAvailable=False").is(Progressing);
        state("Error").is(Degraded);
        state("Failed").is(Failed);
        let it = state("Succeeded");
        it.when("APIServerAvailable=True").is(Healthy);
        it.when("EveryNodeReady=Progressing").is(Progressing);
        it.when("EveryNodeReady=False: node a is down").is(Degraded).says("node a");
        it.set("metadata.labels", json!({"shoot.gardener.cloud/status": "unhealthy"})).is(Degraded);
        it.set("status.hibernated", true).is(Suspended).tolerable(true);
    }
}

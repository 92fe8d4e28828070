//! Kueue: `kueue.x-k8s.io/v1beta2` and `v1beta1`.

use crate::prelude::*;

const GROUP: &str = "kueue.x-k8s.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "AdmissionCheck|ClusterQueue|LocalQueue|MultiKueueCluster", &ACTIVE),
    kind(GROUP, "Workload", &Reading("spec.active", workload)),
    kind(
        GROUP,
        "Cohort|MultiKueueConfig|ProvisioningRequestConfig|ResourceFlavor|Topology|WorkloadPriorityClass",
        &Quiet,
    ),
];

const ACTIVE: Conditions = ready("Active")
    .progressing("ClusterQueueIsInactive|AdmissionCheckInactive")
    .suspended("Stopped")
    .terminating("Terminating");

/// A Workload asks for admission, so it is healthy once it has that.
fn workload(workload: &Object) -> Option<Verdict> {
    let finished = Run(alarm("Finished", Failed).healthy("Succeeded|WorkloadSliceReplaced").of_any_generation());
    if workload.condition("Finished").is_some_and(|finished| finished.status == "True") {
        return finished.check(workload);
    }
    let active = phase("spec.active").message("").suspended("false").optional();
    let steps = ready("QuotaReserved|PodsReady").optional().otherwise(Progressing).degraded("Inadmissible");
    (active, steps.of_any_generation(), ready("Admitted").otherwise(Progressing).of_any_generation()).check(workload)
}

#[test]
fn queues_and_workloads() {
    use crate::testing::*;
    let queue = object("kueue.x-k8s.io/v1beta2 ClusterQueue");
    queue.when("Active=True/Ready").is(Healthy);
    queue.when("Active=False/FlavorNotFound").is(Degraded);
    queue.when("Active=False/Stopped").is(Suspended);
    let it = object("kueue.x-k8s.io/v1beta2 Workload");
    it.when("QuotaReserved=False/Pending: no quota").is(Progressing).says("no quota");
    it.when("QuotaReserved=True; Admitted=True").is(Healthy).finished(false);
    it.when("Admitted=True; Finished=True/Failed").is(Failed).finished(true);
    it.when("Admitted=False").set("spec.active", false).is(Suspended);
}

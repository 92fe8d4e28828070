//! Kyverno: `kyverno.io/v1` and `v2`, `policies.kyverno.io/v1`, and the reports of `wgpolicyk8s.io/v1alpha2`.

use crate::prelude::*;

const GROUP: &str = "kyverno.io";
const POLICIES: &str = "policies.kyverno.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "ClusterPolicy|GlobalContextEntry|Policy", &Reading("status.ready", policy)),
    kind(GROUP, "CleanupPolicy|ClusterCleanupPolicy|PolicyException", &Quiet),
    kind(
        GROUP,
        "UpdateRequest",
        &phase("status.state").healthy("Completed|Skip").progressing("Pending").degraded("Failed"),
    ),
    kind(
        POLICIES,
        "GeneratingPolicy|ImageValidatingPolicy|MutatingPolicy|ValidatingPolicy|NamespacedGeneratingPolicy|\
         NamespacedImageValidatingPolicy|NamespacedMutatingPolicy|NamespacedValidatingPolicy",
        &CEL_POLICY,
    ),
    kind(POLICIES, "DeletingPolicy|NamespacedDeletingPolicy|PolicyException", &Quiet),
    kind("wgpolicyk8s.io", "ClusterPolicyReport|PolicyReport", &Quiet),
];

const CEL_POLICY: Shared = &(
    ready("RBACPermissionsGranted").optional().at("status.conditionStatus.conditions"),
    phase("status.conditionStatus.ready")
        .message("status.conditionStatus.message")
        .healthy("true")
        .progressing("false"),
);

/// A policy is not ready until its webhook is configured, which Kyverno words as a failure.
fn policy(policy: &Object) -> Option<Verdict> {
    match policy.condition("Ready") {
        Some(found) if one_of("Not Ready|Not ready*", found.message) => {
            ready("Ready").otherwise(Progressing).check(policy)
        }
        Some(_) => ready("Ready").check(policy),
        None => phase("status.ready").message("").healthy("true").progressing("false").check(policy),
    }
}

#[test]
fn policies() {
    use crate::testing::*;
    let it = object("kyverno.io/v1 ClusterPolicy");
    it.when("Ready=True/Succeeded").is(Healthy);
    it.when("Ready=False/Failed: Not Ready").is(Progressing);
    it.when("Ready=False/Failed: no such resource").is(Degraded);
    it.set("status.ready", true).is(Healthy);
    let cel = object("policies.kyverno.io/v1 ValidatingPolicy").set("status.conditionStatus.ready", false);
    cel.is(Progressing);
    cel.set("status.conditionStatus.conditions", conditions("RBACPermissionsGranted=False")).is(Degraded);
    cel.set("status.conditionStatus.ready", true).is(Healthy);
}

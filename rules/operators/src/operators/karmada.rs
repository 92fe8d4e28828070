//! Karmada: `work.karmada.io/v1alpha2`, and `v1alpha1` of its other groups.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("work.karmada.io", "ClusterResourceBinding|ResourceBinding", &BINDING).reads("spec.replicas"),
    kind("work.karmada.io", "Work", &ready("Applied")),
    kind("cluster.karmada.io", "Cluster", &ready("Ready")),
    kind("operator.karmada.io", "Karmada", &ready("Ready").progressing("Progressing")),
    kind(
        "policy.karmada.io",
        "ClusterOverridePolicy|ClusterPropagationPolicy|ClusterTaintPolicy|OverridePolicy|PropagationPolicy",
        &Quiet,
    ),
    kind("config.karmada.io", "ResourceInterpreterCustomization|ResourceInterpreterWebhookConfiguration", &Quiet),
];

const BINDING: Shared = &(
    // A binding that only follows another, as a dependency does, is never scheduled.
    ready("Scheduled").optional().otherwise(Progressing).degraded("QuotaExceeded|SchedulerError"),
    Veto(behind),
    Veto(members),
    ready("FullyApplied").otherwise(Progressing),
);

fn behind(binding: &Object) -> Option<Verdict> {
    let (observed, generation) = (binding.at("status.schedulerObservedGeneration").as_i64()?, binding.generation()?);
    (observed < generation).then(|| Verdict::stale(observed, generation))
}

fn members(binding: &Object) -> Option<Verdict> {
    // Karmada has no opinion on the health of many kinds, but it has one on every workload.
    let is_workload = binding.at("spec.replicas").count() > 0;
    let complaints = binding.at("status.aggregatedStatus").items().filter_map(|member| {
        let (applied, error) = (member.get("applied").as_bool(), member.get("appliedMessage").text());
        let (status, reason, text) = match (applied, member.get("health").text()) {
            (None | Some(false), _) if !error.is_empty() => (Degraded, "NotApplied", error),
            (Some(false), _) => (Degraded, "NotApplied", "not applied"),
            (_, "Unhealthy") => (Degraded, "Unhealthy", "unhealthy"),
            (None, _) => (Progressing, "NotApplied", "not applied yet"),
            (_, "Unknown") if is_workload => (Progressing, "HealthUnknown", "health not reported yet"),
            _ => return None,
        };
        Some(Verdict::new(status).reason(reason).message([member.get("clusterName").text(), ": ", text].concat()))
    });
    complaints.reduce(worse)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn binding() {
        let it = object("work.karmada.io/v1alpha2 ResourceBinding").when("Scheduled=True; FullyApplied=True");
        let member = |health| {
            it.set("status.aggregatedStatus", json!([{"clusterName": "east", "applied": true, "health": health}]))
        };
        member("Healthy").is(Healthy);
        member("Healthy").set("status.schedulerObservedGeneration", 1).is(Progressing);
        member("Unhealthy").is(Degraded).says("east");
        member("Unknown").is(Healthy);
        member("Unknown").set("spec.replicas", 2).is(Progressing);
        it.set("status.aggregatedStatus", json!([{"appliedMessage": "forbidden"}])).is(Degraded).says("forbidden");
    }
}

//! KEDA: `keda.sh/v1alpha1`, `eventing.keda.sh/v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("keda.sh", "ScaledJob|ScaledObject", &SCALED),
    kind("keda.sh", "ClusterTriggerAuthentication|TriggerAuthentication", &Quiet),
    kind("eventing.keda.sh", "CloudEventSource|ClusterCloudEventSource", &ready("Active")),
];

/// A new HPA has no metrics for its first moments.
const NO_METRICS_YET: &str = "HPAMetricsUnavailable|FailedGet*Metric";

/// `Active` says whether there is load, which is no matter of health.
const SCALED: Shared = &(
    alarm("Paused", Suspended),
    ready("Ready").progressing(NO_METRICS_YET).degraded("PartialTriggerError"),
    alarm("Fallback", Degraded),
    ready("HPAActive").optional().progressing(NO_METRICS_YET),
);

#[test]
fn scaled_object() {
    use crate::testing::*;
    let it = object("keda.sh/v1alpha1 ScaledObject");
    it.when("Ready=True; Active=False/ScalerNotActive; Fallback=Unknown; Paused=Unknown").is(Healthy);
    it.when("Ready=True; Paused=True").is(Suspended);
    it.when("Ready=True; Fallback=True").is(Degraded);
    it.when("Ready=Unknown/PartialTriggerError").is(Degraded);
    it.when("Ready=False/HPAMetricsUnavailable").is(Progressing);
    it.when("Ready=True; HPAActive=False/InvalidSelector").is(Degraded);
    it.when("Ready=False/ScaledObjectCheckFailed: no target").is(Degraded).says("no target");
}

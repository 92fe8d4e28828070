//! KServe: `serving.kserve.io/v1beta1` for InferenceService, `v1alpha1` for the rest.

use crate::prelude::*;

const GROUP: &str = "serving.kserve.io";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "InferenceGraph|InferenceService|LLMInferenceService|TrainedModel",
        &Reading("status.modelStatus", service),
    )
    .looks_up(WORKLOADS),
    kind(GROUP, "ClusterServingRuntime|ClusterStorageContainer|LLMInferenceServiceConfig|ServingRuntime", &Quiet),
];

fn service(service: &Object) -> Option<Verdict> {
    let stopped = Resting(alarm("Stopped", Suspended)).check(service);
    stopped.or_else(|| (MODEL, COMPONENTS, READY, owns("Deployment")).check(service))
}

/// The reasons are those of a Deployment or a Knative Service, and `False` is usual while a model loads.
const fn faults(conditions: Conditions) -> Conditions {
    conditions
        .otherwise(Progressing)
        .degraded("*Failed*|*Error|*Invalid*|*NotFound|ProgressDeadlineExceeded|RevisionMissing")
}

const READY: Conditions = faults(ready("Ready").serving());
const COMPONENTS: Conditions = faults(ready("PredictorReady|TransformerReady|ExplainerReady").optional());

/// `InvalidSpec` includes a runtime that is yet to be installed.
const MODEL: Phase = phase("status.modelStatus.transitionStatus")
    .message("status.modelStatus.lastFailureInfo.message")
    .progressing("InProgress")
    .degraded("BlockedByFailedLoad|InvalidSpec")
    .optional();

#[test]
fn inference_service() {
    use crate::testing::*;
    let it = object("serving.kserve.io/v1beta1 InferenceService").when("Ready=True; PredictorReady=True");
    it.is(Healthy);
    it.beside(&workload("Deployment", 2, 1)).is(Progressing);
    it.set("status.modelStatus.transitionStatus", "BlockedByFailedLoad").is(Degraded).serving(true);
    it.when("Ready=False/MinimumReplicasUnavailable").is(Progressing);
    it.when("Ready=False; PredictorReady=False/RevisionFailed: exits with 1").is(Degraded).says("exits with 1");
    it.when("Ready=False/Stopped; Stopped=True").is(Suspended).tolerable(true);
}

//! Vertical Pod Autoscaler: `autoscaling.k8s.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("autoscaling.k8s.io", "VerticalPodAutoscaler", &Reading("", autoscaler)),
    kind("autoscaling.k8s.io", "VerticalPodAutoscalerCheckpoint", &Quiet),
];

fn autoscaler(autoscaler: &Object) -> Option<Verdict> {
    // Its target may be a CronJob, or be scaled to zero.
    let idle = || alarm("NoPodsMatched", Progressing).check(autoscaler).map(Verdict::tolerable);
    let recommended = || ready("RecommendationProvided").otherwise(Progressing).check(autoscaler);
    alarm("ConfigUnsupported", Degraded).check(autoscaler).or_else(idle).or_else(recommended)
}

#[test]
fn recommendations() {
    use crate::testing::*;
    let it = object("autoscaling.k8s.io/v1 VerticalPodAutoscaler");
    it.when("RecommendationProvided=True; LowConfidence=True").is(Healthy);
    it.when("RecommendationProvided=False; FetchingHistory=True").is(Progressing).tolerable(false);
    it.when("RecommendationProvided=False; NoPodsMatched=True").is(Progressing).tolerable(true);
    it.when("NoPodsMatched=True; ConfigUnsupported=True: no target").is(Degraded).says("no target");
}

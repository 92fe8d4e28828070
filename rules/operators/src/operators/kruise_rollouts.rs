//! Kruise Rollouts: `rollouts.kruise.io/v1beta1` and `v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "rollouts.kruise.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Rollout", &(PHASE, Veto(pause))).reads("spec.strategy"),
    kind(GROUP, "TrafficRouting", &PHASE),
    kind(GROUP, "BatchRelease", &PHASE),
];

const PHASE: Phase = phase("status.phase")
    .healthy("Healthy|Completed")
    .progressing("Initial|Preparing|Progressing|Finalizing|Disabling")
    .suspended("Disabled")
    .terminating("Terminating");

fn pause(rollout: &Object) -> Option<Verdict> {
    let strategy = Some(rollout.at("spec.strategy")).filter(|_| rollout.at("status.phase").text() == "Progressing")?;
    if strategy.get("paused").is_true() {
        return Some(Verdict::suspended().reason("Paused").message("spec.strategy.paused is true"));
    }
    let (steps, status) = match strategy.get("blueGreen").exists() {
        true => (strategy.at("blueGreen.steps"), rollout.at("status.blueGreenStatus")),
        false => (strategy.at("canary.steps"), rollout.at("status.canaryStatus")),
    };
    // Steps count from 1.
    let number = usize::try_from(status.get("currentStepIndex").count()).ok()?;
    let timed = steps.items().nth(number.checked_sub(1)?).is_some_and(|step| step.at("pause.duration").count() > 0);
    (status.get("currentStepState").text() == "StepPaused" && !timed)
        .then(|| Verdict::suspended().reason("StepPaused").message(format!("step {number} waits to be approved")))
}

#[test]
fn rollout() {
    use crate::testing::*;
    let it = object("rollouts.kruise.io/v1beta1 Rollout")
        .set("spec.strategy.canary.steps", json!([{"pause": {"duration": 60}}, {"pause": {}}]))
        .set("status.canaryStatus", json!({"currentStepIndex": 2, "currentStepState": "StepPaused"}));
    it.phase("Healthy").is(Healthy);
    it.phase("Disabled").is(Suspended);
    it.phase("Progressing").is(Suspended).says("step 2");
    it.phase("Progressing").set("status.canaryStatus.currentStepIndex", 1).is(Progressing);
    it.phase("Progressing").set("status.canaryStatus.currentStepState", "StepUpgrade").is(Progressing);
}

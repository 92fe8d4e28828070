//! Argo Rollouts: `argoproj.io/v1alpha1`, of release 1.x and of those before it, which write no phase.

use crate::prelude::*;

const GROUP: &str = "argoproj.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Rollout", &Logic(rollout))
        .reads("spec.replicas|spec.restartAt|spec.strategy")
        .looks_up(&[pods::LOOKUP]),
    kind(GROUP, "AnalysisRun", &Run(ANALYSIS)),
    kind(GROUP, "Experiment", &Run((alarm("InvalidSpec", Failed), ANALYSIS))),
    kind(GROUP, "AnalysisTemplate|ClusterAnalysisTemplate", &Quiet),
];

/// An inconclusive run has ended as surely as a failed one; it is its Rollout that waits for a person.
const ANALYSIS: Phase =
    phase("status.phase").healthy("Successful").progressing("Pending|Running").failed("Failed|Error|Inconclusive");

const PHASE: Phase =
    phase("status.phase").healthy("Healthy").progressing("Progressing").suspended("Paused").degraded("Degraded");

const REPLICAS: Replicas = replicas("spec.replicas", "status.availableReplicas").updated("status.updatedReplicas");

fn rollout(rollout: &Object) -> Verdict {
    let serving = rollout.condition("Available").is_some_and(|available| available.is_true());
    if let Some(verdict) = workload_not_observed(rollout).or_else(|| spec_or_abort(rollout)).or_else(|| pause(rollout))
    {
        return verdict.serving(serving);
    }
    let verdict = progress(rollout).serving(serving);
    match rollout.at("status.currentPodHash").text() {
        "" => verdict,
        hash => pods::explain(verdict, Select::Labelled(&["rollouts-pod-template-hash=", hash].concat())),
    }
}

/// With `workloadRef` the pod template is another object's, and has a generation of its own.
fn workload_not_observed(rollout: &Object) -> Option<Verdict> {
    let generation = rollout.annotation("rollout.argoproj.io/workload-generation")?.parse().ok()?;
    let observed = rollout.at("status.workloadObservedGeneration").as_i64()?;
    (observed != generation).then(|| Verdict::stale(observed, generation).reason("WorkloadNotObserved"))
}

fn spec_or_abort(rollout: &Object) -> Option<Verdict> {
    if let Some(invalid) = rollout.condition("InvalidSpec").filter(Condition::is_true) {
        // The controller keeps looking for a Service or a template that is yet to be created.
        return Some(
            Verdict::new(if one_of("*not found*", invalid.message) { Degraded } else { Failed }).because(invalid),
        );
    }
    match rollout.condition("Progressing") {
        Some(aborted) if aborted.reason == "RolloutAborted" => Some(Verdict::failed().because(aborted)),
        _ if rollout.at("status.abort").is_true() => {
            Some(Verdict::failed().reason("RolloutAborted").message("the update was aborted"))
        }
        _ => None,
    }
}

fn pause(rollout: &Object) -> Option<Verdict> {
    let pauses = rollout.at("status.pauseConditions").items().map(|pause| {
        let reason = pause.get("reason").as_str().unwrap_or("Paused");
        let (step, timer) = match reason {
            "CanaryPauseStep" => {
                let index = usize::try_from(rollout.at("status.currentStepIndex").count()).unwrap_or(usize::MAX);
                let step = rollout.at("spec.strategy.canary.steps").items().nth(index);
                let duration = step.map(|step| step.at("pause.duration")).filter(|duration| duration.exists());
                (format!(" at step {}", index.saturating_add(1)), duration)
            }
            "BlueGreenPause" => {
                let strategy = rollout.at("spec.strategy.blueGreen");
                let automatic = strategy.get("autoPromotionEnabled").as_bool() != Some(false);
                (String::new(), Some(strategy.get("autoPromotionSeconds")).filter(|wait| automatic && wait.count() > 0))
            }
            _ => (String::new(), None),
        };
        let verdict = match timer {
            Some(timer) => {
                let unit = if timer.as_i64().is_some() { "s" } else { "" };
                Verdict::progressing().message(format!("paused{step} for {timer}{unit}"))
            }
            None => Verdict::suspended().message(format!("paused{step} until it is promoted")),
        };
        verdict.reason(reason)
    });
    // A promotion clears the pauses first; the controller then clears its flag and the phase.
    let resuming =
        || Verdict::progressing().reason("Resuming").message("promoted; waiting for the controller to go on");
    pauses.reduce(worse).or_else(|| rollout.at("status.controllerPause").is_true().then(resuming))
}

fn progress(rollout: &Object) -> Verdict {
    if let Some(late) = rollout.condition("Progressing").filter(|late| late.reason == "ProgressDeadlineExceeded") {
        return Verdict::failed().because(late);
    }
    let errors = (alarm("ReplicaFailure", Degraded), ready("Progressing").optional().healthy("*Paused|*Resumed"));
    let verdict = match rollout.at("status.phase").is_empty() {
        true => (REPLICAS, Veto(unpromoted)).judge(rollout),
        false => (REPLICAS, PHASE).judge(rollout),
    };
    errors.check(rollout).into_iter().fold(verdict, worse)
}

/// What is left once the replicas are up, for a controller that writes no phase.
fn unpromoted(rollout: &Object) -> Option<Verdict> {
    let (spec, status) = (rollout.at("spec"), rollout.at("status"));
    let current = status.get("currentPodHash").text();
    let stable = status.get("stableRS").as_str().or(status.at("canary.stableRS").as_str());
    let blue_green = spec.at("strategy.blueGreen").exists();
    // Blue-green and traffic routing keep the old replicas for a while, on purpose.
    let keeps_old = blue_green || spec.at("strategy.canary.trafficRouting").exists();
    let (reason, message) = if current.is_empty() {
        return Some(not_reported("a revision"));
    } else if blue_green && status.at("blueGreen.activeSelector").text() != current {
        ("NotActive", "the active Service does not select the new revision yet")
    } else if stable.map_or(!blue_green, |stable| stable != current) {
        ("NotPromoted", "the new revision is not the stable one yet")
    } else if !keeps_old && status.get("replicas").count() > status.get("updatedReplicas").count() {
        ("ScalingDown", "replicas of an old revision are still running")
    } else if spec.get("restartAt").as_time() > status.get("restartedAt").as_time() {
        ("Restarting", "the pods have not all restarted yet")
    } else {
        return None;
    };
    Some(Verdict::progressing().reason(reason).message(message))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    fn promoted() -> Sample {
        let status = json!({"observedGeneration": "2", "currentPodHash": "new", "stableRS": "new",
            "replicas": 2, "updatedReplicas": 2, "availableReplicas": 2});
        object("argoproj.io/v1alpha1 Rollout").set("spec.replicas", 2).set("status", status).when("Available=True")
    }

    #[test]
    fn progress() {
        let it = promoted().phase("Healthy");
        it.is(Healthy);
        it.set("status.observedGeneration", "1").is(Progressing);
        it.set("status.updatedReplicas", 1).is(Progressing).says("1 of 2 replicas updated").serving(true);
        it.phase("Progressing").set("status.message", "analysis is running").is(Progressing).says("analysis");
        let referring = it.annotated("rollout.argoproj.io/workload-generation", "4");
        referring.set("status.workloadObservedGeneration", "3").is(Progressing);
        referring.set("status.workloadObservedGeneration", "4").is(Healthy);
    }

    #[test]
    fn trouble() {
        let it = promoted().phase("Degraded");
        it.is(Degraded);
        it.set("status.abort", true).is(Failed).serving(true);
        it.when("Progressing=False/RolloutAborted: metric failed").is(Failed).says("metric failed");
        it.when("Progressing=False/ProgressDeadlineExceeded").is(Failed);
        it.when("InvalidSpec=True: no selector").is(Failed);
        it.when("InvalidSpec=True: service \"web\" not found").is(Degraded);
        it.phase("Progressing").when("ReplicaFailure=True/FailedCreate: quota").is(Degraded).says("quota");
    }

    #[test]
    fn a_crashing_pod_is_the_cause() {
        let pod = object("v1 Pod").set("metadata.labels.rollouts-pod-template-hash", "new").set(
            "status.containerStatuses",
            json!([{"name": "app", "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]),
        );
        let it = promoted().phase("Progressing").set("status.availableReplicas", 1);
        it.beside(&pod).is(Degraded).says("container \"app\"");
        it.beside(&pod.set("metadata.labels.rollouts-pod-template-hash", "old")).is(Progressing);
    }

    #[test]
    fn only_a_pause_with_no_end_is_suspended() {
        let it = promoted().phase("Paused").set("status.controllerPause", true);
        it.is(Progressing).says("Resuming");
        let paused = |reason| it.set("status.pauseConditions", json!([{"reason": reason}]));
        let steps = json!([{"pause": {"duration": "5m"}}, {"pause": {}}]);
        let canary = paused("CanaryPauseStep").set("spec.strategy.canary.steps", steps);
        canary.set("status.currentStepIndex", 0).is(Progressing).says("step 1 for 5m");
        canary.set("status.currentStepIndex", 1).is(Suspended).tolerable(false);
        let timed = paused("BlueGreenPause").set("spec.strategy.blueGreen.autoPromotionSeconds", 30);
        timed.is(Progressing).says("30s");
        timed.set("spec.strategy.blueGreen.autoPromotionEnabled", false).is(Suspended);
        paused("InconclusiveAnalysisRun").is(Suspended);
    }

    #[test]
    fn with_no_phase() {
        let it = promoted().set("status.observedGeneration", "7bcd9f");
        it.is(Healthy);
        it.set("status.stableRS", "old").is(Progressing);
        it.set("status.replicas", 3).is(Progressing);
        it.set("spec.restartAt", "2025-01-01T00:00:00Z").is(Progressing);
        let blue_green = it.set("spec.strategy.blueGreen", json!({})).set("status.replicas", 4);
        blue_green.set("status.blueGreen.activeSelector", "old").is(Progressing);
        blue_green.set("status.blueGreen.activeSelector", "new").is(Healthy);
    }

    #[test]
    fn analysis() {
        let run = object("argoproj.io/v1alpha1 AnalysisRun");
        run.phase("Running").is(Progressing).finished(false);
        run.phase("Successful").is(Healthy).finished(true);
        run.phase("Error").set("status.message", "no route").is(Failed).says("no route").finished(true);
        object("argoproj.io/v1alpha1 Experiment").when("InvalidSpec=True").is(Failed);
        object("argoproj.io/v1alpha1 AnalysisTemplate").is(Healthy);
    }
}

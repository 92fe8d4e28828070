//! Numaflow: `numaflow.numaproj.io/v1alpha1`. Numaplane: `numaplane.numaproj.io/v1alpha1`.

use crate::prelude::*;

const FLOW: &str = "numaflow.numaproj.io";

pub const KINDS: &[Kind] = &[
    kind(FLOW, "InterStepBufferService", &Logic(|it| flow(it, "Configured|Deployed|ChildrenResourcesHealthy")))
        .reads(DESIRED_PHASE),
    kind(FLOW, "ServingPipeline", &Logic(|it| flow(it, "Configured|Deployed"))).reads(DESIRED_PHASE),
    kind(FLOW, "Pipeline", &Logic(|it| flow(it, PIPELINE))).reads(DESIRED_PHASE),
    kind(FLOW, "MonoVertex", &Logic(|it| flow(it, "Deployed|DaemonHealthy|PodsHealthy"))).reads(DESIRED_PHASE),
    kind(FLOW, "Vertex", &Logic(|it| flow(it, "Deployed|PodsHealthy"))).reads(DESIRED_PHASE),
    kind(
        "numaplane.numaproj.io",
        "ISBServiceRollout|MonoVertexRollout|NumaflowController|NumaflowControllerRollout|PipelineRollout",
        &Logic(rollout),
    ),
];

const PIPELINE: &str = "Configured|Deployed|DaemonServiceHealthy|SideInputsManagersHealthy|VerticesHealthy";
const DESIRED_PHASE: &str = "spec.lifecycle.desiredPhase";

/// A `Failed` reconciliation is retried. `Paused` is on its way out unless the spec asks for it.
const PHASE: Phase = phase("status.phase")
    .healthy("Running")
    .progressing("Pending|Pausing|Paused")
    .degraded("Failed")
    .terminating("Deleting");

const PODS: Replicas = replicas("status.desiredReplicas", "status.readyReplicas").by_default(0);

fn flow(object: &Object, conditions: &'static str) -> Verdict {
    if object.label("numaplane.numaproj.io/progressive-result-state") == Some("failed") {
        return Verdict::failed().reason("UpgradeFailed").message("Numaplane has assessed this upgrade as failed");
    }
    let phase = object.at("status.phase").text();
    if object.at(DESIRED_PHASE).text() == "Paused" && matches!(phase, "Paused" | "Pausing" | "Running") {
        return match phase {
            "Paused" => Verdict::suspended().reason("Paused").message("paused, as its spec asks").tolerable(),
            _ => Verdict::progressing().reason("Pausing").message("is being paused"),
        };
    }
    let parts = ready(conditions).progressing("Progressing");
    let verdict = (PHASE, parts, agrees("status.updateHash", "status.currentHash")).judge(object);
    if verdict.status == Healthy { worse(verdict, PODS.judge(object)) } else { verdict }
}

fn rollout(rollout: &Object) -> Verdict {
    let phase = phase("status.phase").healthy("Deployed").progressing("Pending").degraded("Failed");
    // The outcome of an upgrade stays until the next one, though a later spec may need none.
    let failed = rollout.condition("ProgressiveUpgradeSucceeded").filter(Condition::is_false);
    let verdict = (phase, present("status.upgradeInProgress", Progressing)).judge(rollout);
    let verdict = failed.map_or(verdict, |failed| Verdict::failed().because(failed));
    // Outside an upgrade, a pause is what the spec asks: the rollout is done, and its child is `suspended`.
    let paused = alarm("PipelinePausingOrPaused|MonoVertexPausingOrPaused", Healthy).progressing("*Pausing");
    match paused.check(rollout) {
        Some(paused)
            if verdict.status == Healthy
                && rollout.condition("ChildResourcesHealthy").is_none_or(|child| child.status != "False") =>
        {
            paused
        }
        _ => worse(verdict, ready("ChildResourcesHealthy").progressing("Progressing|ISBSvcPending").judge(rollout)),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn vertex() {
        let it =
            object("numaflow.numaproj.io/v1alpha1 Vertex").phase("Running").when("Deployed=True; PodsHealthy=True");
        it.is(Healthy);
        it.set("status.desiredReplicas", 2).set("status.readyReplicas", 1).is(Progressing);
        it.set("status.updateHash", "new").set("status.currentHash", "old").is(Progressing);
        it.when("Deployed=True; PodsHealthy=False/CrashLoopBackOff").is(Degraded);
        it.phase("Paused").is(Progressing);
        it.phase("Paused").set("spec.lifecycle.desiredPhase", "Paused").is(Suspended).tolerable(true);
        it.set("metadata.labels", json!({"numaplane.numaproj.io/progressive-result-state": "failed"})).is(Failed);
    }

    #[test]
    fn rollout() {
        let it = object("numaplane.numaproj.io/v1alpha1 PipelineRollout").phase("Deployed");
        it.when("ChildResourcesHealthy=True").is(Healthy);
        it.when("ChildResourcesHealthy=False/Progressing").is(Progressing);
        it.when("ChildResourcesHealthy=False/PipelineFailed").is(Degraded);
        it.when("ChildResourcesHealthy=True; ProgressiveUpgradeSucceeded=False/Failed").is(Failed);
        it.when("ChildResourcesHealthy=True; ProgressiveUpgradeSucceeded=False/Failed@1").is(Healthy);
        let paused = it.when("ChildResourcesHealthy=Unknown; PipelinePausingOrPaused=True/PipelinePaused");
        paused.is(Healthy).says("Paused");
        paused.set("status.upgradeInProgress", "pause-and-drain").is(Progressing);
    }
}

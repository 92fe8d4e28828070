//! Argo Workflows and Argo Events: `argoproj.io/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "argoproj.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Workflow", &Run(WORKFLOW)),
    kind(GROUP, "CronWorkflow", &unless_parked("spec.suspend", "true", CRON_WORKFLOW))
        .checks(Checks::ALL.skip_paused()),
    kind(GROUP, "ClusterWorkflowTemplate|WorkflowEventBinding|WorkflowTemplate", &Quiet),
    // `Deployed` says only that the workload was applied.
    kind(GROUP, "EventBus", &(ready("Configured|Deployed"), owns("StatefulSet"))).looks_up(WORKLOADS),
    kind(GROUP, "EventSource", &(ready("SourcesProvided"), DEPLOYED, owns("Deployment"))).looks_up(WORKLOADS),
    kind(GROUP, "Sensor", &(ready("DependenciesProvided|TriggersProvided"), DEPLOYED, owns("Deployment")))
        .looks_up(WORKLOADS),
];

const WORKFLOW: Phase =
    phase("status.phase").healthy("Succeeded").progressing("Pending|Running").failed("Failed|Error");

/// It has no status until its first run.
const CRON_WORKFLOW: Shared = &(
    Quiet,
    Resting(phase("status.phase").suspended("Stopped").optional()),
    // Both are cleared only by the next run that starts.
    alarm("SpecError|SubmissionError", Degraded),
);

const DEPLOYED: Conditions = ready("Deployed").progressing("EventBusNotReady");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn workflows() {
        let it = object("argoproj.io/v1alpha1 Workflow");
        it.phase("Running").is(Progressing);
        it.phase("Succeeded").is(Healthy).finished(true);
        it.phase("Error").set("status.message", "pod deleted").is(Failed).says("pod deleted");
        let cron = object("argoproj.io/v1alpha1 CronWorkflow");
        cron.is(Healthy);
        cron.set("spec.suspend", true).is(Suspended).tolerable(true);
        cron.when("SpecError=True: bad schedule").is(Degraded).says("bad schedule");
    }

    #[test]
    fn events() {
        let bus = object("argoproj.io/v1alpha1 EventBus").when("Configured=True; Deployed=True");
        bus.is(Healthy);
        bus.beside(&workload("StatefulSet", 1, 2)).is(Progressing);
        bus.when("Configured=False/InvalidSpec; Deployed=Unknown").is(Degraded);
        let source = object("argoproj.io/v1alpha1 EventSource");
        source.when("SourcesProvided=True; Deployed=False/EventBusNotReady").is(Progressing);
        let sensor = object("argoproj.io/v1alpha1 Sensor");
        sensor.when("DependenciesProvided=True; TriggersProvided=True; Deployed=True").is(Healthy);
    }
}

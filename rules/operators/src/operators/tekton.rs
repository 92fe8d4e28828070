//! Tekton: `tekton.dev/v1`, `triggers.tekton.dev/v1beta1`, `operator.tekton.dev/v1alpha1`.

use crate::prelude::*;

const TRIGGERS: &str = "triggers.tekton.dev";

pub const KINDS: &[Kind] = &[
    kind("tekton.dev", "CustomRun|PipelineRun|TaskRun", &Run(SUCCEEDED)),
    kind("tekton.dev", "Pipeline|StepAction|Task|VerificationPolicy", &Quiet),
    kind("resolution.tekton.dev", "ResolutionRequest", &KNATIVE_RUN),
    // It copies the conditions of its Deployment.
    kind(TRIGGERS, "EventListener", &(KNATIVE.otherwise(Progressing), owns("Deployment"))).looks_up(WORKLOADS),
    kind(
        TRIGGERS,
        "ClusterInterceptor|ClusterTriggerBinding|Interceptor|Trigger|TriggerBinding|TriggerTemplate",
        &Quiet,
    ),
    kind(
        "operator.tekton.dev",
        "ManualApprovalGate|OpenShiftPipelinesAsCode|TektonAddon|TektonChain|TektonConfig|TektonDashboard|\
         TektonInstallerSet|TektonPipeline|TektonPruner|TektonResult|TektonTrigger",
        &Reading("", installation),
    ),
];

/// A pending run waits for someone to clear `spec.status`.
const SUCCEEDED: Conditions = ready("Succeeded").otherwise(Failed).suspended("PipelineRunPending|TaskRunPending");

/// The operator gives the reason `Error` for every step, so only the message tells a wait from a fault.
fn installation(component: &Object) -> Option<Verdict> {
    let message = component.condition("Ready").map_or("", |ready| ready.message);
    let waits = one_of("*Waiting*|*Pending*|*pending*|*not ready*|*reconcile again*", message);
    KNATIVE.otherwise(if waits { Progressing } else { Degraded }).check(component)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn runs() {
        let it = object("tekton.dev/v1 PipelineRun");
        it.when("Succeeded=Unknown/Running").is(Progressing);
        it.when("Succeeded=Unknown/PipelineRunPending").is(Suspended);
        it.when("Succeeded=True/Completed").is(Healthy).finished(true);
        it.when("Succeeded=False/PipelineRunTimeout: after 1h").is(Failed).says("after 1h");
    }

    #[test]
    fn services() {
        let listener = object("triggers.tekton.dev/v1beta1 EventListener").when("Ready=True");
        listener.is(Healthy);
        listener.beside(&workload("Deployment", 0, 2)).beside(&crashing_pod()).is(Degraded);
        let config = object("operator.tekton.dev/v1alpha1 TektonConfig");
        config.when("Ready=False/Error: Waiting for installation").is(Progressing);
        config.when("Ready=False/Error: transformation failed").is(Degraded);
    }
}

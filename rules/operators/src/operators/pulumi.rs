//! Pulumi Kubernetes Operator 2: `pulumi.com/v1` and `auto.pulumi.com/v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("pulumi.com", "Stack", &STACK),
    kind("pulumi.com", "Program", &present("status.artifact.url", Healthy)),
    kind("auto.pulumi.com", "Workspace", &(alarm("Stalled", Degraded), WORKSPACE)),
    kind("auto.pulumi.com", "Update", &Run((alarm("Failed", Failed), alarm("Complete", Healthy)))),
];

const STACK: Shared = &(
    // A stack that is stalled for one of these reasons is still tried again.
    alarm("Stalled", Failed).degraded("SourceUnavailable|UpdateFailed|WorkspaceFailed"),
    alarm("Reconciling", Progressing).degraded("PreviewFailed|RetryingAfterFailure"),
    ready("Ready").progressing("NotReadyInProgress"),
);
const WORKSPACE: Conditions = ready("Ready").progressing("Initializing|Installing|RollingUpdate|WaitingForReplicas");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn stack() {
        let it = object("pulumi.com/v1 Stack");
        it.when("Ready=True").is(Healthy);
        it.when("Ready=False/NotReadyInProgress; Reconciling=True/StackProcessing").is(Progressing);
        it.when("Ready=False/NotReadyInProgress; Reconciling=True/RetryingAfterFailure").is(Degraded);
        it.when("Ready=False/NotReadyStalled; Stalled=True/UpdateFailed").is(Degraded);
        it.when("Ready=False/NotReadyStalled; Stalled=True/SpecInvalid").is(Failed);
    }

    #[test]
    fn update() {
        let it = object("auto.pulumi.com/v1alpha1 Update");
        it.when("Complete=True; Failed=False").is(Healthy).finished(true);
        it.when("Complete=True; Failed=True").is(Failed);
    }
}

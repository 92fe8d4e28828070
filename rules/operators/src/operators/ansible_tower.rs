//! AWX resource operator: `tower.ansible.com/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "tower.ansible.com";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "AnsibleJob",
        &Run((result("status.ansibleJobResult.status").message("status.ansibleJobResult.error_message"), LAUNCH)),
    ),
    kind(GROUP, "AnsibleWorkflow", &Run((result("status.ansibleWorkflowResult.status"), LAUNCH))),
    kind(GROUP, "AnsibleInventory|JobTemplate|WorkflowTemplate", &(LAUNCH, CREATION)),
];

const LAUNCH: Conditions = alarm("Failure", Degraded);

/// The operator's playbook only starts a Job, which leaves this message when it ends.
const CREATION: Phase = phase("status.message").healthy("* Created").degraded("There was an error*").progressing("*");

const fn result(path: &'static str) -> Phase {
    phase(path).healthy("successful").progressing("new|pending|running|waiting").failed("canceled|error|failed")
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn template() {
        let it = object("tower.ansible.com/v1alpha1 JobTemplate").when("Running=True/Successful");
        it.is(Progressing);
        it.set("status.message", "Job Template Created").is(Healthy);
    }

    #[test]
    fn job() {
        let state = |word| object("tower.ansible.com/v1alpha1 AnsibleJob").set("status.ansibleJobResult.status", word);
        state("waiting").is(Progressing);
        state("successful").is(Healthy).finished(true);
        state("canceled").is(Failed).finished(true);
    }
}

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
    kind(
        GROUP,
        "AnsibleInventory|JobTemplate|WorkflowTemplate",
        &(ANSIBLE, phase("status.error").optional().degraded("true")),
    ),
];

const LAUNCH: Conditions = alarm("Failure", Degraded);

const fn result(path: &'static str) -> Phase {
    phase(path).healthy("successful").progressing("new|pending|running|waiting").failed("canceled|error|failed")
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn job() {
        let state = |word| object("tower.ansible.com/v1alpha1 AnsibleJob").set("status.ansibleJobResult.status", word);
        state("waiting").is(Progressing);
        state("successful").is(Healthy).finished(true);
        state("canceled").is(Failed).finished(true);
    }
}

//! Falco Operator: `v1alpha1` of `instance.falcosecurity.dev` and `artifact.falcosecurity.dev`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind(
        "instance.falcosecurity.dev",
        "Component|Falco",
        &(ready("Reconciled"), AVAILABLE, owns("Deployment|DaemonSet")),
    )
    .looks_up(WORKLOADS),
    kind(
        "artifact.falcosecurity.dev",
        "Config|Plugin|Rulesfile",
        &(ready("ResolvedRefs").optional(), ready("Programmed")),
    ),
];

const AVAILABLE: Conditions = ready("Available").otherwise(Progressing).degraded("*FetchError");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn instance() {
        let it = object("instance.falcosecurity.dev/v1alpha1 Falco");
        it.when("Reconciled=True; Available=False/DaemonSetUnavailable").is(Progressing);
        it.when("Reconciled=False/ResourceApplyError; Available=True").is(Degraded);
        let up = it.when("Reconciled=True; Available=True");
        up.is(Healthy);
        up.beside(&workload("DaemonSet", 2, 1)).is(Progressing);
    }

    #[test]
    fn artifact() {
        let it = object("artifact.falcosecurity.dev/v1alpha1 Rulesfile");
        it.when("Programmed=True").is(Healthy);
        it.when("Programmed=False/ProgramFailed").is(Degraded);
    }
}

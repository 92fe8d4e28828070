//! Argo CD Operator, also sold as OpenShift GitOps: `argoproj.io/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind(
    "argoproj.io",
    "ArgoCD",
    &(ready("Reconciled").optional(), Veto(components), PHASE, owns("Deployment|StatefulSet")),
)
.looks_up(WORKLOADS)];

/// The operator tries again after `Failed`.
const PHASE: Phase = phase("status.phase").healthy("Available").progressing("Pending|Unknown").degraded("Failed");

/// The phase leaves out some components. One that is switched off is `Unknown`.
fn components(instance: &Object) -> Option<Verdict> {
    const PATHS: [&str; 7] = [
        "status.applicationController",
        "status.applicationSetController",
        "status.notificationsController",
        "status.redis",
        "status.repo",
        "status.server",
        "status.sso",
    ];
    let component = |path| phase(path).progressing("Pending").degraded("Failed").optional().check(instance);
    PATHS.into_iter().filter_map(component).reduce(worse)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn instance() {
        let it = object("argoproj.io/v1beta1 ArgoCD");
        it.each_word("status.phase", &[("Available", Healthy), ("Pending", Progressing), ("Failed", Degraded)]);
        let it = it.phase("Available");
        for path in ["status.server", "status.applicationSetController"] {
            it.each_word(path, &[("Running|Unknown", Healthy), ("Pending", Progressing), ("Failed", Degraded)]);
        }
        it.when("Reconciled=False/ErrorOccurred: bad sso").is(Degraded).says("bad sso");
        it.beside(&workload("Deployment", 2, 1)).is(Progressing);
    }
}

//! Keycloak Operator: `k8s.keycloak.org/v2alpha1` and `v2beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("k8s.keycloak.org", "Keycloak", SERVER).looks_up(WORKLOADS),
    // An error may be a server that is not up yet, so none is final.
    kind("k8s.keycloak.org", "KeycloakRealmImport", &Run((ERRORS, ready("Done").otherwise(Progressing)))),
];

const ERRORS: Conditions = alarm("HasErrors", Degraded);

const SERVER: Shared = &(
    ready("Ready").otherwise(Progressing).serving(),
    ERRORS,
    alarm("RollingUpdate", Progressing),
    owns("StatefulSet"),
);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn server() {
        let it = object("k8s.keycloak.org/v2alpha1 Keycloak");
        it.when("Ready=True; HasErrors=False: a warning; RollingUpdate=False").is(Healthy);
        it.when("Ready=True; RollingUpdate=True").is(Progressing).serving(true);
        it.when("Ready=False; HasErrors=True: CrashLoopBackOff").is(Degraded).says("CrashLoopBackOff");
    }

    #[test]
    fn realm_import() {
        let it = object("k8s.keycloak.org/v2alpha1 KeycloakRealmImport");
        it.when("Done=False; Started=True").is(Progressing);
        it.when("Done=False; HasErrors=True").is(Degraded);
        it.when("Done=True; HasErrors=False").is(Healthy).finished(true);
    }
}

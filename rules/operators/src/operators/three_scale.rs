//! 3scale operator: `apps.3scale.net/v1alpha1`, `capabilities.3scale.net/v1beta1` and `v1alpha1`.

use crate::prelude::*;

const APPS: &str = "apps.3scale.net";
const CAPABILITIES: &str = "capabilities.3scale.net";

pub const KINDS: &[Kind] = &[
    kind(APPS, "APIManager", &MANAGER).looks_up(WORKLOADS),
    kind(
        APPS,
        "APIManagerBackup|APIManagerRestore",
        &Run(phase("status.completed").healthy("true").progressing("false")),
    ),
    kind(CAPABILITIES, "Backend|Product", &(FAULTS, ready("Synced").otherwise(Progressing))),
    kind(CAPABILITIES, "ActiveDoc|ApplicationAuth|CustomPolicyDefinition|OpenAPI|ProxyConfigPromote", &READY),
    kind(CAPABILITIES, "DeveloperAccount", &(READY, suspension("status.accountState"))),
    kind(CAPABILITIES, "DeveloperUser", &(READY, suspension("status.developerUserState"))),
    // These two put their errors in `Ready`.
    kind(CAPABILITIES, "Application|Tenant", &(ready("Ready"), suspension("status.state"))),
];

const MANAGER: Shared = &(
    ready("Available").otherwise(Progressing).degraded("MissingWatchedSecrets"),
    ready("Preflights").optional(),
    owns("Deployment"),
);

/// Only an invalid spec is not tried again.
const FAULTS: (Conditions, Conditions) = (alarm("Invalid", Failed), alarm("Orphan|Failed", Degraded));
const READY: Shared = &(FAULTS, alarm("Waiting", Progressing), ready("Ready").otherwise(Progressing));

const fn suspension(path: &'static str) -> Phase {
    phase(path).optional().suspended("suspended")
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn capabilities() {
        let it = object("capabilities.3scale.net/v1beta1 Product");
        it.when("Synced=True; Failed=False").is(Healthy);
        it.when("Synced=False; Failed=False").is(Progressing);
        it.when("Synced=False; Failed=True: timeout").is(Degraded).says("timeout");
        it.when("Synced=False; Failed=True; Invalid=True").is(Failed);
        let user = object("capabilities.3scale.net/v1beta1 DeveloperUser").when("Ready=True");
        user.set("status.developerUserState", "suspended").is(Suspended);
    }

    #[test]
    fn manager() {
        let it = object("apps.3scale.net/v1alpha1 APIManager");
        it.when("Available=False/DeploymentsNotAvailable").is(Progressing);
        it.when("Available=True").beside(&workload("Deployment", 2, 2)).is(Healthy);
        it.when("Available=True").beside(&workload("Deployment", 2, 1)).is(Progressing);
    }
}

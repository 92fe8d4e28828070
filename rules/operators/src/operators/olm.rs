//! Operator Lifecycle Manager: v0 (`operators.coreos.com/v1alpha1`, `v1`) and v1 (`olm.operatorframework.io/v1`).

use crate::prelude::*;

const V0: &str = "operators.coreos.com";
const V1: &str = "olm.operatorframework.io";

pub const KINDS: &[Kind] = &[
    kind(V0, "Subscription", &Logic(subscription)).looks_up(&[Lookup {
        group: V0,
        kind: "ClusterServiceVersion",
        reads: "status.message|status.phase",
    }]),
    kind(V0, "ClusterServiceVersion", &SERVICE_VERSION),
    kind(V0, "InstallPlan", &Run(INSTALL_PLAN)),
    kind(V0, "CatalogSource", &CATALOG),
    kind(V0, "OperatorGroup", &(Quiet, alarm("MultipleOperatorGroup|OperatorGroupServiceAccount", Degraded))),
    kind(V0, "OLMConfig|OperatorCondition", &Quiet),
    kind(
        V1,
        "ClusterExtension",
        &(PROGRESS, ready("Installed").otherwise(Progressing).serving(), ready("Available").optional()),
    ),
    kind(
        V1,
        "ClusterCatalog",
        &(PROGRESS, ready("Serving").otherwise(Progressing).suspended("UserSpecifiedUnavailable")),
    ),
];

/// In v1, `Progressing` is true at rest too, and false once the controller has given up.
const PROGRESS: (Conditions, Conditions) = (
    alarm("Progressing", Progressing).healthy("Succeeded").degraded("Retrying"),
    ready("Progressing").optional().failed("Blocked|InvalidConfiguration|ProgressDeadlineExceeded"),
);

/// OLM installs a `Failed` version again once its requirements are met.
const SERVICE_VERSION: Phase = phase("status.phase")
    .healthy("Succeeded")
    .progressing("Pending|InstallReady|Installing|Replacing")
    .degraded("Failed")
    .terminating("Deleting");

const INSTALL_PLAN: Phase = phase("status.phase")
    .healthy("Complete")
    .progressing("Planning|Installing")
    .suspended("RequiresApproval")
    .failed("Failed");

const CATALOG: Phase = phase("status.connectionState.lastObservedState")
    .healthy("READY")
    .progressing("CONNECTING|IDLE")
    .degraded("SHUTDOWN|TRANSIENT_FAILURE");

fn subscription(subscription: &Object) -> Verdict {
    const TROUBLE: (Conditions, Conditions) = (
        alarm("InstallPlanFailed|BundleUnpackFailed|ResolutionFailed|CatalogSourcesUnhealthy", Degraded),
        alarm("BundleUnpacking", Progressing),
    );
    const STATE: Phase = phase("status.state")
        .healthy("AtLatestKnown")
        .progressing("UpgradeAvailable|UpgradePending")
        .degraded("UpgradeFailed");
    if let Some(trouble) = TROUBLE.check(subscription) {
        return trouble;
    }
    let installed = subscription.at("status.installedCSV").text();
    let verdict = match alarm("InstallPlanPending", Progressing).suspended("RequiresApproval").check(subscription) {
        // Manual approval is how people pin a version, so an upgrade on offer is no fault.
        Some(pending) if pending.status == Suspended && !installed.is_empty() => {
            Verdict::healthy().reason("UpgradeAwaitsApproval").message([installed, " is installed"].concat())
        }
        Some(pending) => pending,
        None => (STATE, agrees("status.currentCSV", "status.installedCSV")).judge(subscription),
    };
    match installed {
        _ if verdict.status != Healthy => verdict,
        "" => not_reported("an installed version"),
        name => service_version(name).into_iter().fold(verdict, worse),
    }
}

/// A subscription is content once its version is created, whether or not that starts.
fn service_version(name: &str) -> Option<Verdict> {
    let version = lookup("operators.coreos.com/v1alpha1", "ClusterServiceVersion", Select::Named(name))?.next()?;
    let mut verdict = SERVICE_VERSION.judge(&version);
    verdict.message = [name, ": ", &verdict.message].concat();
    Some(verdict)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn subscription() {
        let it = object("operators.coreos.com/v1alpha1 Subscription").set("status.state", "AtLatestKnown");
        it.is(Progressing);
        it.when("InstallPlanPending=True/RequiresApproval").is(Suspended);
        it.when("ResolutionFailed=True: no such package").is(Degraded).says("no such package");
        let installed = it.set("status.installedCSV", "web");
        installed.when("InstallPlanMissing=True").is(Healthy);
        installed.when("InstallPlanPending=True/RequiresApproval").is(Healthy);
        installed.when("InstallPlanPending=True/Installing").is(Progressing);
        installed.each_word("status.currentCSV", &[("web", Healthy), ("web.v2", Progressing)]);
        installed.set("status.currentCSV", "web.v2").when("InstallPlanPending=True/RequiresApproval").is(Healthy);
        let version = object("operators.coreos.com/v1alpha1 ClusterServiceVersion");
        installed.beside(&version.phase("Succeeded")).is(Healthy);
        installed.beside(&version.phase("Installing")).is(Progressing).says("web");
    }

    #[test]
    fn extension() {
        let it = object("olm.operatorframework.io/v1 ClusterExtension");
        it.when("Installed=True; Progressing=True/Succeeded").is(Healthy);
        it.when("Installed=True; Progressing=True/RollingOut").is(Progressing).serving(true);
        it.when("Installed=False/Failed; Progressing=True/Retrying").is(Degraded);
        it.when("Installed=True; Progressing=False/Blocked").is(Failed);
    }
}

//! The conventions that whole ecosystems share.

use super::*;
use kubehale_sdk::Status::*;

/// kstatus around a `Ready` condition with its own reasons: `Stalled` has given up, `Reconciling` is at work.
pub const fn kstatus(ready: Conditions) -> (Conditions, Conditions, Conditions) {
    (alarm("Stalled", Failed), ready.serving(), alarm("Reconciling", Progressing))
}

/// [`kstatus`] with the usual reasons.
pub const KSTATUS: Shared = &kstatus(ready("Ready").progressing("Progressing|Reconciling|DependencyNotReady"));

/// Knative's `Ready` sums up the other conditions, and is `Unknown` for as long as work goes on.
pub const KNATIVE: Conditions = ready("Ready");

/// Knative's convention for a kind that runs once, which Tekton follows: `Succeeded=False` is final.
pub const KNATIVE_RUN: Run<Conditions> = Run(ready("Succeeded").otherwise(Failed));

/// A Crossplane managed or composite resource. Its controller retries every error, so none is `failed`.
pub const CROSSPLANE: Shared = &(
    annotated("crossplane.io/paused", "true", Suspended),
    // First, since the cloud's own error is here.
    ready("LastAsyncOperation").optional(),
    // Providers also say `Unavailable` while a change is applied; errors show in `Synced`.
    ready("Ready").otherwise(Progressing).serving(),
    ready("Synced").suspended("ReconcilePaused"),
    ready("AsyncOperation").optional().otherwise(Progressing),
);

/// An operator built with the Operator SDK's Ansible runner, which runs a failed playbook again.
pub const ANSIBLE: Shared =
    &(alarm("Failure", Degraded), alarm("Running", Progressing).healthy("Successful"), alarm("Successful", Healthy));

/// OpenShift's `Available`, `Progressing` and `Degraded`.
pub const OPENSHIFT: Logic = Logic(|object| {
    let installing = object.condition("Progressing").is_some_and(|progressing| progressing.is_true());
    let available = ready("Available").otherwise(if installing { Progressing } else { Degraded }).serving();
    (alarm("Degraded", Degraded), alarm("Progressing", Progressing), available).judge(object)
});

/// Cluster API's conditions, of v1beta1 and before or of v1beta2 and after.
pub const CLUSTER_API: Shared = &(
    annotated("cluster.x-k8s.io/paused", "*", Suspended),
    alarm("Paused", Suspended),
    present("status.failureMessage|status.failureReason", Failed),
    Logic(cluster_api_summary),
);

fn cluster_api_summary(object: &Object) -> Verdict {
    // v1beta1 grades a false condition by its severity, but gives `Warning` to some ordinary steps.
    let severity = object.condition("Ready").map_or("", |ready| ready.json().get("severity").text());
    if !severity.is_empty() {
        let steps = if severity == "Error" { "" } else { "Waiting*|Scaling*|RollingUpdateInProgress|NodeProvisioning" };
        let otherwise = if severity == "Info" { Progressing } else { Degraded };
        return ready("Ready").progressing(steps).otherwise(otherwise).judge(object);
    }
    // v1beta2 has no severity: not being available is a fault only once the object is up and at rest.
    let changing = alarm("RollingOut|ScalingUp|ScalingDown|Updating", Progressing).check(object);
    let was_up = object.at("status.initialization.controlPlaneInitialized").is_true()
        || object.at("status.phase").text() == "Running";
    let summary = ready(if object.condition("Available").is_some() { "Available" } else { "Ready" })
        .progressing("Waiting*")
        .degraded("InternalError")
        .otherwise(if was_up && changing.is_none() { Degraded } else { Progressing })
        .serving();
    let verdict = (summary, alarm("Remediating", Degraded), alarm("Deleting", Terminating)).judge(object);
    changing.into_iter().fold(verdict, worse)
}

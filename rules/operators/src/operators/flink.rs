//! Flink Kubernetes Operator: `flink.apache.org/v1beta1`, and `v1alpha1` of release 0.1.

use crate::prelude::*;

const GROUP: &str = "flink.apache.org";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "FlinkDeployment|FlinkSessionJob", &Logic(deployment)).reads("spec.job"),
    kind(GROUP, "FlinkBlueGreenDeployment", &(ERROR, BLUE_GREEN, JOB)),
    kind(GROUP, "FlinkStateSnapshot", &Run(SNAPSHOT)),
];

const ERROR: Present = present("status.error|status.reconciliationStatus.error", Degraded);

/// The JobManager is `MISSING` before it is deployed and between two specs.
const MANAGER: Phase = phase("status.jobManagerDeploymentStatus")
    .healthy("READY")
    .progressing("DEPLOYING|DEPLOYED_NOT_READY|MISSING")
    .degraded("ERROR");

/// `DEPLOYED` has yet to prove `STABLE`. `FAILED` includes a first deployment that is tried again.
const LIFECYCLE: Phase = phase("status.lifecycleState")
    .progressing("CREATED|UPGRADING|DEPLOYED|SUSPENDED")
    .degraded("FAILED")
    .terminating("DELETING|DELETED")
    .optional();

/// A spec that is rolled back is not tried again.
const RECONCILIATION: Phase = phase("status.reconciliationStatus.state")
    .message("status.error")
    .progressing("UPGRADING")
    .failed("ROLLING_BACK|ROLLED_BACK")
    .optional();

const JOB: Phase = phase("status.jobStatus.state")
    .message("status.error")
    .healthy("RUNNING|FINISHED")
    .progressing("INITIALIZING|CREATED|RECONCILING|CANCELLING|SUSPENDED")
    .suspended("CANCELED")
    .degraded("FAILING|RESTARTING")
    .failed("FAILED");

const BLUE_GREEN: Phase =
    phase("status.blueGreenState").healthy("ACTIVE_*").progressing("INITIALIZING_*|TRANSITIONING_*|SAVEPOINTING_*");

const SNAPSHOT: Phase = phase("status.state")
    .message("status.error")
    .healthy("COMPLETED")
    .progressing("TRIGGER_PENDING|IN_PROGRESS")
    .degraded("FAILED")
    .failed("ABANDONED");

fn deployment(object: &Object) -> Verdict {
    let state =
        object.at("status.lifecycleState").as_str().unwrap_or_else(|| object.at("status.jobStatus.state").text());
    // Like a workload that is scaled to zero, a job that is stopped as its spec asks has nothing left to do.
    if state == "SUSPENDED" && object.at("spec.job.state").text() != "running" {
        return ERROR.check(object).unwrap_or_else(|| {
            Verdict::healthy().reason("JobStopped").message("the job is suspended, as its spec asks")
        });
    }
    match object.kind() {
        "FlinkSessionJob" => (ERROR, LIFECYCLE, RECONCILIATION, Veto(job)).judge(object),
        _ => (ERROR, MANAGER, LIFECYCLE, RECONCILIATION, Veto(job)).judge(object),
    }
}

/// A session cluster has no job, and during an upgrade the job's state is that of the one before.
fn job(object: &Object) -> Option<Verdict> {
    let has_job = object.at("spec.job").exists() || !object.at("status.jobStatus.state").is_empty();
    let upgrading = object.at("status.reconciliationStatus.state").text() == "UPGRADING";
    (has_job && !upgrading).then(|| JOB.judge(object))
}

#[test]
fn states() {
    use crate::testing::*;
    let status = json!({"jobManagerDeploymentStatus": "READY", "lifecycleState": "STABLE"});
    let session = object("flink.apache.org/v1beta1 FlinkDeployment").set("status", status);
    session.is(Healthy);
    let job = |state: &str| session.set("spec.job.state", "running").set("status.jobStatus.state", state);
    job("").is(Progressing);
    job("RUNNING").is(Healthy);
    job("RESTARTING").is(Degraded);
    job("FAILED").set("status.error", "no jar").is(Failed).says("no jar");
    job("FAILED").set("status.reconciliationStatus.state", "UPGRADING").is(Progressing);
    job("RUNNING").set("status.lifecycleState", "DEPLOYED").is(Progressing);
    job("RUNNING").set("status.reconciliationStatus.state", "ROLLED_BACK").is(Failed);
    let stopped = job("FINISHED").set("status.lifecycleState", "SUSPENDED");
    stopped.is(Progressing);
    stopped.set("spec.job.state", "suspended").is(Healthy).says("JobStopped");
}

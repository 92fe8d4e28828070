use crate::support::*;
use serde_json::{Value, json};

fn job(status: Value) -> Value {
    object("batch/v1", "Job", json!({}), status)
}

fn ended(kind: &str) -> Value {
    job(json!({"succeeded": 1, "conditions": [condition(kind, "True", "Because")]}))
}

fn hour(hour: u8) -> String {
    format!("2025-06-01T{hour:02}:00:00Z")
}

#[test]
fn a_job_that_has_ended() {
    let complete = "Healthy Complete +finished: 1 pod succeeded";
    check(&ended("Complete"), &[], complete);
    check(&ended("Complete").with("spec.suspend", true), &[], complete);
    let deleted = ended("Complete").with("metadata.deletionTimestamp", DELETED_AT);
    check(&deleted, &[], "Terminating Deleting: being deleted");
    check(&deleted.with("spec.ttlSecondsAfterFinished", 0), &[], complete);

    check(&ended("FailureTarget"), &[], "Failed Because +finished: why");
    let failed = ended("Failed").with("status.failed", 1);
    let attempt = pod("try", json!({"terminated": {"exitCode": 1}})).with("status.phase", "Failed").owned_by(&failed);
    check(&failed, &[attempt], "Failed Because +finished: why; 1 pod failed <- try");
}

#[test]
fn a_job_that_has_not() {
    let new = job(json!({}));
    check(&new, &[], "Progressing Pending: no pod has been created yet");
    check(&new.clone().with("spec.suspend", true), &[], "Suspended Suspended: spec.suspend is true");
    let parked = "Suspended NoParallelism: spec.parallelism is 0, so no pod will start";
    check(&new.clone().with("spec.parallelism", 0), &[], parked);
    check(&ended("SuccessCriteriaMet"), &[], "Progressing SuccessCriteriaMet: waiting for its last pods to stop");

    let attempt = pod("try", json!({"terminated": {"exitCode": 1}})).with("status.phase", "Failed").owned_by(&new);
    let retrying = "Progressing Retrying: 1 pod active, 0 of 1 succeeded, 1 failed <- try";
    check(&job(json!({"active": 1, "failed": 1})), &[attempt], retrying);
    let stuck = waiting_pod("try", "InvalidImageName").owned_by(&new);
    assert!(summary(&job(json!({"active": 1})), &[stuck]).starts_with("Failed InvalidImageName: 1 pod active"));
}

#[test]
fn cron_jobs_always_pass() {
    let new = object("batch/v1", "CronJob", json!({}), json!({}));
    check(&new, &[], "Healthy NotYetScheduled: has not been due yet");
    check(&new.clone().with("spec.suspend", true), &[], "Suspended Suspended +tolerable: spec.suspend is true");

    let due = new.with("status.lastScheduleTime", hour(5));
    let succeeded = due.clone().with("status.lastSuccessfulTime", hour(6));
    check(&succeeded, &[], &format!("Healthy LastRunSucceeded: last succeeded at {}", hour(6)));
    check(&due, &[], &format!("Degraded LastRunFailed +tolerable: the run of {} did not succeed", hour(5)));
    let beta = due.clone().with("apiVersion", "batch/v1beta1");
    check(&beta, &[], &format!("Healthy Scheduled: last scheduled at {}", hour(5)));

    let run = |kind, at| ended(kind).with("metadata.creationTimestamp", hour(at)).owned_by(&due);
    check(&due, &[run("Complete", 5), run("Failed", 4)], "Healthy LastRunSucceeded: Job web succeeded");
    let active = due.clone().with("status.active", json!([{"name": "next"}]));
    let failed = "Degraded LastRunFailed +tolerable: its last finished Job, web, failed: why <- web";
    check(&active, &[run("Failed", 4), run("Complete", 3)], failed);
    let recovered = active.with("status.lastSuccessfulTime", hour(4));
    check(&recovered, &[run("Failed", 3)], &format!("Healthy Running: the run of {} is active", hour(5)));
}

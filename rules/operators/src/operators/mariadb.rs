//! MariaDB Operator: `k8s.mariadb.com/v1alpha1`, which was `mariadb.mmontes.io/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "k8s.mariadb.com";
const BOTH_GROUPS: &str = "k8s.mariadb.com|mariadb.mmontes.io";

pub const KINDS: &[Kind] = &[
    kind(BOTH_GROUPS, "MariaDB", SERVER).looks_up(WORKLOADS),
    kind(GROUP, "MaxScale", SERVER).looks_up(WORKLOADS),
    kind(BOTH_GROUPS, "Connection|Database|Grant|User", &ready("Ready")),
    kind(GROUP, "ExternalMariaDB", &ready("Ready")),
    kind(BOTH_GROUPS, "Backup|Restore|SqlJob", &Logic(job)),
    kind(GROUP, "PhysicalBackup", &Logic(job)).reads("spec.schedule.cron"),
];

/// Most reasons name a step, such as `StatefulSetNotReady` or `SwitchPrimary`.
const READY: Conditions =
    ready("Ready").otherwise(Progressing).degraded("*Failed|*Error").suspended("Suspended|Maintenance|Cordoned");

const SERVER: Shared = &(READY.serving(), ready("Updated").optional().otherwise(Progressing), owns("StatefulSet"));

/// `Complete` is also true of a job that has failed.
fn job(job: &Object) -> Verdict {
    let Some(complete) = job.condition("Complete") else { return not_reported("the condition Complete") };
    let Condition { reason, message, status, .. } = complete;
    // A CronJob's failure has the same reason as its first wait, and differs only in the message.
    let has_failed = reason.ends_with("Failed") || message == "Failed";
    let verdict = Verdict::new(match status {
        _ if has_failed => Degraded,
        _ if reason.ends_with("Suspended") => Suspended,
        "True" => Healthy,
        _ => Progressing,
    })
    .because(complete);
    let recurs =
        reason.starts_with("CronJob") || (job.kind() == "PhysicalBackup" && job.at("spec.schedule.cron").exists());
    match verdict.status {
        // The operator's own error, which it retries.
        _ if reason == "Failed" => verdict,
        Healthy if recurs => verdict,
        _ if recurs => verdict.tolerable(),
        Degraded => Verdict::failed().because(complete).finished(),
        Healthy => verdict.finished(),
        _ => verdict,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn server() {
        for name in ["k8s.mariadb.com/v1alpha1 MariaDB", "mariadb.mmontes.io/v1alpha1 MariaDB"] {
            let it = object(name);
            it.when("Ready=True/StatefulSetReady").is(Healthy);
            it.when("Ready=True/PendingUpdate; Updated=False/PendingUpdate").is(Progressing).serving(true);
            it.when("Ready=False/GaleraNotReady").is(Progressing);
            it.when("Ready=False/InitError: no backup").is(Degraded).says("no backup");
            it.when("Ready=False/Suspended").is(Suspended);
        }
        object("k8s.mariadb.com/v1alpha1 Grant").when("Ready=False/Failed: no such user").is(Degraded);
    }

    #[test]
    fn job() {
        let it = object("k8s.mariadb.com/v1alpha1 Backup");
        it.when("Complete=True/JobComplete").is(Healthy).finished(true);
        it.when("Complete=True/JobFailed").is(Failed).finished(true);
        it.when("Complete=False/JobRunning").is(Progressing).tolerable(false);
        it.when("Complete=False/JobSuspended").is(Suspended);
        it.when("Complete=False/Failed: no MariaDB").is(Degraded).tolerable(false);
        it.when("Complete=True/CronJobSuccess").is(Healthy).finished(false);
        it.when("Complete=False/CronJobScheduled: Scheduled").is(Progressing).tolerable(true);
        it.when("Complete=False/CronJobScheduled: Failed").is(Degraded).tolerable(true);
        let nightly = object("k8s.mariadb.com/v1alpha1 PhysicalBackup").set("spec.schedule.cron", "0 0 * * *");
        nightly.when("Complete=True/JobFailed").is(Degraded).tolerable(true);
    }
}

//! Velero: `velero.io/v1` and `v2alpha1`.

use crate::prelude::*;

const GROUP: &str = "velero.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Backup|Restore|DataDownload|DataUpload|PodVolumeBackup|PodVolumeRestore", &Run(Logic(job))),
    kind(
        GROUP,
        "DeleteBackupRequest|DownloadRequest|ServerStatusRequest",
        &Run((REQUEST, present("status.errors", Failed))),
    ),
    kind(GROUP, "Schedule", &unless_parked("spec.paused", "true", Logic(schedule))).checks(Checks::ALL.skip_paused()),
    kind(GROUP, "BackupRepository", &PHASE.healthy("Ready").progressing("New").degraded("NotReady")),
    kind(GROUP, "BackupStorageLocation", &PHASE.healthy("Available").degraded("Unavailable")),
    // It declares a phase that no controller writes.
    kind(GROUP, "VolumeSnapshotLocation", &(Quiet, PHASE.degraded("Unavailable").optional())),
];

const PHASE: Phase = phase("status.phase").message("status.failureReason|status.message");

const REQUEST: Phase = PHASE.healthy("Processed").progressing("New|InProgress");

const JOB: Phase = PHASE
    .healthy("Completed")
    .progressing("New|Queued|ReadyToStart|Accepted|Prepared|InProgress|WaitingForPluginOperations|Finalizing|Canceling")
    .degraded("WaitingForPluginOperationsPartiallyFailed|FinalizingPartiallyFailed")
    .failed("Failed|FailedValidation|PartiallyFailed|Canceled")
    .terminating("Deleting");

fn job(job: &Object) -> Verdict {
    with_validation_errors(JOB.judge(job), job)
}

/// A schedule records no generation, so one that failed validation may be mended already.
fn schedule(schedule: &Object) -> Verdict {
    with_validation_errors(
        PHASE.healthy("Enabled").progressing("New").degraded("FailedValidation").judge(schedule),
        schedule,
    )
}

fn with_validation_errors(verdict: Verdict, object: &Object) -> Verdict {
    let errors: Vec<_> = object.at("status.validationErrors").items().map(Json::text).collect();
    if errors.is_empty() || verdict.status == Healthy { verdict } else { verdict.message(errors.join("; ")) }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn backup() {
        let it = object("velero.io/v1 Backup");
        it.each_word(
            "status.phase",
            &[
                ("Completed", Healthy),
                ("|Queued|Finalizing", Progressing),
                ("FinalizingPartiallyFailed", Degraded),
                ("PartiallyFailed|Failed", Failed),
            ],
        );
        it.phase("FailedValidation")
            .set("status.validationErrors", json!(["no location"]))
            .is(Failed)
            .says("no location")
            .finished(true);
        let deletion = object("velero.io/v1 DeleteBackupRequest").phase("Processed");
        deletion.is(Healthy);
        deletion.set("status.errors", json!(["not found"])).is(Failed);
    }

    #[test]
    fn schedule_and_locations() {
        let it = object("velero.io/v1 Schedule");
        it.each_word("status.phase", &[("Enabled", Healthy), ("FailedValidation", Degraded)]);
        it.set("spec.paused", true).is(Suspended).tolerable(true);
        object("velero.io/v1 BackupStorageLocation")
            .each_word("status.phase", &[("", Progressing), ("Unavailable", Degraded)]);
        object("velero.io/v1 VolumeSnapshotLocation").is(Healthy);
    }
}

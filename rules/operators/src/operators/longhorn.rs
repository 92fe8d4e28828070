//! Longhorn: `longhorn.io/v1beta2`.

use crate::prelude::*;

const GROUP: &str = "longhorn.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Volume", VOLUME),
    kind(GROUP, "Node", &ready("Ready")),
    kind(
        GROUP,
        "Engine|Replica",
        &(
            PROCESS.healthy("running|stopped"),
            agrees("spec.desireState", "status.currentState"),
            present("spec.failedAt", Degraded),
        ),
    ),
    kind(GROUP, "BackingImageManager|InstanceManager", &PROCESS.healthy("running")),
    kind(GROUP, "ShareManager", &STATE.healthy("running|stopped").progressing("starting|stopping").degraded("error")),
    kind(GROUP, "EngineImage", &STATE.healthy("deployed").progressing("deploying")),
    kind(GROUP, "BackingImage", &Veto(backing_image)),
    kind(GROUP, "BackupTarget", &Logic(backup_target)).reads("spec.backupTargetURL"),
    kind(
        GROUP,
        "Snapshot",
        &(present("status.error", Degraded), phase("status.readyToUse").healthy("true").progressing("false")),
    ),
    kind(
        GROUP,
        "Backup|BackupBackingImage|SupportBundle|SystemBackup|SystemRestore",
        &Run((alarm("Error", Failed), JOB)),
    ),
    kind(GROUP, "RecurringJob|Setting", &Quiet),
];

const STATE: Phase = phase("status.state");

const PROCESS: Phase =
    phase("status.currentState").progressing("starting|stopping").suspended("suspended").degraded("error");

const JOB: Phase = STATE
    .message("status.error")
    .healthy("Completed|Ready|ReadyForDownload")
    .progressing("Pending|InProgress|Started|Initializing|Generating|Creating*|Uploading|Syncing|Downloading|Unpacking|Restoring")
    .failed("Error")
    .terminating("Deleting|Purging");

/// A volume that nothing uses is detached, and its robustness is then `unknown`.
const VOLUME: Shared = &(
    STATE.healthy("attached|detached").progressing("creating|attaching|detaching").terminating("deleting"),
    phase("status.robustness").degraded("degraded|faulted").optional(),
    ready("Scheduled").optional(),
    alarm("Restore|WaitForBackingImage", Progressing),
    phase("status.cloneStatus.state")
        .progressing("initiated|copy-completed-awaiting-healthy")
        .degraded("failed")
        .optional(),
    Veto(|volume| {
        let has_failed = |restore: &Condition<'_>| restore.reason == "RestoreFailure";
        volume.condition("Restore").filter(has_failed).map(|restore| Verdict::degraded().because(restore))
    }),
);

fn backing_image(image: &Object) -> Option<Verdict> {
    let copies = image.at("status.diskFileStatusMap").entries().map(|(disk, copy)| {
        let state = copy.get("state").text();
        let status = match state {
            "ready" => Healthy,
            "failed" | "failed-and-cleanup" => Degraded,
            "unknown" => Unknown,
            _ => Progressing,
        };
        let detail = Some(copy.get("message").text()).filter(|text| !text.is_empty()).unwrap_or(state);
        Verdict::new(status)
            .reason(if state.is_empty() { "Pending" } else { state })
            .message(["disk ", disk, ": ", detail].concat())
    });
    copies.reduce(worse)
}

/// Every installation has a default target, which is unavailable until it is given a URL.
fn backup_target(target: &Object) -> Verdict {
    if target.at("spec.backupTargetURL").is_empty() {
        return Verdict::suspended().reason("NotConfigured").message("spec.backupTargetURL is empty").tolerable();
    }
    (alarm("Unavailable", Degraded), phase("status.available").healthy("true").progressing("false")).judge(target)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn volume() {
        let it = object("longhorn.io/v1beta2 Volume").set("status.robustness", "unknown");
        it.each_word("status.state", &[("detached", Healthy), ("|creating|attaching", Progressing)]);
        let attached = it.set("status.state", "attached");
        attached.each_word("status.robustness", &[("healthy", Healthy), ("degraded|faulted", Degraded)]);
        attached.when("Scheduled=False/ReplicaSchedulingFailure").is(Degraded);
        attached.when("Restore=True/RestoreInProgress").is(Progressing);
        attached.when("Restore=False/RestoreFailure").is(Degraded);
    }

    #[test]
    fn replica() {
        let it = object("longhorn.io/v1beta2 Replica").set("spec.desireState", "running");
        it.each_word(
            "status.currentState",
            &[("running", Healthy), ("stopped|starting", Progressing), ("error", Degraded)],
        );
    }

    #[test]
    fn images_and_backups() {
        let image = object("longhorn.io/v1beta2 BackingImage");
        image.is(Progressing);
        image.each_word(
            "status.diskFileStatusMap.a.state",
            &[("ready", Healthy), ("in-progress", Progressing), ("failed", Degraded)],
        );
        object("longhorn.io/v1beta2 SystemBackup").each_word(
            "status.state",
            &[("Ready", Healthy), ("CreatingVolumeBackups", Progressing), ("Error", Failed)],
        );
        let target = object("longhorn.io/v1beta2 BackupTarget").when("Unavailable=True: no bucket");
        target.is(Suspended).tolerable(true);
        target.set("spec.backupTargetURL", "s3://b@r/").is(Degraded).says("no bucket");
    }
}

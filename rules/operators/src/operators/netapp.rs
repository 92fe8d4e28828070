//! NetApp's `trident.netapp.io/v1`, and `astra.netapp.io/v1` with its successor `protect.trident.netapp.io/v1`.

use crate::prelude::*;

const TRIDENT: &str = "trident.netapp.io";
const ASTRA: &str = "astra.netapp.io";
const PROTECT: &str = "astra.netapp.io|protect.trident.netapp.io";

pub const KINDS: &[Kind] = &[
    kind(TRIDENT, "TridentBackendConfig", BACKEND),
    kind(TRIDENT, "TridentOrchestrator", &ORCHESTRATOR),
    kind(
        TRIDENT,
        "TridentActionMirrorUpdate|TridentActionSnapshotRestore",
        &Run(phase("status.state").healthy("Succeeded").progressing("In progress").failed("Failed")),
    ),
    kind(PROTECT, "Application", &ready("Ready")),
    kind(PROTECT, "AppVault", &STATE.healthy("available|Available").degraded("failed|Failed|error|Error")),
    kind(
        PROTECT,
        "Backup|BackupInplaceRestore|BackupRestore|ExecHooksRun|ResourceBackup|ShutdownSnapshot|Snapshot|\
         SnapshotInplaceRestore|SnapshotRestore",
        &JOB,
    ),
    kind(ASTRA, "KopiaVolumeBackup|ResticVolumeBackup|ResticVolumeRestore", &JOB),
    // Neither reports readiness, and `enabled` is true by default.
    kind(
        PROTECT,
        "ExecHook|Schedule",
        &unless_parked("spec.enabled", "false", (Quiet, present("status.error", Degraded))),
    ),
];

/// A backend stays `Bound` when a change to it is refused.
const BACKEND: Shared = &(
    phase("status.lastOperationStatus").healthy("Success").degraded("Failed").progressing("*"),
    phase("status.phase").healthy("Bound").degraded("Lost").terminating("Deleting"),
);

const ORCHESTRATOR: Phase = phase("status.status")
    .healthy("Installed")
    .progressing("Installing|Updating|Uninstalling")
    .suspended("Uninstalled")
    .degraded("Failed|Error");

const STATE: Phase = phase("status.state").message("status.error");

const JOB: Run<Phase> = Run(STATE.healthy("Completed").progressing("Running").degraded("Error").failed("Failed"));

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn trident() {
        let it = object("trident.netapp.io/v1 TridentBackendConfig").phase("Bound");
        it.each_word("status.lastOperationStatus", &[("Success", Healthy), ("", Progressing), ("Failed", Degraded)]);
        it.set("status.lastOperationStatus", "Success").phase("Lost").is(Degraded);
        object("trident.netapp.io/v1 TridentOrchestrator")
            .each_word("status.status", &[("Installed", Healthy), ("Updating", Progressing)]);
    }

    #[test]
    fn protection() {
        let it = object("protect.trident.netapp.io/v1 Backup");
        it.each_word("status.state", &[("Completed", Healthy), ("|Running", Progressing), ("Error", Degraded)]);
        it.set("status", json!({"state": "Failed", "error": "timed out"})).is(Failed).says("timed out");
        object("astra.netapp.io/v1 AppVault")
            .each_word("status.state", &[("available", Healthy), ("failed", Degraded)]);
        let hook = object("astra.netapp.io/v1 ExecHook");
        hook.is(Healthy);
        hook.set("spec.enabled", false).is(Suspended).tolerable(true);
    }
}

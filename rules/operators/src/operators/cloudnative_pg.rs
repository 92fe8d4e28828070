//! CloudNativePG: `postgresql.cnpg.io/v1`.

use crate::prelude::*;

const GROUP: &str = "postgresql.cnpg.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Cluster", &(PAUSES, CLUSTER_PHASE, INSTANCES, ready("ContinuousArchiving").optional())),
    kind(GROUP, "Backup", &Run(BACKUP)),
    kind(GROUP, "ScheduledBackup", &unless_parked("spec.suspend", "true", (Quiet, present("status.error", Degraded))))
        .checks(Checks::ALL.skip_paused()),
    kind(GROUP, "Pooler", &(POOLER, replicas("spec.instances", "status.instances"), owns("Deployment")))
        .looks_up(WORKLOADS),
    // The generation is recorded only on success, so an error must outrank it.
    kind(
        GROUP,
        "Database|DatabaseRole|Publication|Subscription",
        &(APPLIED.degraded("false").optional(), Current(Logic(applied))),
    )
    .checks(Checks::ALL.skip_generation()),
    kind(GROUP, "ClusterImageCatalog|ImageCatalog", &Quiet),
];

/// None of these changes the phase, which goes on saying that the cluster is healthy.
const PAUSES: Shared = &(
    annotated("cnpg.io/hibernation", "on", Suspended),
    annotated("cnpg.io/reconciliationLoop", "disabled", Suspended),
    annotated("cnpg.io/fencedInstances", "[*\"*", Suspended),
);

const CLUSTER_PHASE: Phase = phase("status.phase")
    .message("status.phaseReason")
    .healthy("Cluster in healthy state")
    .progressing(
        "Setting up primary|Creating a new replica|Switchover in progress|Upgrading *|Cluster upgrade delayed|\
         Primary instance is being restarted*|Waiting for the instances to become active|Online upgrade in progress|\
         Applying configuration|Promoting to primary cluster",
    )
    .suspended("Waiting for user action")
    .degraded("Failing over|Cluster cannot *|Cluster has incomplete or invalid image catalog|Unable to create *|Invalid cluster definition")
    .failed("Cluster is unrecoverable*");

const INSTANCES: Shared = &(
    replicas("spec.instances", "status.readyInstances"),
    agrees("spec.imageName", "status.image"),
    ready("Ready").optional().otherwise(Progressing),
);

const BACKUP: Phase = phase("status.phase")
    .message("status.error")
    .healthy("completed")
    .progressing("pending|started|running|finalizing")
    .degraded("walArchivingFailing|invalid backup definition")
    .failed("failed");

/// Older releases write no phase.
const POOLER: Shared = &(
    phase("status.phase")
        .message("status.phaseReason")
        .progressing("inactive")
        .suspended("paused")
        .degraded("failed")
        .optional(),
    present("status.error", Degraded),
);

const APPLIED: Phase = phase("status.applied");

/// With no answer yet, the message says what the instance waits for.
fn applied(object: &Object) -> Verdict {
    let waiting = || present("status.message", Progressing).judge(object);
    APPLIED.healthy("true").optional().check(object).unwrap_or_else(waiting)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let it = object("postgresql.cnpg.io/v1 Cluster").set("spec.instances", 3).set("status.readyInstances", 3);
        it.each_word(
            "status.phase",
            &[
                ("Cluster in healthy state", Healthy),
                (
                    "Setting up primary|Upgrading Postgres major version|Primary instance is being restarted in-place",
                    Progressing,
                ),
                ("Waiting for user action", Suspended),
                ("Failing over|Unable to create required cluster objects", Degraded),
                ("Cluster is unrecoverable and needs manual intervention", Failed),
            ],
        );
        let up = it.phase("Cluster in healthy state");
        up.set("spec.instances", 4).is(Progressing).says("3 of 4");
        up.set("spec.imageName", "pg:17").set("status.image", "pg:16").is(Progressing);
        up.when("ContinuousArchiving=False/ContinuousArchivingFailing: no bucket")
            .is(Degraded)
            .says("no bucket")
            .serving(true);
        up.annotated("cnpg.io/hibernation", "on").is(Suspended);
        up.annotated("cnpg.io/hibernation", "off").annotated("cnpg.io/fencedInstances", "[]").is(Healthy);
        up.annotated("cnpg.io/fencedInstances", r#"["web-1"]"#).is(Suspended);
    }

    #[test]
    fn backups() {
        let it = object("postgresql.cnpg.io/v1 Backup");
        it.phase("completed").is(Healthy).finished(true);
        it.phase("failed").set("status.error", "no space").is(Failed).says("no space");
        let schedule = object("postgresql.cnpg.io/v1 ScheduledBackup");
        schedule.is(Healthy);
        schedule.set("spec.suspend", true).is(Suspended).tolerable(true);
    }

    #[test]
    fn pooler() {
        let it = object("postgresql.cnpg.io/v1 Pooler");
        it.is(Progressing);
        it.set("status.instances", 1)
            .each_word("status.phase", &[("active", Healthy), ("paused", Suspended), ("failed", Degraded)]);
        it.set("status.instances", 1).beside(&workload("Deployment", 1, 2)).is(Progressing);
    }

    #[test]
    fn database() {
        let it = object("postgresql.cnpg.io/v1 Database");
        it.set("status.message", "waiting for the cluster").is(Progressing).says("waiting for the cluster");
        it.set("status", json!({"applied": true, "observedGeneration": 2})).is(Healthy);
        it.set("status", json!({"applied": true, "observedGeneration": 1})).is(Progressing);
        it.set("status", json!({"applied": false, "observedGeneration": 1, "message": "no role"}))
            .is(Degraded)
            .says("no role");
    }
}

//! Rook: `ceph.rook.io/v1`, with the bucket claims of `objectbucket.io/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "ceph.rook.io";

pub const KINDS: &[Kind] = &[
    // The generation is recorded only on success, so an error must outrank it.
    kind(GROUP, "CephCluster", &(FAULT, Current(Logic(cluster)))).checks(Checks::ALL.skip_generation()),
    kind(
        GROUP,
        "CephBlockPool|CephBlockPoolRadosNamespace|CephBucketNotification|CephBucketTopic|CephClient|CephFilesystem|\
         CephFilesystemMirror|CephFilesystemSubVolumeGroup|CephNFS|CephNVMeOFGateway|CephObjectRealm|CephObjectStore|\
         CephObjectStoreAccount|CephObjectStoreUser|CephObjectZone|CephObjectZoneGroup|CephRBDMirror",
        &(FAULT, Current(PHASE)),
    )
    .checks(Checks::ALL.skip_generation()),
    kind(GROUP, "CephCOSIDriver", &Quiet),
    kind("objectbucket.io", "ObjectBucket|ObjectBucketClaim", &BUCKET),
];

const FAULTS: &str = "Failure|Failed|ReconcileFailed";

const FAULT: Phase = phase("status.phase").degraded(FAULTS).optional();

const PHASE: Phase = phase("status.phase")
    .healthy("Ready|Connected")
    .progressing("Progressing|Connecting|Reconciling")
    .degraded(FAULTS)
    .terminating("Deleting|DeletionIsBlocked");

/// The older field. Only it tells of an error while the phase is `Progressing`.
const STATE: Phase = phase("status.state")
    .healthy("Created|Connected")
    .progressing("Creating|Updating|Connecting")
    .degraded("Error")
    .terminating("Deleting");

const BUCKET: Phase = phase("status.phase").healthy("Bound").progressing("Pending").degraded("Released|Failed");

fn cluster(cluster: &Object) -> Verdict {
    let orchestration = match cluster.at("status.phase").is_empty() {
        true => STATE.judge(cluster),
        false => (PHASE, STATE.optional()).judge(cluster),
    };
    let health = cluster.at("status.ceph.health").text();
    // Ceph warns as a matter of course while its daemons are started.
    if orchestration.status != Healthy && health != "HEALTH_ERR" {
        return orchestration.serving(health == "HEALTH_OK");
    }
    let mut ceph =
        phase("status.ceph.health").message("").healthy("HEALTH_OK").degraded("HEALTH_WARN|HEALTH_ERR").judge(cluster);
    for (check, detail) in cluster.at("status.ceph.details").entries() {
        ceph.message.extend(["; ", check, ": ", detail.get("message").text()]);
    }
    worse(orchestration, ceph.serving(health == "HEALTH_WARN"))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let it = object("ceph.rook.io/v1 CephCluster").phase("Ready").set("status.state", "Created");
        it.each_word("status.ceph.health", &[("HEALTH_OK", Healthy), ("", Progressing), ("HEALTH_ERR", Degraded)]);
        let warning = it
            .set("status.ceph", json!({"health": "HEALTH_WARN", "details": {"OSD_DOWN": {"message": "1 osds down"}}}));
        warning.is(Degraded).says("OSD_DOWN: 1 osds down").serving(true);
        warning.phase("Progressing").each_word("status.state", &[("Creating", Progressing), ("Error", Degraded)]);
        it.set("status.ceph.health", "HEALTH_OK").set("status.observedGeneration", 1).is(Progressing);
    }

    #[test]
    fn resources() {
        let it = object("ceph.rook.io/v1 CephObjectStore");
        it.each_word(
            "status.phase",
            &[("Ready|Connected", Healthy), ("|Progressing", Progressing), ("Failure", Degraded)],
        );
        it.set("status.observedGeneration", 1)
            .each_word("status.phase", &[("Ready", Progressing), ("ReconcileFailed", Degraded)]);
        object("objectbucket.io/v1alpha1 ObjectBucketClaim")
            .each_word("status.phase", &[("Bound", Healthy), ("Failed", Degraded)]);
    }
}

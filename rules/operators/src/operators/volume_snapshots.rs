//! The CSI snapshot controller: `snapshot.storage.k8s.io/v1` and `groupsnapshot.storage.k8s.io/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("snapshot.storage.k8s.io", "VolumeSnapshot|VolumeSnapshotContent", SNAPSHOT),
    kind("groupsnapshot.storage.k8s.io", "VolumeGroupSnapshot|VolumeGroupSnapshotContent", SNAPSHOT),
    kind("snapshot.storage.k8s.io", "VolumeSnapshotClass", &Quiet),
    kind("groupsnapshot.storage.k8s.io", "VolumeGroupSnapshotClass", &Quiet),
];

/// The controller retries, and clears the error when it succeeds.
const SNAPSHOT: Shared = &(
    present("status.error.message|status.error", Degraded),
    phase("status.readyToUse").healthy("true").progressing("false"),
);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn snapshot() {
        let it = object("snapshot.storage.k8s.io/v1 VolumeSnapshot");
        it.is(Progressing);
        it.set("status.readyToUse", true).is(Healthy);
        it.set("status.readyToUse", false).is(Progressing);
        it.set("status.error.message", "no such class").is(Degraded).says("no such class");
    }
}

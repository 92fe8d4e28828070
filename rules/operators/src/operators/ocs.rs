//! OpenShift Container Storage: `ocs.openshift.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind(
        "ocs.openshift.io",
        "StorageCluster",
        &(OPENSHIFT, alarm("VersionMismatch", Degraded), RECONCILED, PHASE.optional()),
    ),
    kind("ocs.openshift.io", "OCSInitialization", &PHASE),
];

const RECONCILED: Conditions = ready("ReconcileComplete").optional().progressing("Init");

/// Only one of each may exist in a namespace, and any other is `Ignored`.
const PHASE: Phase = phase("status.phase").healthy("Ready").progressing("Progressing").degraded("Error|Ignored");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn storage_cluster() {
        let it = object("ocs.openshift.io/v1 StorageCluster");
        it.when("Available=True; Progressing=False")
            .each_word("status.phase", &[("|Ready", Healthy), ("Error", Degraded)]);
        it.when("Available=False/Init; Progressing=True/Init; ReconcileComplete=Unknown/Init").is(Progressing);
        it.when("Available=True; ReconcileComplete=False/ReconcileFailed: no nodes").is(Degraded).says("no nodes");
    }
}

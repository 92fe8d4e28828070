//! ReplicaSet and ReplicationController.

use crate::findings::Findings;
use crate::workload::{Counts, is_observed, with_replica_failure};
use crate::{holds, not_reported, owned};
use kubehale_sdk::{Object, Verdict};

pub fn judge(set: &Object) -> Verdict {
    let counts = Counts::of_replicas(set);
    // These kinds have no revisions: every pod is as updated as it will ever be.
    let counts = Counts { updated: counts.desired, ..counts };
    if !is_observed(set, counts) && holds(set, "ReplicaFailure").is_none() {
        return not_reported();
    }
    match counts.unfinished() {
        Some(waiting) => {
            Findings::of(owned::pods(set)).worsen(with_replica_failure(set, waiting)).serving(counts.serves(0))
        }
        None => with_replica_failure(set, counts.finished()),
    }
}

//! What the kinds that keep a number of pods running have in common.

use crate::holds;
use crate::text::{counted, detailed, or, pods};
use kubehale_sdk::{Object, Verdict};

/// A workload's counters.
#[derive(Clone, Copy)]
pub struct Counts {
    pub desired: i64,
    pub existing: i64,
    pub updated: i64,
    /// How many pods the update strategy will bring to the current revision by itself.
    pub to_update: i64,
    pub ready: i64,
    /// Ready for at least `minReadySeconds`.
    pub available: i64,
}

impl Counts {
    /// The counters of a kind with `spec.replicas`, which is to update all of them.
    pub fn of_replicas(workload: &Object) -> Self {
        let status = workload.json().get("status");
        let desired = workload.at("spec.replicas").as_i64().unwrap_or(1);
        let available = status.get("availableReplicas").count();
        Self {
            desired,
            existing: status.get("replicas").count(),
            updated: status.get("updatedReplicas").count(),
            to_update: desired,
            ready: status.get("readyReplicas").as_i64().unwrap_or(available),
            available,
        }
    }

    /// `progressing` with the first thing that is left to do; none if nothing is.
    pub fn unfinished(self) -> Option<Verdict> {
        let Self { desired, existing, updated, to_update, ready, available } = self;
        let (reason, message) = if updated < to_update && existing > updated {
            ("RollingOut", pods(updated, to_update, "updated"))
        } else if ready < desired {
            ("PodsNotReady", pods(ready, desired, "ready"))
        } else if available < desired {
            ("PodsNotAvailable", pods(available, desired, "ready for minReadySeconds"))
        } else if updated < to_update {
            ("RollingOut", pods(updated, to_update, "updated"))
        } else if existing > desired {
            ("ScalingDown", counted(existing.saturating_sub(desired), "extra pod") + " still to be removed")
        } else {
            return None;
        };
        Some(Verdict::progressing().reason(reason).message(message))
    }

    /// `healthy`, for counters that leave nothing to do.
    pub fn finished(self) -> Verdict {
        let Self { desired, ready, updated, to_update, .. } = self;
        if desired == 0 {
            return Verdict::healthy().reason("ScaledToZero").message("scaled to 0 pods");
        }
        let mut message = pods(ready, desired, "ready");
        if to_update < desired && updated < desired {
            message +=
                &format!("; the update strategy leaves {} on an older revision", desired.saturating_sub(updated));
        }
        Verdict::healthy().reason("Available").message(message)
    }

    /// Whether some pods are up, and at most `tolerated` are down.
    pub fn serves(self, tolerated: i64) -> bool {
        self.available > 0 && self.available >= self.desired.saturating_sub(tolerated)
    }
}

/// Whether a controller wrote the status. The API server fills a new one with zeros, which
/// would read as "nothing to do".
pub fn is_observed(workload: &Object, counts: Counts) -> bool {
    match workload.observed_generation() {
        Some(observed) => observed > 0,
        None => workload.generation().is_none() && counts.existing > 0,
    }
}

/// Makes the verdict `degraded` if pods cannot be created or deleted: a quota, an admission
/// webhook, a missing service account.
pub fn with_replica_failure(workload: &Object, verdict: Verdict) -> Verdict {
    match holds(workload, "ReplicaFailure") {
        Some(failure) => Verdict::degraded()
            .reason(or(failure.reason, "ReplicaFailure"))
            .message(detailed(&verdict.message, failure.message)),
        None => verdict,
    }
}

/// Whether pods are replaced only when someone deletes them, which the oldest versions of the
/// API have as their default.
pub fn updates_on_delete(workload: &Object) -> bool {
    match workload.at("spec.updateStrategy.type").text() {
        "" => workload.api_version().ends_with("/v1beta1"),
        strategy => strategy == "OnDelete",
    }
}

/// How many pods a rolling update may take down at once. A percentage is rounded up.
pub fn max_unavailable(workload: &Object, desired: i64) -> i64 {
    let limit = workload.at("spec.updateStrategy.rollingUpdate.maxUnavailable");
    match limit.text().strip_suffix('%').and_then(|percent| percent.parse::<i64>().ok()) {
        Some(percent) => desired.saturating_mul(percent).saturating_add(99) / 100,
        None => limit.as_i64().unwrap_or(1),
    }
}

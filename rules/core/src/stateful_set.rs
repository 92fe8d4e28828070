//! StatefulSet.

use crate::findings::Findings;
use crate::workload::{Counts, is_observed, max_unavailable, updates_on_delete};
use crate::{not_reported, owned};
use kubehale_sdk::{Object, Verdict};

pub fn judge(set: &Object) -> Verdict {
    let (current, update) = (set.at("status.currentRevision").text(), set.at("status.updateRevision").text());
    let counts = counts(set, current == update);
    if !is_observed(set, counts) {
        return not_reported();
    }
    let unconfirmed = || {
        (counts.to_update == counts.desired && counts.desired > 0 && current != update).then(|| {
            Verdict::progressing().reason("RollingOut").message(format!("waiting for revision {update} to take over"))
        })
    };
    let Some(waiting) = counts.unfinished().or_else(unconfirmed) else { return counts.finished() };
    let is_current = |pod: &Object| match pod.label("controller-revision-hash") {
        Some(revision) if !update.is_empty() => revision == update,
        _ => counts.updated >= counts.existing,
    };
    let serving = counts.serves(max_unavailable(set, counts.desired));
    Findings::of(owned::pods(set).filter(is_current)).worsen(waiting).serving(serving)
}

fn counts(set: &Object, single_revision: bool) -> Counts {
    let mut counts = Counts::of_replicas(set);
    let status = set.json().get("status");
    // Before Kubernetes 1.22 there is neither `availableReplicas` nor `minReadySeconds`.
    if !status.get("availableReplicas").exists() && set.at("spec.minReadySeconds").count() == 0 {
        counts.available = counts.ready;
    }
    // Old controllers reset `updatedReplicas` when a rollout ends.
    if single_revision {
        counts.updated = counts.updated.max(status.get("currentReplicas").count());
    }
    counts.to_update = match updates_on_delete(set) {
        true => 0,
        false => counts.desired.saturating_sub(set.at("spec.updateStrategy.rollingUpdate.partition").count()).max(0),
    };
    counts
}

//! Deployment.

mod revision;

use crate::text::{counted, detailed, pods};
use crate::workload::{Counts, is_observed, with_replica_failure};
use crate::{holds, not_reported};
use kubehale_sdk::{Checks, Condition, Object, Status, Verdict};
use revision::Revision;

pub fn judge(deployment: &Object) -> Verdict {
    let counts = Counts::of_replicas(deployment);
    let verdict = Checks::ALL.apply(deployment).unwrap_or_else(|| rollout(deployment, counts));
    let serving = !matches!(verdict.status, Status::Healthy | Status::Terminating)
        && counts.available > 0
        && holds(deployment, "Available").is_some();
    verdict.serving(serving)
}

fn rollout(deployment: &Object, counts: Counts) -> Verdict {
    if !is_observed(deployment, counts) {
        return not_reported();
    }
    let progress = deployment.condition("Progressing");
    let deadline = progress.filter(|progress| progress.reason == "ProgressDeadlineExceeded");
    let waiting = match unfinished(deployment, counts) {
        Some(waiting) => waiting,
        None if progress.is_some_and(|progress| progress.status == "False") => {
            Verdict::progressing().reason("RollingOut").message(pods(counts.ready, counts.desired, "ready"))
        }
        None => return counts.finished(),
    };
    let waiting = with_replica_failure(deployment, waiting);
    let revision = Revision::current(deployment, counts, progress.map_or("", |progress| progress.message));
    let verdict = match (deadline, progress) {
        // A rollback inherits the missed deadline until the bad revision's first pod has gone.
        (Some(_), _) if revision.is_blameless => waiting,
        (Some(deadline), _) => missed(deadline, counts, &waiting),
        (None, Some(progress)) if progress.is_false() => Verdict::degraded().because(progress),
        (None, _) => waiting,
    };
    revision.findings.worsen(verdict)
}

fn unfinished(deployment: &Object, counts: Counts) -> Option<Verdict> {
    let old = counts.existing.saturating_sub(counts.updated);
    if old > 0 && counts.updated >= counts.desired {
        // The counters do not say whether the ready pods are the old ones or the new.
        let (old, ready) = (counted(old, "old pod"), pods(counts.ready, counts.existing, "ready"));
        return Some(
            Verdict::progressing().reason("RollingOut").message(format!("{ready}, {old} still to be replaced")),
        );
    }
    counts.unfinished().or_else(|| {
        let unavailable = deployment.condition("Available").filter(|available| !available.is_true())?;
        Some(Verdict::progressing().because(unavailable))
    })
}

fn missed(deadline: Condition<'_>, counts: Counts, waiting: &Verdict) -> Verdict {
    // The message names the Deployment while the current revision has no ReplicaSet. Under
    // Recreate that is the wait for old pods to go, and the deadline may be the last rollout's.
    let not_begun = counts.updated == 0 && deadline.message.starts_with("Deployment \"");
    let verdict = if not_begun { Verdict::degraded() } else { Verdict::failed() };
    verdict.because(deadline).message(detailed("the rollout missed its progress deadline", &waiting.message))
}

//! Reading `status.conditions`. Their order plays no part.

use crate::{rank, words};
use kubehale_sdk::{Condition, Object, Status, Verdict};
use std::collections::BTreeMap;

/// Types that speak for the whole object, the most telling first.
const SUMMARIES: &[&str] = &[
    "Ready",
    "Available",
    "Healthy",
    "Succeeded",
    "Complete",
    "Completed",
    "Established",
    "Programmed",
    "Synced",
    "Reconciled",
    "ACK.ResourceSynced",
];

/// Last words of the types that health needs but that do not prove it, such as `DatabaseReady`.
const PREREQUISITES: &[&str] = &[
    "ready",
    "healthy",
    "synced",
    "synchronized",
    "succeeded",
    "accepted",
    "admitted",
    "valid",
    "refs",
    "deployed",
    "installed",
    "applied",
    "initialized",
];

/// Last words of the types that are true only while work goes on, such as `ControlPlaneUpdating`.
const ACTIVITIES: &[&str] = &["reconciling", "issuing", "creating", "updating", "upgrading"];

/// First words of such types, as in `RollingUpdate`. `ScalingActive` and `ScalingLimited` are states at rest.
const CHANGES: &[&str] = &["rolling", "restarting", "resizing", "migrating", "replacing", "disrupting", "draining"];

/// Last words of the types that tell of trouble when true, though less surely than `Degraded`.
const WARNINGS: &[&str] = &["unavailable", "blocked", "fallback", "mismatch", "conflict", "conflicted", "expired"];

#[derive(Default)]
pub struct Reading {
    /// `Stalled` or `Reconciling`, by which a controller gives its own verdict.
    pub decisive: Option<Verdict>,
    /// The worst that the well-known types say.
    pub sign: Option<Verdict>,
    /// A reason not to say `healthy`, which is too weak to overrule any other status.
    pub doubt: Option<Verdict>,
}

pub fn read(object: &Object) -> Reading {
    let conditions = newest_of_each_type(object);
    let holds = |kind| conditions.get(kind).copied().filter(|condition| condition.status == "True");
    if let Some(stalled) = holds("Stalled") {
        return Reading { decisive: Some(Verdict::failed().because(stalled)), ..Reading::default() };
    }
    // Flux keeps `Reconciling` true while it retries a failure.
    if let Some(busy) = holds("Reconciling").filter(|busy| !words::mentions(busy.reason, &["retry"])) {
        return Reading { decisive: Some(Verdict::progressing().because(busy)), ..Reading::default() };
    }
    let is_summarised = SUMMARIES.iter().any(|kind| conditions.contains_key(kind));
    let worst = |status_of: &dyn Fn(&Condition<'_>) -> Option<Status>| {
        let judged = conditions.values().filter_map(|condition| {
            let status = status_of(condition)?;
            Some((if condition.is_stale() { Status::Progressing } else { status }, condition))
        });
        let (status, condition) = judged.max_by_key(|(status, condition)| (rank(*status), prominence(condition)))?;
        Some(Verdict::new(status).because(*condition))
    };
    Reading {
        decisive: None,
        sign: worst(&sign),
        doubt: worst(&|condition| doubt(condition, is_summarised))
            .or_else(|| only_synced(&conditions))
            .or_else(|| only_stale(object, &conditions)),
    }
}

/// Some operators append to the list as to a log. Of entries that are equally new, the worst counts.
fn newest_of_each_type(object: &Object) -> BTreeMap<&str, Condition<'_>> {
    fn recency<'a>(condition: &Condition<'a>) -> impl Ord + use<'a> {
        let badness = sign(condition).or_else(|| doubt(condition, false)).map_or(0, rank);
        (!condition.is_stale(), condition.since(), badness, condition.status, condition.reason, condition.message)
    }
    let mut newest = BTreeMap::new();
    for condition in object.conditions() {
        let kept = newest.entry(condition.kind).or_insert(condition);
        if kept.json().raw() != condition.json().raw() && recency(&condition) > recency(kept) {
            *kept = condition;
        }
    }
    newest
}

fn prominence(condition: &Condition<'_>) -> Option<usize> {
    SUMMARIES.iter().rev().position(|kind| *kind == condition.kind)
}

/// A type may be `example.com/Name`, and the words of a domain mean nothing.
fn name<'a>(condition: &Condition<'a>) -> &'a str {
    condition.kind.rsplit_once('/').map_or(condition.kind, |(_, name)| name)
}

/// A type with a domain may be a third party's, so it can deny health but neither prove it nor end a wait.
fn sign(condition: &Condition<'_>) -> Option<Status> {
    let Condition { status, reason, .. } = *condition;
    let (kind, is_summary) = (name(condition), SUMMARIES.contains(&condition.kind));
    match (kind, status) {
        (_, "True") if is_summary => Some(if words::names_fault(reason) { Status::Degraded } else { Status::Healthy }),
        _ if is_summary => Some(unmet(condition)),
        ("Stalled", "True") => Some(if kind == condition.kind { Status::Failed } else { Status::Degraded }),
        ("Terminating" | "Deleting", "True") => Some(Status::Terminating),
        (_, "True") if words::is_pause(kind) => Some(Status::Suspended),
        (_, "True") if words::names_fault(kind) => Some(Status::Degraded),
        ("NotReady", "True") => Some(unmet(condition)),
        // Operators that copy the Deployment leave it true once the rollout has ended.
        ("Progressing", "True") if !is_done(reason) => Some(Status::Progressing),
        ("Progressing", "False") if words::is_broken(reason) => Some(Status::Degraded),
        ("Pending", "True") => Some(Status::Progressing),
        (_, "True") if words::ends_with(kind, ACTIVITIES) && !words::is_negated(kind) => Some(Status::Progressing),
        _ => None,
    }
}

fn is_done(reason: &str) -> bool {
    !words::is_negated(reason) && words::ends_with(reason, &["available", "complete", "completed", "succeeded"])
}

/// The status of an object whose condition should be true and is not.
fn unmet(condition: &Condition<'_>) -> Status {
    let Condition { status, reason, message, .. } = *condition;
    // A reason may name only the step, such as `Migrating`, and leave it to the message to say that it failed.
    let is_error_text =
        if reason.is_empty() { words::is_broken(message) } else { words::starts_with(message, &["error", "failed"]) };
    let is_not_yet = words::is_negated(reason) && words::ends_with(reason, &["ready", "complete"]);
    match condition.json().get("severity").text() {
        _ if words::is_broken(reason) => Status::Degraded,
        _ if words::is_pause(reason) => Status::Suspended,
        "Error" => Status::Degraded,
        "Info" => Status::Progressing,
        _ if status != "Unknown" && is_error_text => Status::Degraded,
        _ if status != "False" || reason.is_empty() || is_not_yet => Status::Progressing,
        _ if words::is_busy(reason) || words::starts_busy(message) => Status::Progressing,
        _ => Status::Degraded,
    }
}

fn doubt(condition: &Condition<'_>, is_summarised: bool) -> Option<Status> {
    let (kind, Condition { status, reason, .. }) = (name(condition), *condition);
    // Knative marks so the conditions that `Ready` does not depend on.
    let is_met_summary = status == "True" && SUMMARIES.contains(&kind);
    if is_met_summary || (is_summarised && condition.json().get("severity").text() == "Info") {
        return None;
    }
    if let Some(warned) = warning(condition) {
        return Some(warned);
    }
    let is_prerequisite = words::ends_with(kind, PREREQUISITES);
    let is_unmet = match status {
        "True" => is_prerequisite && words::is_negated(kind),
        _ if words::is_negated(kind) || words::names_fault(kind) => false,
        "False" => is_prerequisite || words::is_broken(reason),
        _ => is_prerequisite && !is_summarised,
    };
    is_unmet.then(|| unmet(condition))
}

/// What a true condition of an unfamiliar type says against health.
fn warning(condition: &Condition<'_>) -> Option<Status> {
    let (kind, Condition { status, reason, .. }) = (name(condition), *condition);
    match kind {
        _ if status != "True" || words::is_negated(kind) => None,
        _ if words::ends_with(kind, WARNINGS) => Some(Status::Degraded),
        _ if words::ends_with(kind, &["hibernation"]) => Some(Status::Suspended),
        "ScalingUp" | "ScalingDown" => Some(Status::Progressing),
        _ if words::starts_with(kind, CHANGES) && !is_done(kind) && !is_done(reason) => Some(Status::Progressing),
        _ => None,
    }
}

/// Crossplane says `Synced` as soon as it has sent its request, and `Ready` only later.
fn only_synced(conditions: &BTreeMap<&str, Condition<'_>>) -> Option<Verdict> {
    (conditions.get("Synced")?.reason == "ReconcileSuccess" && !conditions.contains_key("Ready"))
        .then(|| Verdict::progressing().reason("NotReady").message("synced, and waiting for a Ready condition"))
}

/// If all that states a generation states an older one, then so is the rest of the status, such as its phase.
fn only_stale(object: &Object, conditions: &BTreeMap<&str, Condition<'_>>) -> Option<Verdict> {
    let stale = conditions.values().find(|condition| condition.is_stale())?;
    let is_current = |it: &Condition<'_>| !it.is_stale() && it.json().get("observedGeneration").as_i64().is_some();
    (object.observed_generation().is_none() && !conditions.values().any(is_current))
        .then(|| Verdict::progressing().because(*stale))
}

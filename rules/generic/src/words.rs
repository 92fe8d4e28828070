//! What the words in phases, condition types and reasons mean, however they are spelt.

use kubehale_sdk::Status;

/// `Running` is not here: for a server it is the goal, and for a task only the way.
const WELL: &[&str] = &[
    "ready",
    "healthy",
    "available",
    "active",
    "bound",
    "established",
    "deployed",
    "provisioned",
    "operational",
    "succeeded",
    "successful",
    "success",
    "completed",
    "complete",
    "green",
];

const BROKEN: &[&str] = &[
    "failed",
    "failure",
    "failures",
    "failing",
    "fail",
    "error",
    "errors",
    "errored",
    "err",
    "degraded",
    "unhealthy",
    "invalid",
    "denied",
    "rejected",
    "forbidden",
    "unauthorized",
    "exceeded",
    "timeout",
    "backoff",
    "broken",
    "lost",
    "terminal",
    "red",
    "aborted",
    "crash",
    "crashed",
    "faulted",
    "unreachable",
    "unrecoverable",
    "violations",
];

const BUSY: &[&str] = &[
    "pending",
    "progressing",
    "progress",
    "reconciling",
    "creating",
    "provisioning",
    "initializing",
    "installing",
    "deploying",
    "starting",
    "restarting",
    "updating",
    "upgrading",
    "scaling",
    "rolling",
    "syncing",
    "issuing",
    "waiting",
    "queued",
    "processing",
    "applying",
    "expanding",
    "migrating",
    "resizing",
    "restoring",
    "recovering",
];

const PAUSED: &[&str] = &["paused", "suspended", "stopped", "hibernated"];
const LEAVING: &[&str] = &["terminating", "deleting"];
const NEGATIONS: &[&str] = &["no", "not", "non", "without"];

/// The words of `ReconcileError`, `RECONCILE_ERROR` or `example.com/reconcile-error`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let bytes = rest.as_bytes();
        let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        let ends_at = |at: &usize| match bytes.get(*at) {
            Some(b'a'..=b'z') => false,
            Some(b'A'..=b'Z') => is_lower(at - 1) || is_lower(at + 1),
            _ => true,
        };
        let word;
        (word, rest) = rest.split_at_checked((1..=bytes.len()).find(ends_at)?)?;
        Some(word)
    })
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

pub fn mentions(text: &str, list: &[&str]) -> bool {
    words(text).any(|word| is_among(word, list))
}

pub fn ends_with(text: &str, list: &[&str]) -> bool {
    // Most texts are ruled out by their last letter, with no need to find their words.
    let last = text.bytes().rfind(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
    list.iter().any(|entry| entry.bytes().next_back() == last)
        && words(text).last().is_some_and(|word| is_among(word, list))
}

pub fn starts_with(text: &str, list: &[&str]) -> bool {
    words(text).next().is_some_and(|word| is_among(word, list))
}

pub fn is_negated(text: &str) -> bool {
    mentions(text, NEGATIONS)
}

/// True of `ReconcileError`, and not of `NoErrors`.
pub fn is_broken(text: &str) -> bool {
    let mut negated = false;
    words(text).any(|word| {
        let after_negation = std::mem::replace(&mut negated, is_among(word, NEGATIONS));
        !after_negation && is_among(word, BROKEN)
    })
}

/// Whether a condition of this type is bad news when true. `OnFailureHooksRun` is not.
pub fn names_fault(kind: &str) -> bool {
    (ends_with(kind, BROKEN) || starts_with(kind, BROKEN)) && !is_negated(kind)
}

pub fn is_busy(text: &str) -> bool {
    mentions(text, BUSY)
}

pub fn starts_busy(sentence: &str) -> bool {
    starts_with(sentence, BUSY)
}

/// True of `Paused` and `ReconciliationPaused`, and not of `NotPaused`.
pub fn is_pause(text: &str) -> bool {
    ends_with(text, PAUSED) && !is_negated(text)
}

/// What a phase or state says, if anything. Only a whole word says `healthy`.
pub fn meaning(phase: &str) -> Option<Status> {
    Some(match phase {
        _ if is_among(phase, WELL) => Status::Healthy,
        _ if is_pause(phase) => Status::Suspended,
        _ if is_among(phase, LEAVING) => Status::Terminating,
        _ if is_broken(phase) || mentions(phase, &["unavailable", "yellow"]) => Status::Degraded,
        _ if is_busy(phase) || (is_negated(phase) && mentions(phase, WELL)) => Status::Progressing,
        _ if is_among(phase, &["unknown", "inactive", "disabled"]) => Status::Unknown,
        _ => return None,
    })
}

//! Reasons not to say `healthy`, from fields that are no proof of health themselves.

use crate::{fields, rank, words};
use kubehale_sdk::{Json, Object, Status, Verdict};

/// How many levels below `status` are searched for the state of a part.
const DEPTH: usize = 3;

const OTHER_GENERATIONS: [&str; 4] =
    ["lastObservedGeneration", "observed_generation", "reconciledGeneration", "lastReconciledGeneration"];

const COUNTERS: [(&str, &str); 7] = [
    ("updatedReplicas", "updated"),
    ("updatedNumberScheduled", "updated"),
    ("readyReplicas", "ready"),
    ("readyInstances", "ready"),
    ("numberReady", "ready"),
    ("availableReplicas", "available"),
    ("replicas", "exist"),
];

/// Booleans that are bad news when false.
const OUTCOMES: [&str; 7] = ["healthy", "valid", "applied", "success", "successful", "pass", "passed"];

/// The first doubt. The weaker ones only deny health, and say nothing of an object that does not look well.
pub fn read(object: &Object, looks_well: bool) -> Option<Verdict> {
    let status = object.json().get("status");
    let firm = pause_annotation(object).or_else(|| old_generation(object, status)).or_else(|| rollout(object, status));
    firm.or_else(|| looks_well.then(|| bad_outcome(status).or_else(|| troubled_part(status))).flatten())
}

/// A paused controller leaves its last status standing.
fn pause_annotation(object: &Object) -> Option<Verdict> {
    let (key, _) = object.at("metadata.annotations").entries().find(|(key, value)| {
        let name = key.rsplit('/').next().unwrap_or(key);
        matches!(value.as_str(), Some("true" | "")) && words::starts_with(name, &["pause", "paused"])
    })?;
    Some(Verdict::suspended().reason("Paused").message(["has the annotation ", key].concat()))
}

fn old_generation(object: &Object, status: Json<'_>) -> Option<Verdict> {
    let observed = OTHER_GENERATIONS.into_iter().find_map(|key| status.get(key).as_i64())?;
    object
        .generation()
        .filter(|generation| observed < *generation)
        .map(|generation| Verdict::stale(observed, generation))
}

fn rollout(object: &Object, status: Json<'_>) -> Option<Verdict> {
    let progressing = |reason, message| Verdict::progressing().reason(reason).message(message);
    let spec = object.json().get("spec");
    let wanted = [
        (status, "desiredReplicas"),
        (status, "desiredNumberScheduled"),
        (spec, "replicas"),
        (spec, "instances"),
        (status, "replicas"),
    ];
    let wanted = wanted.into_iter().find_map(|(parent, key)| parent.get(key).as_i64())?;
    let short = COUNTERS.into_iter().find_map(|(key, state)| {
        let count = status.get(key).as_i64().filter(|count| *count < wanted)?;
        Some(format!("{count} of {wanted} replicas {state}"))
    });
    // A counter of zero is left out, so only this one may tell that none is ready.
    let unavailable = status.get("unavailableReplicas").count();
    let total = status.get("replicas").count();
    match short {
        Some(message) => Some(progressing("ReplicasNotReady", message)),
        None if unavailable > 0 => {
            Some(progressing("ReplicasNotReady", format!("{unavailable} of {wanted} replicas unavailable")))
        }
        None if total > wanted => Some(progressing("ScalingDown", format!("{total} replicas exist, {wanted} wanted"))),
        None => None,
    }
}

fn bad_outcome(status: Json<'_>) -> Option<Verdict> {
    let denied = OUTCOMES.into_iter().find(|key| status.get(key).as_bool() == Some(false));
    let message = denied.map(|key| ["status.", key, " is false"].concat()).or_else(|| {
        let first = ["errors", "validationErrors"].into_iter().find_map(|key| status.get(key).items().next())?;
        Some(first.get("message").as_str().map_or_else(|| first.to_string(), str::to_owned))
    })?;
    Some(Verdict::degraded().reason("Error").message(message))
}

/// A state that a part of the object is in, and the keys that lead to it, last first.
struct Part<'a> {
    status: Status,
    word: &'a str,
    keys: Vec<&'a str>,
}

fn troubled_part(status: Json<'_>) -> Option<Verdict> {
    let Part { status, word, mut keys } = worst_part(status, DEPTH)?;
    keys.reverse();
    let message = format!("status.{} is \"{word}\"", keys.join("."));
    Some(Verdict::new(status).reason(fields::reason(word, status)).message(message))
}

fn worst_part(parent: Json<'_>, depth: usize) -> Option<Part<'_>> {
    let members = parent.entries().filter(|_| depth > 0).filter_map(|(key, value)| {
        // Few members could be a state, and only their keys are worth taking apart.
        let mut part = match value.as_str() {
            Some(word) => Part { status: state_of(key, word).filter(|_| !is_aside(key))?, word, keys: Vec::new() },
            None if !value.raw().starts_with(['{', '[']) || is_aside(key) => return None,
            None => worst(value.items().chain([value]).filter_map(|inner| worst_part(inner, depth - 1)))?,
        };
        part.keys.push(key);
        Some(part)
    });
    worst(members)
}

fn worst<'a>(parts: impl Iterator<Item = Part<'a>>) -> Option<Part<'a>> {
    parts.max_by_key(|part| rank(part.status))
}

/// Members that tell of the past or of a wish, or that are read elsewhere.
fn is_aside(key: &str) -> bool {
    key == "conditions"
        || words::mentions(key, &["history", "previous", "timestamps", "transitions", "events", "desired", "spec"])
        || (words::starts_with(key, &["last"]) && !key.starts_with("lastOperation"))
}

/// A sentence is no state, and a part may be stopped or disabled in a healthy whole.
fn state_of(key: &str, word: &str) -> Option<Status> {
    let is_state = words::ends_with(key, &["phase", "state", "status", "health"]) && word.len() <= 40;
    is_state.then(|| words::meaning(word))?.filter(|status| matches!(status, Status::Progressing | Status::Degraded))
}

//! The rule for kinds that no other rule matches. It reads the conventions that operators share.
//!
//! `healthy` needs one clear sign of health and no sign of anything else.

mod conditions;
mod doubts;
mod fields;
mod words;

use kubehale_sdk::{Json, Object, Status, Verdict, reports_status};

const WAYS_OUT: &str = "bind a rule or builtin:always-healthy to the kind in kubehale.yaml, or pass --ignore";

#[kubehale_sdk::rule]
fn judge(object: &Object) -> Verdict {
    let status = object.json().get("status");
    if status.is_empty() || is_hollow(status) {
        return without_status();
    }
    let conditions = conditions::read(object);
    if let Some(decisive) = conditions.decisive {
        return decisive;
    }
    match worse(conditions.sign, fields::read(object)) {
        Some(verdict) if verdict.status != Status::Healthy => verdict,
        healthy => {
            let doubt = conditions.doubt.or_else(|| doubts::read(object, healthy.is_some()));
            doubt.or(healthy).unwrap_or_else(|| unreadable(object))
        }
    }
}

/// Whether a status has members but nothing in them, such as `conditions: []`.
fn is_hollow(status: Json<'_>) -> bool {
    status.entries().next().is_some() && status.entries().all(|(_, value)| value.is_empty())
}

fn without_status() -> Verdict {
    match reports_status() {
        Some(false) => Verdict::healthy()
            .reason("NoStatus")
            .message("its kind reports no status; to judge it by more, bind a rule in kubehale.yaml"),
        Some(true) => Verdict::progressing()
            .reason("NotReported")
            .message(["waiting for its controller to report a status; if it never does, ", WAYS_OUT].concat()),
        None => Verdict::unknown().reason("NoStatus").message(
            ["has no status, and only its CRD can say whether it should: include the CRD in the input, ", WAYS_OUT]
                .concat(),
        ),
    }
}

fn unreadable(object: &Object) -> Verdict {
    let what = match fields::first_word(object) {
        // Cut short, so that clipping the message never loses the advice.
        Some((field, word)) => format!("status.{field} \"{}\"", word.chars().take(80).collect::<String>()),
        None => "its status".to_owned(),
    };
    Verdict::unknown().reason("UnreadableStatus").message(format!("cannot tell health from {what}: {WAYS_OUT}"))
}

/// Of equals, the first.
fn worse(first: Option<Verdict>, second: Option<Verdict>) -> Option<Verdict> {
    match (first, second) {
        (Some(first), Some(second)) => Some(if rank(second.status) > rank(first.status) { second } else { first }),
        (first, second) => first.or(second),
    }
}

/// A pause or a deletion outranks a fault, which it usually explains.
fn rank(status: Status) -> u8 {
    match status {
        Status::Healthy => 0,
        Status::Unknown => 1,
        Status::Progressing => 2,
        Status::Degraded => 3,
        Status::Suspended => 4,
        Status::Terminating => 5,
        Status::Failed => 6,
    }
}

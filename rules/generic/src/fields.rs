//! Reading the plain fields of a status: a phase, a flag, an error, counts of replicas.

use crate::{WAYS_OUT, words, worse};
use kubehale_sdk::{Object, Status, Verdict};

/// Fields that hold one word for the whole object.
const WORD_FIELDS: [&str; 6] = ["phase", "state", "status", "health", "health.status", "healthStatus"];

const ERROR_FIELDS: [&str; 5] = ["error", "error.message", "errorMessage", "failureMessage", "failureReason"];

/// The worst that the fields say.
pub fn read(object: &Object) -> Option<Verdict> {
    let by_words = word_fields(object).map(|(field, word)| by_word(object, field, word));
    [error(object)].into_iter().chain(by_words).chain([ready_flag(object)]).fold(None, worse)
}

/// The first field that holds a word, and the word.
pub fn first_word(object: &Object) -> Option<(&'static str, &str)> {
    word_fields(object).next()
}

fn word_fields(object: &Object) -> impl Iterator<Item = (&'static str, &str)> {
    let status = object.json().get("status");
    WORD_FIELDS.into_iter().map(move |field| (field, status.at(field).text())).filter(|(_, word)| !word.is_empty())
}

fn by_word(object: &Object, field: &str, word: &str) -> Option<Verdict> {
    let is_server_up = || word.eq_ignore_ascii_case("running") && has_ready_replicas(object);
    let status = words::meaning(word).or_else(|| is_server_up().then_some(Status::Healthy))?;
    let mut message = format!("status.{field} is \"{word}\"");
    match (status, object.at("status.message").text()) {
        (Status::Unknown, _) => message.extend(["; to settle it, ", WAYS_OUT]),
        (_, "") => {}
        (_, detail) => message.extend([": ", detail]),
    }
    Some(Verdict::new(status).reason(reason(word, status)).message(message))
}

/// The word itself if it can serve as a reason, which is one CamelCase word.
pub fn reason(word: &str, status: Status) -> String {
    let is_camel_case =
        word.starts_with(|c: char| c.is_ascii_uppercase()) && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_camel_case { word.to_owned() } else { format!("{status:?}") }
}

fn error(object: &Object) -> Option<Verdict> {
    let status = object.json().get("status");
    let message = ERROR_FIELDS.into_iter().map(|field| status.at(field).text()).find(|text| !text.is_empty())?;
    Some(Verdict::degraded().reason("Error").message(message))
}

fn ready_flag(object: &Object) -> Option<Verdict> {
    let status = object.json().get("status");
    let (field, ready) = ["ready", "readyToUse"].into_iter().find_map(|key| Some((key, status.get(key).as_bool()?)))?;
    let verdict = if ready { Verdict::healthy().reason("Ready") } else { Verdict::progressing().reason("NotReady") };
    Some(verdict.message(format!("status.{field} is {ready}")))
}

/// Tasks have no replicas, so with them `Running` describes a server.
fn has_ready_replicas(object: &Object) -> bool {
    ["status.readyReplicas", "status.availableReplicas"].into_iter().any(|path| object.at(path).count() > 0)
}

//! Kubernetes conditions.

mod roll_up;

use crate::text::clip;
use crate::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::fmt::Display;

/// Leaves room for a few words more in the 1 KiB of an Event.
const MAX_MESSAGE_BYTES: usize = 960;
const MAX_REASON_BYTES: usize = 128;

/// A Kubernetes condition that sums up a [`Report`](crate::Report), for a host's own resource.
///
/// The conditions do not depend on each other: while old pods serve and new ones roll out, both
/// `Healthy` and `Progressing` are true.
///
/// ```
/// use kubehale::{Checker, Condition, Object};
///
/// let pod = Object::new(r#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Pending"}}"#)?;
/// let report = Checker::builder().build()?.evaluate_all(&[pod])?;
///
/// let mut conditions: Vec<serde_json::Value> = Vec::new();
/// for condition in [Condition::healthy(&report), Condition::progressing(&report)] {
///     condition.set_in(&mut conditions, 1)?;
/// }
/// assert_eq!(conditions[0]["status"], "False");
/// assert_eq!(conditions[1]["status"], "True");
/// # Ok::<(), kubehale::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Condition {
    name: String,
    status: Option<bool>,
    reason: String,
    message: String,
}

impl Condition {
    /// A condition of any type; a `status` of `None` is `Unknown`. The reason is cut down to one word
    /// that an API server accepts, and the message to one line of under 1 KiB.
    pub fn new(name: &str, status: Option<bool>, reason: &str, message: impl Display) -> Self {
        let word = reason.chars().filter(char::is_ascii_alphanumeric).skip_while(char::is_ascii_digit);
        let word: String = word.take(MAX_REASON_BYTES).collect();
        Self {
            name: name.into(),
            status,
            reason: if word.is_empty() { "Unspecified".into() } else { word },
            message: clip(&message.to_string(), MAX_MESSAGE_BYTES).replace(char::is_control, " "),
        }
    }

    /// Its `type`, such as `Healthy`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `None` for `Unknown`.
    pub fn status(&self) -> Option<bool> {
        self.status
    }

    /// One CamelCase word for programs.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// One line for people.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Puts it among an object's conditions, in place of the one of its type, and tells whether that
    /// changed anything. `lastTransitionTime` moves only with the status.
    ///
    /// `C` is whatever holds a condition: k8s-openapi's `Condition`, a `serde_json::Value`, or your own
    /// struct. `generation` is the `metadata.generation` of that object.
    ///
    /// # Errors
    /// If `C` cannot be read from the fields of a standard condition.
    pub fn set_in<C: Serialize + DeserializeOwned>(&self, conditions: &mut Vec<C>, generation: i64) -> Result<bool> {
        let unfit = |error| Error::input(format_args!("this type cannot hold a condition: {error}"));
        let held: Vec<Value> = conditions.iter().map(serde_json::to_value).collect::<Result<_, _>>().map_err(unfit)?;
        let at = held.iter().position(|condition| condition["type"] == *self.name);
        let status = self.status.map_or("Unknown", |is_true| if is_true { "True" } else { "False" });
        let unmoved = at.map(|at| &held[at]).filter(|old| old["status"] == status);
        let since = unmoved.and_then(|old| old["lastTransitionTime"].as_str()).map(String::from);
        let since = since.unwrap_or_else(|| format!("{:.0}", jiff::Timestamp::now()));

        let new = json!({"type": self.name, "status": status, "reason": self.reason, "message": self.message,
            "observedGeneration": generation, "lastTransitionTime": since});
        let new: C = serde_json::from_value(new).map_err(unfit)?;
        match at {
            Some(at) if serde_json::to_value(&new).map_err(unfit)? == held[at] => return Ok(false),
            Some(at) => conditions[at] = new,
            None => conditions.push(new),
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_transition_time_moves_only_with_the_status() {
        const LONG_AGO: &str = "2020-01-01T00:00:00Z";
        let other = json!({"type": "Other", "status": "True"});
        let mut held =
            vec![other.clone(), json!({"type": "Healthy", "status": "True", "lastTransitionTime": LONG_AGO})];
        let set = |held: &mut Vec<Value>, status, generation| {
            Condition::new("Healthy", status, "Why", "because").set_in(held, generation).unwrap()
        };
        assert_eq!([1, 1, 2].map(|generation| set(&mut held, Some(true), generation)), [true, false, true]);
        assert_eq!(held[1]["lastTransitionTime"], LONG_AGO);

        assert!(set(&mut held, None, 2));
        let since = held[1]["lastTransitionTime"].as_str().unwrap();
        assert!(since > LONG_AGO && since.len() == LONG_AGO.len(), "{since}");
        assert_eq!((held.len(), &held[0], &held[1]["status"]), (2, &other, &json!("Unknown")));
    }

    #[test]
    fn any_text_gives_a_condition_that_an_api_server_accepts() {
        let condition = Condition::new("Healthy", None, "503 Back-off é", format!("a\n\x1b[2J{}", "é".repeat(9000)));
        assert_eq!(condition.reason(), "Backoff");
        assert!(condition.message().starts_with("a  [2Jé") && condition.message().len() < 1000);
        assert_eq!(Condition::new("Healthy", None, "", "").reason(), "Unspecified");
    }
}

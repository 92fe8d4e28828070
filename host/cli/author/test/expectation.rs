//! What a case expects, and how an answer differs from it.

use anyhow::{Result, ensure};
use kubehale::{Outcome, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What `error` calls a rule's refusal of its params, which is no outcome but ends a real run.
const PARAMS_REFUSED: &str = "params-refused";

/// What is left out is not compared, except that a rule must not break unless `error` says so.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Expectation {
    status: Option<String>,
    reason: Option<String>,
    message: Option<String>,
    serving: Option<bool>,
    tolerable: Option<bool>,
    finished: Option<bool>,
    recheck_after: Option<u64>,
    /// Each as `Kind/name: message`.
    causes: Option<Vec<String>>,
    error: Option<String>,
    #[serde(skip_serializing)]
    message_contains: Option<String>,
    #[serde(skip_serializing)]
    log_contains: Option<String>,
}

impl Expectation {
    pub fn check(&self) -> Result<()> {
        ensure!(self.status.is_some() || self.error.is_some(), "`expect` needs a `status` or an `error`");
        if let Some(word) = &self.status {
            let status: Status = word.parse()?;
            ensure!(word == status.as_str(), "write the status {word:?} as {status}");
        }
        Ok(())
    }

    /// One line for each way in which the answer is not as expected.
    pub fn differences(&self, answer: &Answer) -> Vec<String> {
        let Answer { fields, logs } = answer;
        if self.error.is_none() && !fields["error"].is_null() {
            return vec![format!("the rule broke: {}: {}", text(&fields["error"]), text(&fields["message"]))];
        }
        let expected = json!(self);
        let compared = FIELDS.into_iter().filter(|key| !expected[key].is_null() && expected[key] != fields[key]);
        let mut lines: Vec<String> =
            compared.map(|key| format!("{key}: expected {}, got {}", expected[key], fields[key])).collect();
        if let Some(part) = self.message_contains.as_ref().filter(|part| !text(&fields["message"]).contains(*part)) {
            lines.push(format!("message: expected {} in {}", json!(part), fields["message"]));
        }
        if let Some(part) = self.log_contains.as_ref().filter(|part| !logs.iter().any(|line| line.contains(*part))) {
            lines.push(format!("log: expected a line with {}", json!(part)));
        }
        lines
    }
}

const FIELDS: [&str; 9] =
    ["error", "status", "reason", "message", "serving", "tolerable", "finished", "recheckAfter", "causes"];

/// What a rule said, under the keys of an [`Expectation`].
pub struct Answer {
    fields: Value,
    pub logs: Vec<String>,
}

impl Answer {
    pub fn of(outcome: &Outcome) -> Self {
        let causes = outcome.causes().iter();
        let fields = json!({
            "error": outcome.error().map(|error| error.kind()),
            "status": outcome.status(),
            "reason": outcome.reason(),
            "message": outcome.message(),
            "serving": outcome.is_serving(),
            "tolerable": outcome.is_tolerable(),
            "finished": outcome.is_finished(),
            "recheckAfter": outcome.recheck_after().map(|after| after.as_secs()),
            "causes": causes.map(|c| format!("{}/{}: {}", c.kind(), c.name(), c.message())).collect::<Vec<_>>(),
        });
        Self { fields, logs: outcome.logs().to_vec() }
    }

    pub fn refusal(message: String) -> Self {
        Self { fields: json!({"error": PARAMS_REFUSED, "message": message}), logs: Vec::new() }
    }

    /// A message that quotes the conditions, as an expression's does, shows their order harmlessly.
    pub fn without_quoted_conditions(mut self) -> Self {
        if ["conditions[", "conditions = ["].iter().any(|quote| text(&self.fields["message"]).contains(quote)) {
            self.fields["message"] = Value::Null;
        }
        self
    }

    /// The first thing that `other` says differently, as `status "healthy" becomes "failed"`.
    pub fn change_to(&self, other: &Self) -> Option<String> {
        let mut keys = FIELDS.into_iter().skip(1);
        let key = keys.find(|key| self.fields[key] != other.fields[key])?;
        Some(format!("{key} {} becomes {}", self.fields[key], other.fields[key]))
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

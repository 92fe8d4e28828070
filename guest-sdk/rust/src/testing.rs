//! Runs a rule natively, for `cargo test`.
//!
//! There is no sandbox here: no fuel, and the manifest's `reads` and `lookups` are not applied.

pub(crate) mod native;

use crate::{Object, Rule, Verdict};
use std::fmt::Display;

/// An object from JSON text or a `serde_json::Value`, for testing a helper function.
///
/// # Panics
/// If the text is not JSON.
pub fn object(json: impl Display) -> Object {
    Object::new(valid(json))
}

fn valid(json: impl Display) -> String {
    let text = json.to_string();
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&text) {
        panic!("the test's object is not JSON: {error}");
    }
    text
}

/// An object and all that the host would tell a rule about it.
///
/// Objects and params are JSON text or `serde_json::Value`s. Unless set otherwise there are no
/// params, the clock stands at 2026-01-01T00:00:00Z, no other kind can be seen, and the host
/// cannot tell whether the kind reports a status.
#[derive(Debug, Clone)]
#[must_use]
pub struct Case {
    object: String,
    params: String,
    now: i64,
    reports_status: Option<bool>,
    related: Vec<String>,
    visible: Vec<(String, String)>,
}

impl Case {
    /// A case that judges this object.
    pub fn new(object: impl Display) -> Self {
        Self {
            object: valid(object),
            params: "{}".into(),
            now: 1_767_225_600,
            reports_status: None,
            related: Vec::new(),
            visible: Vec::new(),
        }
    }

    /// Sets the params.
    pub fn params(self, params: impl Display) -> Self {
        Self { params: valid(params), ..self }
    }

    /// Sets the clock to an RFC 3339 time.
    pub fn now(self, time: &str) -> Self {
        let now = crate::time::parse(time).unwrap_or_else(|| panic!("{time:?} is not an RFC 3339 time"));
        Self { now, ..self }
    }

    /// Says whether the object's kind reports a status.
    pub fn reports_status(self, reports: bool) -> Self {
        Self { reports_status: Some(reports), ..self }
    }

    /// Adds an object that lookups can find, which makes its kind visible.
    pub fn related(mut self, related: impl Display) -> Self {
        let related = object(related);
        self.related.push(related.json().raw().to_owned());
        self.sees(related.api_version(), related.kind())
    }

    /// Makes a kind visible to lookups, even with no object of it.
    pub fn sees(mut self, api_version: &str, kind: &str) -> Self {
        self.visible.push((api_version.into(), kind.into()));
        self
    }

    /// Runs the rule, its checks included.
    ///
    /// # Panics
    /// If the rule refuses its params or returns an error.
    pub fn judge(&self, rule: Rule) -> Verdict {
        self.try_judge(rule).unwrap_or_else(|error| panic!("the rule broke: {error}"))
    }

    /// Runs the rule, and gives its error if it refuses its params or breaks.
    pub fn try_judge(&self, rule: Rule) -> Result<Verdict, String> {
        native::answer_from(self.clone());
        (rule.check_params)()?;
        (rule.evaluate)(self.object.clone())
    }
}

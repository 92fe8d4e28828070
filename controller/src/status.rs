//! The status of a check.

use crate::check::{HELM_RELEASE, TARGETS};
use kubehale::{Condition, Error, ErrorKind, Outcome, Report, Status};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::fmt::Display;

/// The CRDs allow no more.
const MAX_WORST: usize = 10;

pub const CONDITIONS: [&str; 5] = ["Ready", "Healthy", "Progressing", "Installed", "Stalled"];

/// What one generation of a check has come to.
pub struct Verdict {
    pub generation: i64,
    /// As in [`CONDITIONS`].
    conditions: [Condition; 5],
    pub report: Report,
}

impl Verdict {
    pub fn new(generation: i64, judged: kubehale::Result<Report>) -> Self {
        match judged {
            Ok(report) => {
                let all = [
                    Condition::ready,
                    Condition::healthy,
                    Condition::progressing,
                    Condition::installed,
                    Condition::stalled,
                ];
                Self { generation, conditions: all.map(|roll_up| roll_up(&report)), report }
            }
            Err(error) if error.kind() == ErrorKind::Input => Self::invalid(generation, error),
            Err(error) if error.kind() == ErrorKind::Cluster => {
                Self::unjudged(generation, "CannotRead", with_way_out(&error), false)
            }
            Err(error) => Self::unjudged(generation, "RuleNotLoaded", error, false),
        }
    }

    pub fn invalid(generation: i64, problem: impl Display) -> Self {
        Self::unjudged(generation, "InvalidTarget", problem, true)
    }

    fn unjudged(generation: i64, reason: &str, problem: impl Display, is_for_good: bool) -> Self {
        let conditions = CONDITIONS.map(|name| {
            let status = match name {
                "Stalled" => Some(is_for_good),
                "Ready" if is_for_good => Some(false),
                _ => None,
            };
            Condition::new(name, status, reason, &problem)
        });
        Self { generation, conditions, report: Report::default() }
    }

    pub fn is_ready(&self) -> bool {
        self.conditions[0].status() == Some(true)
    }

    pub fn is_stalled(&self) -> bool {
        self.conditions[4].status() == Some(true)
    }

    /// The merge patch that brings a stored status up to date; `None` if it is.
    pub fn patch_for(&self, stored: &Value) -> Option<Value> {
        let mut conditions = stored["conditions"].as_array().cloned().unwrap_or_default();
        for condition in &self.conditions {
            condition.set_in(&mut conditions, self.generation).expect("a Value holds any condition");
        }
        let outcomes = self.report.outcomes();
        let mut worst: Vec<&Outcome> = outcomes.iter().filter(|it| it.status() != Status::Healthy).collect();
        worst.sort_by_key(|it| (it.passes(), Reverse(it.status())));
        let warnings =
            self.report.warnings().iter().take(MAX_WORST).map(|warning| bounded("", warning).message().to_owned());
        let mut status = json!({
            "observedGeneration": self.generation,
            "conditions": conditions,
            "total": outcomes.len(),
            "passing": outcomes.iter().filter(|it| it.passes()).count(),
            "counts": self.report.counts(),
            "worst": worst.into_iter().take(MAX_WORST).map(entry).collect::<Vec<_>>(),
            "warnings": warnings.collect::<Vec<String>>(),
        });
        if status.as_object()?.iter().all(|(key, value)| stored[key] == *value) {
            return None;
        }
        // A merge patch keeps the keys that it does not name.
        for (key, _) in stored["counts"].as_object().into_iter().flatten() {
            status["counts"].as_object_mut()?.entry(key.clone()).or_insert(Value::Null);
        }
        Some(status)
    }

    /// The conditions whose status is another than in a stored one. A new reason to be unhealthy counts
    /// too, since a crash loop mostly begins while the first pods are still starting.
    pub fn transitions<'a>(&'a self, stored: &'a Value) -> impl Iterator<Item = &'a Condition> {
        self.conditions.iter().filter(move |it| {
            let is_unhealthy = (it.name(), it.status()) == ("Healthy", Some(false));
            it.status() != condition(stored, it.name())
                || (is_unhealthy && find(stored, it.name()).is_some_and(|old| old["reason"] != it.reason()))
        })
    }
}

/// Of the cluster's errors, only a lacking right is put down to a target.
fn with_way_out(error: &Error) -> String {
    let message = error.to_string();
    match () {
        () if message.starts_with(TARGETS) => message + " by the chart's rbac.extraRead",
        () if message.starts_with(HELM_RELEASE) => {
            message + " by the chart's rbac.helmReleases, or rbac.extraRead for a kind that this does not cover"
        }
        () => message,
    }
}

fn find<'a>(stored: &'a Value, name: &str) -> Option<&'a Value> {
    stored["conditions"].as_array()?.iter().find(|condition| condition["type"] == name)
}

/// The status of a stored condition; `None` if it is unknown or absent.
pub fn condition(stored: &Value, name: &str) -> Option<bool> {
    find(stored, name)?["status"].as_str().filter(|status| *status != "Unknown").map(|status| status == "True")
}

/// A rule's text, within the bounds of a condition's.
fn bounded(reason: &str, message: &str) -> Condition {
    Condition::new("", None, reason, message)
}

fn entry(outcome: &Outcome) -> Value {
    let (id, text) = (outcome.id(), bounded(outcome.reason(), outcome.message()));
    let mut entry = json!({"apiVersion": id.api_version(), "kind": id.kind(), "name": id.name(),
        "status": outcome.status(), "passes": outcome.passes(), "reason": text.reason(), "message": text.message()});
    if !id.namespace().is_empty() {
        entry["namespace"] = id.namespace().into();
    }
    if let Some(cause) = outcome.causes().first() {
        entry["cause"] =
            bounded("", &format!("{} {}: {}", cause.kind(), cause.name(), cause.message())).message().into();
    }
    entry
}

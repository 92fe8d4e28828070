//! What came of judging one object.

use crate::sandbox::{Run, Verdict};
use crate::{Digest, Event, ObjectRef, RuleError, Status};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use std::sync::Arc;
use std::time::Duration;

/// One object's verdict, and whether it passes. Serializes as a result of `-o json`.
///
/// Its texts come from objects and rules; escape them before they reach a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub(crate) id: ObjectRef,
    pub(crate) status: Status,
    pub(crate) reason: String,
    pub(crate) message: String,
    pub(crate) passes: bool,
    pub(crate) ignored: bool,
    pub(crate) serving: bool,
    pub(crate) tolerable: bool,
    pub(crate) finished: bool,
    pub(crate) recheck_after: Option<u32>,
    pub(crate) causes: Vec<Cause>,
    pub(crate) event: Option<Box<Event>>,
    pub(crate) rule: Option<Arc<RuleInfo>>,
    pub(crate) fuel: u64,
    pub(crate) fuel_limit: u64,
    pub(crate) error: Option<Box<RuleError>>,
    pub(crate) logs: Vec<String>,
}

impl Outcome {
    /// An outcome that the host gives by itself. It does not pass until a policy says so.
    pub(crate) fn new(id: ObjectRef, status: Status, reason: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            id,
            status,
            reason: reason.into(),
            message: message.into(),
            passes: false,
            ignored: false,
            serving: false,
            tolerable: false,
            finished: false,
            recheck_after: None,
            causes: Vec::new(),
            event: None,
            rule: None,
            fuel: 0,
            fuel_limit: 0,
            error: None,
            logs: Vec::new(),
        }
    }

    pub(crate) fn of_run(id: ObjectRef, run: Run) -> Self {
        let outcome = match run.verdict {
            Ok(verdict) => Self::of_verdict(id, verdict),
            Err(error) => Self::broken(id, error),
        };
        Self { fuel: run.fuel, fuel_limit: run.fuel_limit, logs: run.logs, ..outcome }
    }

    pub(crate) fn broken(id: ObjectRef, error: RuleError) -> Self {
        let outcome = Self::new(id, Status::Unknown, error.kind().reason(), error.message());
        Self { error: Some(Box::new(error)), ..outcome }
    }

    fn of_verdict(id: ObjectRef, verdict: Verdict) -> Self {
        let status = Status::from(verdict.status);
        let causes = verdict.causes.into_iter();
        Self {
            serving: verdict.serving || status == Status::Healthy,
            tolerable: verdict.tolerable,
            finished: verdict.finished,
            recheck_after: verdict.recheck_after,
            causes: causes
                .map(|c| Cause { api_version: c.api_version, kind: c.kind, name: c.name, message: c.message })
                .collect(),
            ..Self::new(id, status, verdict.reason, verdict.message)
        }
    }

    /// The object that was judged.
    pub fn id(&self) -> &ObjectRef {
        &self.id
    }

    /// How the object is doing.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether the object lets a deploy go on.
    pub fn passes(&self) -> bool {
        self.passes
    }

    /// Whether it passes whatever its status, by an annotation or an [`Ignore`](crate::Ignore).
    pub fn is_ignored(&self) -> bool {
        self.ignored
    }

    /// Whether it is healthy, or serves its users all the same, as in mid-rollout.
    pub fn is_serving(&self) -> bool {
        self.serving
    }

    /// Whether its rule says that it should not hold up a deploy although it is not healthy.
    pub fn is_tolerable(&self) -> bool {
        self.tolerable
    }

    /// Whether it has run to its end, so that the verdict stands even if it is then deleted.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// One CamelCase word for programs.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// One sentence for people.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// When the verdict may change with no change to any object.
    pub fn recheck_after(&self) -> Option<Duration> {
        self.recheck_after.map(|seconds| Duration::from_secs(seconds.into()))
    }

    /// Other objects that explain the verdict.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// The latest Warning event about the object or its causes, if it does not pass at the end of
    /// a check or a wait.
    pub fn event(&self) -> Option<&Event> {
        self.event.as_deref()
    }

    /// Whether a person would read the same in both. Fuel and the like may differ.
    pub(crate) fn says_the_same_as(&self, other: &Self) -> bool {
        let flags = |it: &Self| (it.status, it.passes, it.serving, it.ignored, it.tolerable);
        flags(self) == flags(other)
            && (&self.id, &self.reason, &self.message, &self.causes)
                == (&other.id, &other.reason, &other.message, &other.causes)
    }

    /// The rule that is bound to the object; `None` if there was no object to judge.
    pub fn rule(&self) -> Option<&RuleInfo> {
        self.rule.as_deref()
    }

    /// The fuel that the rule used.
    pub fn fuel(&self) -> u64 {
        self.fuel
    }

    /// The fuel that the rule could have used on this input.
    pub fn fuel_limit(&self) -> u64 {
        self.fuel_limit
    }

    /// How the rule broke, if it did. The status is then `unknown`.
    pub fn error(&self) -> Option<&RuleError> {
        self.error.as_deref()
    }

    /// What the rule logged, if [`keep_logs`](crate::CheckerBuilder::keep_logs) was set.
    pub fn logs(&self) -> &[String] {
        &self.logs
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("apiVersion", self.id.api_version())?;
        map.serialize_entry("kind", self.id.kind())?;
        if !self.id.namespace().is_empty() {
            map.serialize_entry("namespace", self.id.namespace())?;
        }
        map.serialize_entry("name", self.id.name())?;
        map.serialize_entry("status", &self.status)?;
        map.serialize_entry("passes", &self.passes)?;
        map.serialize_entry("serving", &self.serving)?;
        map.serialize_entry("tolerable", &self.tolerable)?;
        map.serialize_entry("finished", &self.finished)?;
        map.serialize_entry("ignored", &self.ignored)?;
        map.serialize_entry("reason", &self.reason)?;
        map.serialize_entry("message", &self.message)?;
        map.serialize_entry("causes", &self.causes)?;
        self.event.iter().try_for_each(|event| map.serialize_entry("event", event))?;
        self.recheck_after.iter().try_for_each(|seconds| map.serialize_entry("recheckAfter", seconds))?;
        self.rule().into_iter().try_for_each(|rule| map.serialize_entry("rule", rule))?;
        map.serialize_entry("fuel", &self.fuel)?;
        self.error.iter().try_for_each(|error| map.serialize_entry("error", error))?;
        if !self.logs.is_empty() {
            map.serialize_entry("logs", &self.logs)?;
        }
        map.end()
    }
}

/// Another object that explains a verdict, such as a Deployment's crashing Pod.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    api_version: String,
    kind: String,
    name: String,
    message: String,
}

impl Cause {
    /// The other object's `apiVersion`.
    pub fn api_version(&self) -> &str {
        &self.api_version
    }

    /// The other object's kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The other object's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What is the matter with it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Which rule judged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RuleInfo {
    pub(crate) name: String,
    pub(crate) digest: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skipped: Option<String>,
}

impl RuleInfo {
    /// The name in the rule's manifest, else where it came from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The SHA-256 of the rule's component.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// Why the rule that the kind's CustomResourceDefinition names, or may name, did not judge in
    /// its place: its source is not trusted, or the definition could not be read.
    pub fn skipped(&self) -> Option<&str> {
        self.skipped.as_deref()
    }
}

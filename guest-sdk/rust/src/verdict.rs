//! What a rule answers.

use crate::{Condition, Object};

/// How an object is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Status {
    /// Doing what its spec asks, or finished successfully.
    Healthy,
    /// On its way; waiting is the right thing to do.
    Progressing,
    /// Paused until a person acts. A pause that ends by itself is `Progressing`.
    Suspended,
    /// Not working, but may recover by itself.
    Degraded,
    /// Will not recover without a change. The only status that ends a wait early.
    Failed,
    /// Being deleted.
    Terminating,
    /// The object does not say.
    Unknown,
}

/// Another object that explains a verdict, such as a Deployment's crashing Pod.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The other object's `apiVersion`.
    pub api_version: String,
    /// The other object's kind.
    pub kind: String,
    /// The other object's name.
    pub name: String,
    /// What is the matter with it.
    pub message: String,
}

impl Cause {
    /// A cause that is known by name only.
    pub fn new(api_version: &str, kind: &str, name: &str, message: impl Into<String>) -> Self {
        Self { api_version: api_version.into(), kind: kind.into(), name: name.into(), message: message.into() }
    }

    /// A cause that was looked up.
    pub fn of<Spec, Status>(object: &Object<Spec, Status>, message: impl Into<String>) -> Self {
        Self::new(object.api_version(), object.kind(), object.name(), message)
    }
}

fn clip(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes - '…'.len_utf8()));
        text.push('…');
    }
}

/// A status with its explanation. Start from a status, and add to it:
///
/// ```
/// # use kubehale_sdk::Verdict;
/// Verdict::progressing().reason("RollingOut").message("2 of 3 pods updated").serving(true);
/// ```
///
/// A message of more than 4 KiB is cut short on its way to the host, as are causes past the 32nd.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Verdict {
    /// How the object is doing.
    pub status: Status,
    /// One CamelCase word for programs.
    pub reason: String,
    /// One sentence for people.
    pub message: String,
    /// Serves its users although not healthy.
    pub serving: bool,
    /// Should not hold up a deploy although not healthy.
    pub tolerable: bool,
    /// Has run to its end, so the verdict stands even if the object is then deleted.
    pub finished: bool,
    /// Seconds after which the verdict may change with no change to any object.
    pub recheck_after: Option<u32>,
    /// Other objects that explain the verdict.
    pub causes: Vec<Cause>,
    /// Rests on a stale condition, so later words about that condition no longer apply.
    stale: bool,
}

impl Verdict {
    /// A verdict with this status and nothing else.
    pub fn new(status: Status) -> Self {
        Self {
            status,
            reason: String::new(),
            message: String::new(),
            serving: false,
            tolerable: false,
            finished: false,
            recheck_after: None,
            causes: Vec::new(),
            stale: false,
        }
    }

    /// Doing what its spec asks, or finished successfully.
    pub fn healthy() -> Self {
        Self::new(Status::Healthy)
    }

    /// On its way; waiting is the right thing to do.
    pub fn progressing() -> Self {
        Self::new(Status::Progressing)
    }

    /// Paused until a person acts.
    pub fn suspended() -> Self {
        Self::new(Status::Suspended)
    }

    /// Not working, but may recover by itself.
    pub fn degraded() -> Self {
        Self::new(Status::Degraded)
    }

    /// Will not recover without a change. Ends a wait, so say it only when no retry can help.
    pub fn failed() -> Self {
        Self::new(Status::Failed)
    }

    /// Being deleted.
    pub fn terminating() -> Self {
        Self::new(Status::Terminating)
    }

    /// The object does not say.
    pub fn unknown() -> Self {
        Self::new(Status::Unknown)
    }

    /// `progressing`, because what the object reports was written for an older generation.
    pub fn stale(observed: i64, generation: i64) -> Self {
        Self::progressing()
            .reason("GenerationNotObserved")
            .message(format!("waiting for the controller to see generation {generation}; the status is for {observed}"))
    }

    /// Takes the reason and the message from a condition.
    ///
    /// If the condition is stale, the verdict becomes `progressing` and says so; a later
    /// `reason`, `message`, `tolerable` or `finished` then changes nothing.
    pub fn because(self, condition: Condition<'_>) -> Self {
        if let Some((observed, generation)) = condition.lag() {
            return Self { stale: true, serving: self.serving, ..Self::stale(observed, generation) };
        }
        let Condition { kind, status, reason, message, .. } = condition;
        let reason = match (reason, status) {
            ("", "True") => kind.to_owned(),
            ("", _) => ["Not", kind].concat(),
            _ => reason.to_owned(),
        };
        match message {
            "" if status != "True" => {
                self.reason(reason).message([kind, " is ", if status.is_empty() { "not set" } else { status }].concat())
            }
            _ => self.reason(reason).message(message),
        }
    }

    fn unless_stale(mut self, change: impl FnOnce(&mut Self)) -> Self {
        if !self.stale {
            change(&mut self);
        }
        self
    }

    /// Sets the reason: one CamelCase word, as in a Kubernetes condition.
    pub fn reason(self, reason: impl Into<String>) -> Self {
        self.unless_stale(|verdict| verdict.reason = reason.into())
    }

    /// Sets the message: counts, names and the cause.
    pub fn message(self, message: impl Into<String>) -> Self {
        self.unless_stale(|verdict| verdict.message = message.into())
    }

    /// Says whether the object serves its users although it is not healthy.
    pub fn serving(self, serving: bool) -> Self {
        Self { serving, ..self }
    }

    /// Lets the object pass although it is not healthy, as a CronJob that is parked on purpose.
    pub fn tolerable(self) -> Self {
        self.unless_stale(|verdict| verdict.tolerable = true)
    }

    /// Says that the object has run to its end.
    pub fn finished(self) -> Self {
        self.unless_stale(|verdict| verdict.finished = true)
    }

    /// Asks to be judged again after this many seconds, even if nothing changes.
    pub fn recheck_after(self, seconds: u32) -> Self {
        Self { recheck_after: Some(seconds), ..self }
    }

    /// Adds another object that explains the verdict.
    pub fn cause(mut self, cause: Cause) -> Self {
        self.causes.push(cause);
        self
    }

    /// Objects hold text of any length, and the host refuses more than 32 causes or 64 KiB.
    pub(crate) fn clipped(mut self) -> Self {
        clip(&mut self.reason, 256);
        clip(&mut self.message, 4096);
        self.causes.truncate(32);
        for Cause { api_version, kind, name, message } in &mut self.causes {
            [api_version, kind, name].into_iter().for_each(|text| clip(text, 256));
            clip(message, 1024);
        }
        self
    }
}

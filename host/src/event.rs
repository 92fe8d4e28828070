//! A Kubernetes event that explains a verdict.

use serde::Serialize;

/// A Warning event about an object or one of its causes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Event {
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) reason: String,
    pub(crate) message: String,
}

impl Event {
    /// The kind of the object that it is about.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The name of the object that it is about.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One CamelCase word, such as `FailedMount`.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What the reporting component wrote.
    pub fn message(&self) -> &str {
        &self.message
    }
}

//! The ways in which a rule can break.

use serde::{Serialize, Serializer};
use std::fmt;

/// A longer message is cut and not refused, since the error is what the user needs to see.
pub(crate) const MAX_MESSAGE_BYTES: usize = 4 << 10;

/// How a rule broke.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleErrorKind {
    /// It ran for longer than its fuel allows.
    FuelExhausted,
    /// It needed more memory than it may have.
    MemoryLimit,
    /// It overflowed its stack, or crashed in another way.
    Trap,
    /// It returned an error, panicked, or called `fail`.
    RuleError,
    /// Its verdict or its log is too large.
    OutputLimit,
    /// It made too many lookups, or they returned too much.
    LookupLimit,
    /// It looked up a kind that its manifest does not declare.
    LookupDenied,
}

impl RuleErrorKind {
    /// The word that stands in reports, such as `fuel-exhausted`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::FuelExhausted => "fuel-exhausted",
            Self::MemoryLimit => "memory-limit",
            Self::Trap => "trap",
            Self::RuleError => "rule-error",
            Self::OutputLimit => "output-limit",
            Self::LookupLimit => "lookup-limit",
            Self::LookupDenied => "lookup-denied",
        }
    }

    /// The same word as a verdict's reason, such as `FuelExhausted`.
    pub(crate) fn reason(self) -> String {
        self.as_str().split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
    }
}

impl Serialize for RuleErrorKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A rule broke on one object. That object is `unknown` and does not pass; the others are judged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RuleError {
    kind: RuleErrorKind,
    message: String,
}

impl RuleError {
    pub(crate) fn new(kind: RuleErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    /// An error in the rule's own words.
    pub(crate) fn reported(message: &str) -> Self {
        Self::new(RuleErrorKind::RuleError, crate::text::clip(message, MAX_MESSAGE_BYTES).into_owned())
    }

    /// How the rule broke.
    pub fn kind(&self) -> RuleErrorKind {
        self.kind
    }

    /// What happened, and what to do about it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind.as_str(), self.message)
    }
}

impl std::error::Error for RuleError {}

//! The statuses, and their order.

use crate::Error;
use serde::{Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

/// How an object is doing. A worse status is greater, so a set's status is its maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Doing what its spec asks, or finished successfully.
    Healthy,
    /// Paused until a person acts.
    Suspended,
    /// On its way; waiting is the right thing to do.
    Progressing,
    /// Being deleted.
    Terminating,
    /// The object does not say, or its rule broke.
    Unknown,
    /// Was named and does not exist.
    Missing,
    /// Not working, but may recover by itself.
    Degraded,
    /// Will not recover without a change.
    Failed,
}

impl Status {
    /// Every status, from best to worst.
    pub const ALL: &'static [Self] = &[
        Self::Healthy,
        Self::Suspended,
        Self::Progressing,
        Self::Terminating,
        Self::Unknown,
        Self::Missing,
        Self::Degraded,
        Self::Failed,
    ];

    /// The lower-case word that stands in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Healthy => "healthy",
            Self::Suspended => "suspended",
            Self::Progressing => "progressing",
            Self::Terminating => "terminating",
            Self::Unknown => "unknown",
            Self::Missing => "missing",
            Self::Degraded => "degraded",
            Self::Failed => "failed",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Status {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|status| status.as_str().eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
            let words: Vec<&str> = Self::ALL.iter().map(|status| status.as_str()).collect();
            Error::config(format_args!("{word:?} is not a status; use one of {}", words.join(", ")))
        })
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

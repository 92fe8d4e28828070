//! Why kubehale could not run. A rule that breaks is not this, but a [`RuleError`](crate::RuleError).

use std::fmt;
use std::sync::Arc;

/// What kind of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Objects or targets could not be read.
    Input,
    /// The configuration is wrong or ambiguous.
    Config,
    /// A rule could not be fetched, verified or loaded.
    Rule,
    /// The cluster could not be reached, or refused a request.
    Cluster,
}

/// An error whose message names the place and the way out.
///
/// The message may quote an object or a rule, so escape it before it reaches a terminal.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: Arc<str>,
}

/// The result of anything that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().into() }
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn config(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Config, message)
    }

    pub(crate) fn rule(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Rule, message)
    }

    /// The same error, with the place where it arose in front.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

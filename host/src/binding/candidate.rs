//! What `which` and `rules` tell of a binding.

use super::{Bound, Level, Loader};
use crate::{KindMatch, Result};
use serde::Serialize;

/// A rule with one of the patterns that it is bound to.
#[derive(Debug, Clone, Serialize)]
pub struct Candidate {
    rule: String,
    level: Level,
    #[serde(rename = "match")]
    pattern: KindMatch,
    module: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skipped: Option<String>,
}

impl Candidate {
    /// The rule's name.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// Where the binding comes from.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The kinds that it is bound to.
    pub fn pattern(&self) -> &KindMatch {
        &self.pattern
    }

    /// The path or reference of its component.
    pub fn module(&self) -> &str {
        &self.module
    }

    /// The file and line of the binding, if it was written in one.
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }

    /// Why the rule of the kind's CustomResourceDefinition does not judge in its place.
    pub fn skipped(&self) -> Option<&str> {
        self.skipped.as_deref()
    }

    pub(crate) fn new(bound: &Bound, pattern: &KindMatch, loader: &Loader) -> Result<Self> {
        Ok(Self {
            rule: bound.rule(loader)?.name().into(),
            level: bound.level,
            pattern: pattern.clone(),
            module: bound.binding.source.to_string(),
            origin: bound.binding.origin.clone(),
            skipped: None,
        })
    }
}

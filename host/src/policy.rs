//! Which results pass.

use crate::kind::Kind;
use crate::{Error, Outcome, Result, Status};
use std::str::FromStr;

/// Objects that pass whatever their status. Parsed from `TYPE` or `TYPE/NAME`, where `TYPE` is
/// written as for kubectl: `Ingress`, `ing`, `certificates.cert-manager.io`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ignore {
    kind: String,
    name: Option<String>,
}

impl FromStr for Ignore {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split('/').collect::<Vec<_>>()[..] {
            [kind] if !kind.is_empty() => Ok(Self { kind: kind.into(), name: None }),
            [kind, name] if !kind.is_empty() && !name.is_empty() => {
                Ok(Self { kind: kind.into(), name: Some(name.into()) })
            }
            _ => {
                Err(Error::config(format_args!("cannot ignore {text:?}; write TYPE or TYPE/NAME, as in ingress/shop")))
            }
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    pub(crate) strict: bool,
    pub(crate) allowed: Vec<Status>,
    pub(crate) ignored: Vec<Ignore>,
}

impl Policy {
    /// The part of the policy that concerns one kind.
    pub(crate) fn for_kind(&self, kind: &Kind) -> Self {
        let ignored = self.ignored.iter().filter(|ignore| kind.is_called(&ignore.kind)).cloned().collect();
        Self { strict: self.strict, allowed: self.allowed.clone(), ignored }
    }

    /// Decides whether an outcome passes. `self` must be [`for_kind`](Self::for_kind) of its kind.
    pub(crate) fn decide(&self, mut outcome: Outcome, asks_to_be_ignored: bool) -> Outcome {
        let names_it = |ignore: &Ignore| ignore.name.as_ref().is_none_or(|name| name == outcome.id.name());
        outcome.ignored = asks_to_be_ignored || self.ignored.iter().any(names_it);
        let is_acceptable = outcome.status == Status::Healthy
            || (outcome.tolerable && !self.strict)
            || self.allowed.contains(&outcome.status);
        outcome.passes = outcome.ignored || (is_acceptable && outcome.error.is_none());
        outcome
    }
}

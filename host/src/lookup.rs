//! Finding the objects that a rule asks for.

mod index;
mod input;
mod selector;

pub(crate) use index::Index;
pub(crate) use input::InputIndex;
pub(crate) use selector::LabelSelector;

use crate::Object;

/// Where a rule's lookups are answered. It must not wait: evaluation is synchronous.
pub(crate) trait Related: Send + Sync {
    /// The objects sorted by name; `None` if the kind cannot be seen.
    fn lookup(&self, query: &Query<'_>) -> Option<Vec<Object>>;
}

pub(crate) struct Query<'a> {
    pub(crate) api_version: &'a str,
    pub(crate) kind: &'a str,
    /// That of the object being judged; empty if it has none.
    pub(crate) namespace: &'a str,
    pub(crate) which: &'a Which,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Which {
    Named(String),
    Labelled(LabelSelector),
    OwnedBy(String),
}

//! Finding the objects that a rule asks for.

mod index;
mod input;
mod selector;

pub(crate) use index::Index;
pub(crate) use input::InputIndex;
pub(crate) use selector::LabelSelector;

use crate::Object;
use std::sync::Arc;

/// The objects that a rule may look up in [`Checker::evaluate_with`](crate::Checker::evaluate_with),
/// such as those of a host's cache. Cheap to clone, and indexed once for any number of evaluations.
///
/// A rule is told that it cannot see a kind of which there is no object here. So give all of a kind's
/// objects in a namespace, or none.
#[derive(Clone)]
pub struct Lookups(pub(crate) Arc<dyn Related>);

impl Lookups {
    /// Takes the objects as they are now.
    pub fn new(objects: &[Object]) -> Self {
        Self(Arc::new(InputIndex::new(objects)))
    }
}

impl std::fmt::Debug for Lookups {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lookups").finish_non_exhaustive()
    }
}

/// Where a rule's lookups are answered. It must not wait: evaluation is synchronous.
pub(crate) trait Related: Send + Sync {
    /// The objects sorted by name; `None` if the kind cannot be seen.
    fn lookup(&self, query: &Query<'_>) -> Option<Vec<Object>>;
}

impl<R: Related> Related for Arc<R> {
    fn lookup(&self, query: &Query<'_>) -> Option<Vec<Object>> {
        R::lookup(self, query)
    }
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

//! How well a binding fits a kind.

use super::{Binding, Bound, Loader};
use crate::rule::Specificity;
use crate::{Error, KindMatch, Result};
use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

/// A binding that matches a kind, with its pattern that fits best.
pub(crate) struct Ranked {
    pub(crate) bound: Arc<Bound>,
    pub(crate) pattern: KindMatch,
    pub(crate) fit: Specificity,
}

impl fmt::Display for Ranked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Binding { source, origin, .. } = &self.bound.binding;
        write!(f, "{source}")?;
        origin.iter().try_for_each(|origin| write!(f, " ({origin})"))
    }
}

pub(super) fn rank(
    bound: &Arc<Bound>,
    loader: &Loader,
    group: &str,
    version: Option<&str>,
    kind: &str,
) -> Result<Option<Ranked>> {
    let fits =
        bound.matches(loader)?.into_iter().filter_map(|pattern| Some((pattern.fit(group, version, kind)?, pattern)));
    let best = fits.min_by_key(|(fit, _)| Reverse(*fit));
    Ok(best.map(|(fit, pattern)| Ranked { bound: Arc::clone(bound), pattern: pattern.clone(), fit }))
}

/// A tie for the first place is an error.
pub(super) fn best_first(mut found: Vec<Ranked>, group: &str, kind: &str) -> Result<Vec<Ranked>> {
    let rank = |ranked: &Ranked| (ranked.bound.level, Reverse(ranked.fit));
    found.sort_by_key(rank);
    if let [first, second, ..] = &found[..]
        && rank(first) == rank(second)
        // Rules for two versions of one kind do not compete.
        && first.pattern.version() == second.pattern.version()
    {
        let kind = KindMatch::new(group, kind);
        return Err(Error::config(format_args!(
            "{first} and {second} match {kind} equally well; remove one, or narrow its `match`"
        )));
    }
    Ok(found)
}

//! Which of the rules that match a kind judges it.

use super::{Binding, Bound, Loader, Source};
use crate::rule::{Specificity, builtin};
use crate::{Error, KindMatch, Result};
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

/// Where a binding comes from. An earlier level wins over a later one, however closely that fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Level {
    /// `--rule`, or [`CheckerBuilder::bind`](crate::CheckerBuilder::bind).
    Flag,
    /// The config's `rules`.
    Config,
    /// A rule that comes with kubehale.
    Builtin,
    /// The rule for kinds that no other matches.
    Generic,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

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

    pub(crate) fn new(bound: &Bound, pattern: &KindMatch, loader: &Loader) -> Result<Self> {
        Ok(Self {
            rule: bound.rule(loader)?.name().into(),
            level: bound.level,
            pattern: pattern.clone(),
            module: bound.binding.source.to_string(),
            origin: bound.binding.origin.clone(),
        })
    }
}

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

/// All of a checker's bindings, by level.
pub(crate) struct Bindings(Vec<Arc<Bound>>);

impl Bindings {
    pub(crate) fn new(users: impl IntoIterator<Item = (Binding, Level)>) -> Self {
        let builtins = builtin::FOR_KNOWN_KINDS
            .map(|name| (name, Level::Builtin))
            .into_iter()
            .chain([(builtin::GENERIC, Level::Generic)]);
        let builtins = builtins.map(|(name, level)| (Binding::of(Source::Builtin(name.into())), level));
        let mut all: Vec<_> =
            users.into_iter().chain(builtins).map(|(binding, level)| Arc::new(Bound::new(binding, level))).collect();
        all.sort_by_key(|bound| bound.level);
        Self(all)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<Bound>> {
        self.0.iter()
    }

    /// The binding that judges a kind. Reads no rule of a later level than the winner's.
    pub(crate) fn winner(&self, loader: &Loader, group: &str, version: Option<&str>, kind: &str) -> Result<Ranked> {
        let mut found: Vec<Ranked> = Vec::new();
        for bound in &self.0 {
            // No two built-in rules name one kind, so a Deployment need not wait for the operators' manifest.
            let is_settled = |best: &Ranked| {
                best.bound.level < bound.level || (bound.level == Level::Builtin && best.fit.is_exact())
            };
            if found.iter().any(is_settled) {
                break;
            }
            found.extend(rank(bound, loader, group, version, kind)?);
        }
        Ok(best_first(found, group, kind)?.swap_remove(0))
    }

    /// Every binding that matches a kind, the winner first.
    pub(crate) fn ranking(
        &self,
        loader: &Loader,
        group: &str,
        version: Option<&str>,
        kind: &str,
    ) -> Result<Vec<Ranked>> {
        let found = self.0.iter().filter_map(|bound| rank(bound, loader, group, version, kind).transpose());
        best_first(found.collect::<Result<_>>()?, group, kind)
    }
}

fn rank(bound: &Arc<Bound>, loader: &Loader, group: &str, version: Option<&str>, kind: &str) -> Result<Option<Ranked>> {
    let fits =
        bound.matches(loader)?.into_iter().filter_map(|pattern| Some((pattern.fit(group, version, kind)?, pattern)));
    let best = fits.min_by_key(|(fit, _)| Reverse(*fit));
    Ok(best.map(|(fit, pattern)| Ranked { bound: Arc::clone(bound), pattern: pattern.clone(), fit }))
}

/// Never empty, since the generic rule matches every kind.
fn best_first(mut found: Vec<Ranked>, group: &str, kind: &str) -> Result<Vec<Ranked>> {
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

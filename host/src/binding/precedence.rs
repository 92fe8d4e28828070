//! Which of the rules that match a kind judges it.

use super::crd::{CrdRules, Named};
use super::{Binding, Bound, Loader, Source};
use crate::fetch::Annotated;
use crate::kind::Kind;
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
    /// An expression flag such as `--success`, or [`CheckerBuilder::bind_all`](crate::CheckerBuilder::bind_all).
    Expression,
    /// `--rule`, or [`CheckerBuilder::bind`](crate::CheckerBuilder::bind).
    Flag,
    /// The config's `rules`.
    Config,
    /// A file of Argo CD or Flux that is imported.
    Import,
    /// An imported directory of Argo CD's scripts, which yields to `argocd-cm` as it does there.
    ImportedLibrary,
    /// The rule that the kind's CustomResourceDefinition names.
    Crd,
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

/// The binding that judges a kind.
pub(crate) struct Choice {
    pub(crate) winner: Ranked,
    /// Why the rule of the kind's CRD, if it names one, does not.
    pub(crate) skipped: Option<String>,
    /// Whether the user should be told that.
    pub(crate) warns: bool,
}

/// All of a checker's bindings.
pub(crate) struct Bindings {
    by_level: Vec<Arc<Bound>>,
    of_crds: CrdRules,
}

impl Bindings {
    pub(crate) fn new(users: impl IntoIterator<Item = (Binding, Level)>, revision: Option<&str>) -> Self {
        let builtins = builtin::FOR_KNOWN_KINDS
            .map(|name| (name, Level::Builtin))
            .into_iter()
            .chain([(builtin::GENERIC, Level::Generic)]);
        let builtins = builtins.map(|(name, level)| (Binding::of(Source::Builtin(name.into())), level));
        let bound = |(binding, level)| Bound::new(revision.into_iter().fold(binding, Binding::at_revision), level);
        let mut by_level: Vec<_> = users.into_iter().chain(builtins).map(bound).map(Arc::new).collect();
        by_level.sort_by_key(|bound| bound.level);
        Self { by_level, of_crds: CrdRules::default() }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<Bound>> {
        self.by_level.iter()
    }

    /// Fetches the rule of the kind's CRD only if that is to judge.
    pub(crate) fn choose(&self, loader: &Loader, kind: &Kind) -> Result<Choice> {
        let winner = self.winner(loader, kind.group(), Some(kind.version()), &kind.name)?;
        let is_open = winner.bound.level > Level::Crd && !is_kubernetes_own(&winner);
        let (winner, skipped, warns) = match (&kind.crd, &kind.crd_unreadable) {
            (Some(crd), _) if is_open => match self.of_crds.find(loader, kind, crd)? {
                Named::Rule(named) => match loader.fetch_settings().annotation_of(crd)? {
                    // Its expressions stand in for the rule that it would rather have.
                    Annotated::Untrusted(why) => (named, Some(why), true),
                    _ => (named, None, false),
                },
                Named::Refused(why) => (winner, Some(why), true),
                Named::Nothing => (winner, None, false),
            },
            (None, Some(why)) if is_open => {
                let warns = winner.bound.level == Level::Generic || !loader.fetch_settings().trust.is_empty();
                let kind = KindMatch::new(kind.group(), &kind.name);
                (winner, Some(format!("cannot tell whether the CRD of {kind} names a rule: {why}")), warns)
            }
            _ => (winner, None, false),
        };
        Ok(Choice { winner, skipped, warns })
    }

    /// A warning if one of the user's rules seems meant for a kind that is left to a built-in one:
    /// its kind differs in case alone, or it lacks the group.
    pub(crate) fn near_miss(&self, loader: &Loader, kind: &Kind, winner: Level) -> Result<Option<String>> {
        let is_near = |pattern: &&KindMatch| {
            let lacks_group = pattern.group().is_empty() && winner == Level::Generic;
            pattern.kind().eq_ignore_ascii_case(&kind.name) && (pattern.group() == kind.group() || lacks_group)
        };
        for bound in self.iter().filter(|bound| bound.level < Level::Crd && winner > Level::Crd) {
            if let Some(pattern) = bound.matches(loader)?.into_iter().find(is_near) {
                let kind = KindMatch::new(kind.group(), &kind.name);
                return Ok(Some(format!(
                    "the rule for {pattern} does not judge {kind}; write its group and kind exactly"
                )));
            }
        }
        Ok(None)
    }

    /// As [`ranking`](Self::ranking), with the rule of the kind's CRD in its place.
    pub(crate) fn ranking_for(&self, loader: &Loader, kind: &Kind) -> Result<Vec<Ranked>> {
        let mut ranking = self.ranking(loader, kind.group(), Some(kind.version()), &kind.name)?;
        if let Some(crd) = kind.crd.as_ref().filter(|_| !ranking.iter().any(is_kubernetes_own))
            && let Named::Rule(named) = self.of_crds.find(loader, kind, crd)?
        {
            ranking.insert(ranking.partition_point(|ranked| ranked.bound.level < Level::Crd), named);
        }
        Ok(ranking)
    }

    /// The winner if no CRD has a say. Reads no rule of a later level than the winner's.
    fn winner(&self, loader: &Loader, group: &str, version: Option<&str>, kind: &str) -> Result<Ranked> {
        let mut found: Vec<Ranked> = Vec::new();
        for bound in &self.by_level {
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
        let found = self.by_level.iter().filter_map(|bound| rank(bound, loader, group, version, kind).transpose());
        best_first(found.collect::<Result<_>>()?, group, kind)
    }
}

/// The API server serves these kinds itself, so a CRD that claims one does not define it.
fn is_kubernetes_own(ranked: &Ranked) -> bool {
    let Bound { binding, level, .. } = &*ranked.bound;
    *level == Level::Builtin && ["core", "always-healthy"].iter().any(|name| binding.source.is_builtin(name))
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

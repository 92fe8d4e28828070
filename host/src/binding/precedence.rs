//! Which of the rules that match a kind judges it.

use super::crd::{CrdRules, Named};
use super::ranked::{Ranked, best_first, rank};
use super::script::INTERPRETERS;
use super::{Binding, Bound, Level, Loader, Source};
use crate::kind::Kind;
use crate::rule::builtin;
use crate::{Error, KindMatch, Result};
use rayon::prelude::*;
use std::sync::Arc;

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

    /// Fails on a pattern that could never match, or a syntax error in a script, though no object may ever need it.
    pub(crate) fn check(&self, loader: &Loader) -> Result<()> {
        for bound in self.iter().filter(|bound| bound.level < Level::Builtin) {
            bound.matches(loader)?.into_iter().try_for_each(|pattern| pattern.check().map_err(Error::config))?;
        }
        let scripts: Vec<_> = self.iter().filter(|bound| bound.binding.is_script()).collect();
        let check = |bound: &&Arc<Bound>| bound.program(loader, 0).map(drop);
        // Compiling uses the same threads, so each interpreter is compiled before they are all taken.
        let firsts = INTERPRETERS.map(|name| scripts.iter().find(|bound| bound.binding.source.is_builtin(name)));
        firsts.into_iter().flatten().try_for_each(check)?;
        match scripts.len() < 16 {
            true => scripts.iter().try_for_each(check),
            false => scripts.par_iter().map(check).collect::<Vec<_>>().into_iter().collect(),
        }
    }

    /// Fetches the rule of the kind's CRD only if that is to judge.
    pub(crate) fn choose(&self, loader: &Loader, kind: &Kind) -> Result<Choice> {
        let winner = self.winner(loader, kind.group(), Some(kind.version()), &kind.name)?;
        let is_open = winner.bound.level > Level::Crd && !is_kubernetes_own(&winner);
        let (winner, skipped, warns) = match (&kind.crd, &kind.crd_unreadable) {
            (Some(crd), _) if is_open => {
                let Named { rule, skipped } = self.of_crds.find(loader, kind, crd)?;
                let warns = skipped.is_some();
                (rule.unwrap_or(winner), skipped, warns)
            }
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
    /// its kind is in another case or in the plural, or it lacks the group.
    pub(crate) fn near_miss(&self, loader: &Loader, kind: &Kind, winner: Level) -> Result<Option<String>> {
        // A rule for the core group's Service is not meant for Knative's.
        let is_in_core_group = || {
            let mut builtins = self.iter().filter(|bound| is_kubernetes_rule(bound));
            builtins.any(|bound| matches!(rank(bound, loader, "", None, &kind.name), Ok(Some(_))))
        };
        let is_near = |pattern: &&KindMatch| {
            !pattern.kind().contains('.')
                && kind.is_called(pattern.kind())
                && (pattern.group() == kind.group() || (pattern.group().is_empty() && !is_in_core_group()))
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
            && let Some(named) = self.of_crds.find(loader, kind, crd)?.rule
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
        // The generic rule matches every kind.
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
    is_kubernetes_rule(&ranked.bound)
}

fn is_kubernetes_rule(Bound { binding, level, .. }: &Bound) -> bool {
    *level == Level::Builtin && ["core", "always-healthy"].iter().any(|name| binding.source.is_builtin(name))
}

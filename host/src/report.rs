//! The outcomes of a set of objects.

use crate::{Outcome, Status};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The outcomes of a set of objects, in the order of the input. Serializes as `-o json` prints it.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) warnings: Vec<String>,
    pub(crate) skipped: Vec<String>,
    pub(crate) cut_short: Option<CutShort>,
}

/// Why a wait ended undecided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CutShort {
    TimedOut,
    Interrupted,
}

impl Report {
    /// One outcome for each object.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The worst status; `healthy` if there are no objects, unless they were waited for in vain.
    pub fn status(&self) -> Status {
        let of_none = if self.cut_short.is_some() { Status::Missing } else { Status::Healthy };
        self.outcomes.iter().map(Outcome::status).max().unwrap_or(of_none)
    }

    /// Whether every object passes, and no wait was cut short. True if there are no objects, so
    /// check for that where it matters.
    pub fn passes(&self) -> bool {
        self.cut_short.is_none() && self.outcomes.iter().all(Outcome::passes)
    }

    /// Whether a wait ended at its timeout.
    pub fn timed_out(&self) -> bool {
        self.cut_short == Some(CutShort::TimedOut)
    }

    /// Whether a wait was ended from outside.
    pub fn was_interrupted(&self) -> bool {
        self.cut_short == Some(CutShort::Interrupted)
    }

    /// How many objects have each status that occurs, from best to worst.
    pub fn counts(&self) -> BTreeMap<Status, usize> {
        let mut counts = BTreeMap::new();
        for outcome in &self.outcomes {
            *counts.entry(outcome.status()).or_default() += 1;
        }
        counts
    }

    /// What the user should know although it did not stop the run.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The resources that a sweep was not allowed to list, and the APIs that did not answer it.
    pub fn skipped(&self) -> &[String] {
        &self.skipped
    }

    /// The outcomes that are new or say something else than in an earlier report.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Outcome> {
        let before: HashMap<_, _> = earlier.outcomes.iter().map(|outcome| (outcome.id(), outcome)).collect();
        self.outcomes.iter().filter(move |now| !before.get(now.id()).is_some_and(|then| now.says_the_same_as(then)))
    }

    /// The outcomes whose objects a later report no longer lists.
    pub fn left_out_of<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = &'a Outcome> {
        let listed: HashSet<_> = later.outcomes.iter().map(Outcome::id).collect();
        self.outcomes.iter().filter(move |outcome| !listed.contains(outcome.id()))
    }

    pub(crate) fn says_the_same_as(&self, other: &Self) -> bool {
        (self.outcomes.len(), &self.warnings) == (other.outcomes.len(), &other.warnings)
            && self.outcomes.iter().zip(&other.outcomes).all(|(one, other)| one.says_the_same_as(other))
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", &self.status())?;
        map.serialize_entry("passes", &self.passes())?;
        map.serialize_entry("counts", &self.counts())?;
        if self.timed_out() {
            map.serialize_entry("timedOut", &true)?;
        }
        if !self.skipped.is_empty() {
            map.serialize_entry("skipped", &self.skipped)?;
        }
        if !self.warnings.is_empty() {
            map.serialize_entry("warnings", &self.warnings)?;
        }
        map.serialize_entry("results", &self.outcomes)?;
        map.end()
    }
}

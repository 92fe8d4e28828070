//! The outcomes of a set of objects.

use crate::{Outcome, Status};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

/// The outcomes of a set of objects, in the order of the input. Serializes as `-o json` prints it.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) warnings: Vec<String>,
}

impl Report {
    /// One outcome for each object.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The worst status; `healthy` if there are no objects.
    pub fn status(&self) -> Status {
        self.outcomes.iter().map(Outcome::status).max().unwrap_or(Status::Healthy)
    }

    /// Whether every object passes. True if there are none, so check for that where it matters.
    pub fn passes(&self) -> bool {
        self.outcomes.iter().all(Outcome::passes)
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
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", &self.status())?;
        map.serialize_entry("passes", &self.passes())?;
        map.serialize_entry("counts", &self.counts())?;
        if !self.warnings.is_empty() {
            map.serialize_entry("warnings", &self.warnings)?;
        }
        map.serialize_entry("results", &self.outcomes)?;
        map.end()
    }
}

//! Replica counts.

use super::Convention;
use kubehale_sdk::{Object, Verdict};

/// Where a workload keeps its counts. Made by [`replicas`].
#[derive(Clone, Copy)]
pub struct Replicas {
    wanted: &'static str,
    default: i64,
    ready: &'static str,
    updated: Option<&'static str>,
    total: Option<&'static str>,
}

/// `progressing` until the count at `ready` reaches that at `wanted`, which is 1 if absent.
///
/// Zero of zero is `healthy` even with no status, so a kind that can want none also needs a
/// condition, a phase or `needs_observed_generation`.
pub const fn replicas(wanted: &'static str, ready: &'static str) -> Replicas {
    Replicas { wanted, default: 1, ready, updated: None, total: None }
}

impl Replicas {
    /// How many are wanted when the object does not say.
    pub const fn by_default(self, default: i64) -> Self {
        Self { default, ..self }
    }

    /// The count of replicas that run the current spec, which must reach the wanted one too.
    pub const fn updated(self, path: &'static str) -> Self {
        Self { updated: Some(path), ..self }
    }

    /// The count of all replicas, which must fall to the wanted one: until then the ready ones may be old.
    pub const fn total(self, path: &'static str) -> Self {
        Self { total: Some(path), ..self }
    }
}

impl Convention for Replicas {
    #[inline(never)]
    fn check(&self, object: &Object) -> Option<Verdict> {
        let wanted = object.at(self.wanted).as_i64().unwrap_or(self.default);
        let count = |path: Option<&str>| path.map_or(wanted, |path| object.at(path).count());
        Some(tally(wanted, count(Some(self.ready)), count(self.updated), count(self.total)))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        [self.wanted, self.ready].into_iter().chain(self.updated).chain(self.total).collect()
    }
}

/// What [`replicas`] says of these counts, for a function that finds them itself.
#[inline(never)]
pub fn tally(wanted: i64, ready: i64, updated: i64, total: i64) -> Verdict {
    let verdict = if updated < wanted {
        Verdict::progressing().reason("Updating").message(format!("{updated} of {wanted} replicas updated"))
    } else if ready >= wanted && total > wanted {
        Verdict::progressing().reason("ScalingDown").message(format!("{total} replicas exist, {wanted} wanted"))
    } else {
        let verdict = match ready < wanted {
            true => Verdict::progressing().reason("ReplicasNotReady"),
            false => Verdict::healthy().reason("ReplicasReady"),
        };
        verdict.message(format!("{ready} of {wanted} replicas ready"))
    };
    verdict.serving(ready >= wanted.max(1))
}

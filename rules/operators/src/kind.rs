//! The declaration of a kind.

use crate::conventions::{Convention, Judge, not_reported};
use kubehale_sdk::{Checks, Condition, Object, Status, Verdict};

/// Kinds that are judged alike, and all that the manifest must say of them.
#[derive(Clone, Copy)]
pub struct Kind {
    pub(crate) groups: &'static str,
    pub(crate) names: &'static str,
    pub(crate) convention: &'static dyn Convention,
    pub(crate) checks: Checks,
    needs_observed_generation: bool,
    // Only the manifest and the tests need these, so they stay out of the component.
    #[cfg(test)]
    pub(crate) reads: &'static str,
    #[cfg(test)]
    pub(crate) lookups: &'static [Lookup],
    #[cfg(test)]
    pub(crate) file: &'static str,
}

/// A kind that a function looks up, and the paths that it reads there.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub group: &'static str,
    pub kind: &'static str,
    pub reads: &'static str,
}

/// Declares each of `names` in each of `groups`. Both are lists, `"A|B"`, and may hold a `*`.
#[cfg_attr(test, track_caller)]
pub const fn kind(groups: &'static str, names: &'static str, convention: &'static dyn Convention) -> Kind {
    Kind {
        groups,
        names,
        convention,
        checks: Checks::ALL,
        needs_observed_generation: false,
        #[cfg(test)]
        reads: "",
        #[cfg(test)]
        lookups: &[],
        #[cfg(test)]
        file: std::panic::Location::caller().file(),
    }
}

impl Kind {
    /// The paths outside `status` that a function reads. Conventions declare their own.
    pub const fn reads(self, _paths: &'static str) -> Self {
        Self {
            #[cfg(test)]
            reads: _paths,
            ..self
        }
    }

    /// The kinds that a function looks up.
    pub const fn looks_up(self, _kinds: &'static [Lookup]) -> Self {
        Self {
            #[cfg(test)]
            lookups: _kinds,
            ..self
        }
    }

    /// Makes only these of the SDK's three checks.
    pub const fn checks(self, checks: Checks) -> Self {
        Self { checks, ..self }
    }

    /// The controller always writes an `observedGeneration`, in the status or in its conditions,
    /// so an object with none is not yet healthy.
    pub const fn needs_observed_generation(self) -> Self {
        Self { needs_observed_generation: true, ..self }
    }

    pub(crate) fn judge(&self, object: &Object) -> Verdict {
        match self.checks.apply(object) {
            Some(behind) if behind.status == Status::Progressing => with_current_complaint(behind, object),
            Some(settled) => settled,
            None => match self.convention.judge(object) {
                verdict if verdict.status == Status::Healthy && self.needs_observed_generation && unseen(object) => {
                    not_reported("an observedGeneration")
                }
                verdict => verdict,
            },
        }
    }
}

fn unseen(object: &Object) -> bool {
    match object.observed_generation() {
        Some(observed) => observed < 0,
        // An object with no generation has none to observe.
        None => {
            let is_current = |c: Condition<'_>| c.json().get("observedGeneration").exists() && !c.is_stale();
            object.generation().is_some() && !object.conditions().any(is_current)
        }
    }
}

/// Some controllers, such as Flux's, advance `status.observedGeneration` only when they succeed.
/// What they say of the current generation tells more than that they are behind.
fn with_current_complaint(behind: Verdict, object: &Object) -> Verdict {
    match object.condition("Ready") {
        Some(ready) if ready.is_false() && ready.json().get("observedGeneration").exists() => behind.because(ready),
        _ => behind,
    }
}

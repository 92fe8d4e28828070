//! The three checks that come before a rule's own function.

use crate::{Object, Verdict};

/// Which of the three checks to make. `#[rule]` makes all that its `skip(…)` does not name.
///
/// A rule for several kinds can skip them there, and make the ones that suit each kind:
///
/// ```
/// # use kubehale_sdk::{Checks, Object, Verdict};
/// fn judge(object: &Object) -> Verdict {
///     if let Some(settled) = Checks::ALL.skip_paused().apply(object) {
///         return settled;
///     }
///     Verdict::unknown()
/// }
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Checks {
    deletion: bool,
    paused: bool,
    generation: bool,
}

impl Checks {
    /// All three, in this order: deletion, pause, generation.
    pub const ALL: Self = Self { deletion: true, paused: true, generation: true };

    /// Does not call an object with `metadata.deletionTimestamp` `terminating`.
    pub const fn skip_deletion(self) -> Self {
        Self { deletion: false, ..self }
    }

    /// Does not call an object with `spec.paused` or `spec.suspend` `suspended`.
    pub const fn skip_paused(self) -> Self {
        Self { paused: false, ..self }
    }

    /// Does not call an object whose `status.observedGeneration` is behind `progressing`.
    pub const fn skip_generation(self) -> Self {
        Self { generation: false, ..self }
    }

    /// The verdict of the first check that settles the object, if one does.
    pub fn apply<Spec, Status>(self, object: &Object<Spec, Status>) -> Option<Verdict> {
        let deletion = || self.deletion.then(|| being_deleted(object)).flatten();
        let paused = || self.paused.then(|| paused(object)).flatten();
        let generation = || self.generation.then(|| not_observed(object)).flatten();
        deletion().or_else(paused).or_else(generation)
    }
}

fn being_deleted<Spec, Status>(object: &Object<Spec, Status>) -> Option<Verdict> {
    let metadata = object.json().get("metadata");
    if metadata.get("deletionTimestamp").is_empty() {
        return None;
    }
    let finalizers: Vec<&str> = metadata.get("finalizers").items().map(|name| name.text()).collect();
    let message = match finalizers.is_empty() {
        true => "being deleted".to_owned(),
        false => format!("being deleted; waiting for finalizers: {}", finalizers.join(", ")),
    };
    Some(Verdict::terminating().reason("Deleting").message(message))
}

fn paused<Spec, Status>(object: &Object<Spec, Status>) -> Option<Verdict> {
    let spec = object.json().get("spec");
    let (field, reason) =
        [("paused", "Paused"), ("suspend", "Suspended")].into_iter().find(|(field, _)| spec.get(field).is_true())?;
    Some(Verdict::suspended().reason(reason).message(format!("spec.{field} is true")))
}

fn not_observed<Spec, Status>(object: &Object<Spec, Status>) -> Option<Verdict> {
    let (observed, generation) = (object.observed_generation()?, object.generation()?);
    (observed < generation).then(|| Verdict::stale(observed, generation))
}

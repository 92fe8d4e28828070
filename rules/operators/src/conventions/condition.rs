//! Conditions that should be true, and conditions that should not.

use super::words::{Words, word_lists};
use super::{Convention, not_reported, worse};
use crate::pattern::entries;
use kubehale_sdk::{Condition, Json, Object, Status, Verdict};

/// How to read conditions of some types. Made by [`ready`] or [`alarm`].
#[derive(Clone, Copy)]
pub struct Conditions {
    types: &'static str,
    list: &'static str,
    words: Words,
    otherwise: Status,
    role: Role,
    serving: bool,
    any_generation: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Required,
    Optional,
    Alarm,
}

/// Each of these types must be `True`. One that is not is looked up by its reason; failing that,
/// `False` is `degraded`, and `Unknown`, stale or absent is `progressing`.
pub const fn ready(types: &'static str) -> Conditions {
    Conditions {
        types,
        list: "status.conditions",
        words: Words::NONE,
        otherwise: Status::Degraded,
        role: Role::Required,
        serving: false,
        any_generation: false,
    }
}

/// Any of these types that is `True` means `status`, unless its reason is listed. Else it says nothing.
pub const fn alarm(types: &'static str, status: Status) -> Conditions {
    Conditions { role: Role::Alarm, otherwise: status, ..ready(types) }
}

impl Conditions {
    word_lists!();

    /// What `False` means when its reason is not listed.
    pub const fn otherwise(self, otherwise: Status) -> Self {
        Self { otherwise, ..self }
    }

    /// A [`ready`] condition that may be absent. It can object, but is no proof of health.
    pub const fn optional(self) -> Self {
        Self { role: Role::Optional, ..self }
    }

    /// While this [`ready`] condition is `True` the object serves, whatever else is the matter.
    pub const fn serving(self) -> Self {
        Self { serving: true, ..self }
    }

    /// For a controller that does not rewrite these conditions with each generation.
    pub const fn of_any_generation(self) -> Self {
        Self { any_generation: true, ..self }
    }

    /// Reads the list at this path in place of `status.conditions`.
    pub const fn at(self, list: &'static str) -> Self {
        Self { list, ..self }
    }

    /// Like `check`, for any list of conditions inside the object.
    #[inline(never)]
    pub fn check_in(&self, object: &Object, list: Json<'_>) -> Option<Verdict> {
        let verdicts = entries(self.types).filter_map(|kind| match object.condition_in(list, kind) {
            Some(found) => self.weigh(if self.any_generation { found.of_any_generation() } else { found }),
            None => (self.role == Role::Required).then(|| not_reported(&["the condition ", kind].concat())),
        });
        verdicts.reduce(worse)
    }

    fn weigh(&self, condition: Condition<'_>) -> Option<Verdict> {
        let listed_or = |status| self.words.status_of(condition.reason).unwrap_or(status);
        let status = match (self.role, condition.status) {
            (Role::Required, "True") => return Some(Verdict::healthy().serving(self.serving).because(condition)),
            (Role::Alarm, "True") => listed_or(self.otherwise),
            (Role::Alarm, _) | (Role::Optional, "True") => return None,
            (_, "False") => listed_or(self.otherwise),
            _ => listed_or(Status::Progressing),
        };
        let verdict = Verdict::new(status).because(condition);
        Some(if verdict.message.is_empty() { verdict.message([condition.kind, " is True"].concat()) } else { verdict })
    }
}

impl Convention for Conditions {
    fn check(&self, object: &Object) -> Option<Verdict> {
        self.check_in(object, object.at(self.list))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        vec![self.list]
    }
}

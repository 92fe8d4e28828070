//! The rule for the kinds of well-known operators. `docs/adding-a-kind.md` is the guide.

pub mod conventions;
mod dispatch;
pub mod kind;
#[cfg(test)]
mod manifest;
#[cfg(test)]
mod manual;
mod operators;
mod pattern;
pub mod pods;
mod revision;
#[cfg(test)]
pub mod testing;
mod tidy;

use kubehale_sdk::{Object, Verdict};

/// All that an operator's file needs.
pub mod prelude {
    pub use crate::conventions::*;
    pub use crate::kind::{Kind, Lookup, kind};
    pub use crate::pattern::one_of;
    pub use crate::pods;
    pub use kubehale_sdk::Status::{self, *};
    pub use kubehale_sdk::{Cause, Checks, Condition, Json, Object, Select, Verdict, lookup, now};
}

// Each kind makes the checks that suit it.
#[kubehale_sdk::rule(skip(deletion, paused, generation))]
fn judge(object: &Object) -> Verdict {
    let (group, name) = (object.group(), object.kind());
    tidy::tidy(match dispatch::find(group, name) {
        Some(kind) => kind.judge(object),
        None => Verdict::unknown().reason("UnknownKind").message(format!("no built-in rule for {group}/{name}")),
    })
}

//! The rule for objects that have no health: they are healthy for as long as they exist.

use kubehale_sdk::{Checks, Object, Verdict};

/// An oversized verdict is an error, and an object can list any number of finalizers.
const MAX_MESSAGE_BYTES: usize = 1024;

#[kubehale_sdk::rule(skip(deletion, paused, generation))]
fn always_healthy(object: &Object) -> Verdict {
    let Some(mut deleting) = Checks::ALL.skip_paused().skip_generation().apply(object) else {
        return Verdict::healthy().reason("Exists");
    };
    deleting.message.truncate(deleting.message.floor_char_boundary(MAX_MESSAGE_BYTES));
    deleting
}

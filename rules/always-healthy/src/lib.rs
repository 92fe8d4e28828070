//! The rule for objects that have no health: they are healthy for as long as they exist.

use kubehale_sdk::{Object, Verdict};

#[kubehale_sdk::rule(skip(paused, generation))]
fn always_healthy(_: &Object) -> Verdict {
    Verdict::healthy().reason("Exists")
}

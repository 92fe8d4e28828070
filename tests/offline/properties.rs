//! Seeded property tests. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn them into a longer fuzz run.

mod builtin_rules;
mod globs;
mod reading;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

/// Asserts `property` for so many values, unless the environment asks for another number.
#[track_caller]
fn for_all<S: Strategy>(cases: u32, values: S, property: impl Fn(S::Value)) {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let ran = TestRunner::new(config).run(&values, |value| {
        property(value);
        Ok(())
    });
    ran.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Any JSON, with keys and strings from `words`, and the numbers at which arithmetic breaks.
fn json_of(words: BoxedStrategy<String>) -> BoxedStrategy<Value> {
    let extremes = json!([null, true, false, -1, i32::MAX, u32::MAX, i64::MIN, i64::MAX, u64::MAX, 0.5, -1e300]);
    let leaf = prop_oneof![
        words.clone().prop_map(Value::from),
        (0..4).prop_map(Value::from),
        prop::sample::select(extremes.as_array().unwrap().clone()),
    ];
    let nest = move |inner: BoxedStrategy<Value>| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((words.clone(), inner), 0..5).prop_map(Value::from_iter),
        ]
    };
    leaf.prop_recursive(4, 40, 4, nest).boxed()
}

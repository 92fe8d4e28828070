//! Holds the generic rule to what must be true of any verdict.

use kubehale_properties::{Vocabulary, assert_old_conditions_prove_nothing, assert_sound, damaged, explore};
use kubehale_sdk::{Status, testing::Case};
use serde_json::Value;

#[test]
fn the_invariants_hold() {
    let judge = |object: &Value| Case::new(object).judge(kubehale_rule_generic::RULE);
    for source in [include_str!("../src/conditions.rs"), include_str!("../src/words.rs")] {
        let objects = explore("acme.example/v1", "Widget", &Vocabulary::of(source), 2000, &judge);
        assert!(objects.iter().any(|object| judge(object).status == Status::Healthy));
        for object in &objects {
            assert_sound(object, &judge);
            assert_old_conditions_prove_nothing(object, &judge);
        }
        for broken in objects.iter().take(20).flat_map(damaged) {
            let _ = judge(&broken);
        }
    }
}

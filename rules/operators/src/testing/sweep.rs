//! Holds every declaration to the invariants, even one that has no test of its own.

use super::invariants::{assert_declared, judge};
use crate::dispatch::{Entry, FAMILIES, NAMED};
use kubehale_properties::{Vocabulary, assert_old_conditions_prove_nothing, assert_sound, damaged, explore};
use kubehale_sdk::Status;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::{fs, path::Path, ptr};

#[test]
fn every_declaration_keeps_the_invariants() {
    let no_params = json!({});
    let alone = |object: &Value| judge(object, &[], &no_params);
    let (mut declarations, mut seen_healthy) = (HashSet::new(), 0);
    for Entry { group, name, kind } in NAMED.iter().chain(&FAMILIES) {
        if !declarations.insert(ptr::from_ref(*kind)) {
            continue;
        }
        let source = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(kind.file)).unwrap();
        let (api_version, name) = (format!("{group}/v1").replace('*', "x"), name.replace('*', "X"));
        let objects = explore(&api_version, &name, &Vocabulary::of(&source), 300, &alone);
        for object in &objects {
            assert_declared(kind, object, &[], &no_params);
            assert_sound(object, &alone);
            if !source.contains(".of_any_generation()") {
                assert_old_conditions_prove_nothing(object, &alone);
            }
        }
        let healthy = objects.iter().find(|object| alone(object).status == Status::Healthy);
        for broken in healthy.or(objects.last()).into_iter().flat_map(damaged) {
            let _ = alone(&broken);
        }
        seen_healthy += usize::from(healthy.is_some());
    }
    // Two of the invariants say nothing of a kind that the search cannot make healthy.
    assert!(seen_healthy * 3 >= declarations.len() * 2, "{seen_healthy} of {} seen healthy", declarations.len());
}

//! Holds every kind of the manifest to what must be true of any verdict.

use kubehale_properties::{Judge, Vocabulary, damaged, explore};
use kubehale_sdk::{Status, Verdict, testing::Case};
use serde_json::Value;
use std::fs;

/// A Job or a Pod that has succeeded has done so for good, whatever becomes of the object.
#[track_caller]
pub fn assert_sound(object: &Value, judge: Judge<'_>) {
    kubehale_properties::assert_sound(object, &|object| match judge(object) {
        verdict if verdict.finished && verdict.status == Status::Healthy => Verdict::terminating(),
        verdict => verdict,
    });
}

#[test]
fn every_kind_keeps_the_invariants() {
    let judge = |object: &Value| Case::new(object).judge(kubehale_rule_core::RULE);
    let mut files: Vec<_> = fs::read_dir("src").unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let sources: Vec<String> = files.iter().filter_map(|path| fs::read_to_string(path).ok()).collect();
    let words: String = sources.iter().filter_map(|source| source.split("#[cfg(test)]").next()).collect();
    let manifest = fs::read_to_string("rule.yaml").unwrap();
    let entries: Vec<&str> = manifest.split("\nlookups:").next().unwrap().split("kind: ").skip(1).collect();
    assert!(entries.len() > 20);
    for entry in entries {
        let tokens: Vec<&str> = entry.split(|c: char| !c.is_alphanumeric() && c != '.').collect();
        let vocabulary = Vocabulary::of(&format!("\"{}\"{words}", tokens.join("|")));
        let objects = explore("v1", tokens[0], &vocabulary, 600, &judge);
        objects.iter().for_each(|object| assert_sound(object, &judge));
        for broken in objects.iter().take(3).flat_map(damaged) {
            let _ = judge(&broken);
        }
    }
}

//! Finds objects that draw different verdicts from a rule, by changing one field at a time.
//!
//! Blind chance would seldom meet `healthy`, so the search uses the words of the rule's own source,
//! builds on each object that drew a new verdict, and supplies what a message says is missing.

use crate::Judge;
use serde_json::{Value, json};
use std::collections::HashSet;

/// The field paths and the other words that a rule's source quotes.
pub struct Vocabulary {
    paths: Vec<String>,
    words: Vec<String>,
}

impl Vocabulary {
    pub fn of(source: &str) -> Self {
        let code = source.split("#[cfg(test)]").next().unwrap_or_default().replace("\\\"", "");
        let quoted = code.split('"').skip(1).step_by(2).flat_map(|list| list.split('|'));
        let mut entries: Vec<String> = quoted.map(|entry| entry.replace(['*', '\\'], "").trim().to_owned()).collect();
        entries.extend(["Available", "Ready", "status.phase"].map(String::from));
        entries.sort();
        entries.dedup();
        let is_path = |entry: &String| entry.starts_with("status.") || entry.starts_with("spec.");
        let (mut paths, words): (Vec<_>, _) = entries.into_iter().filter(|entry| !entry.is_empty()).partition(is_path);
        paths.retain(|path| !path.contains(' ') && !path.ends_with("conditions"));
        Self { paths, words }
    }
}

/// An object at generation 2 for each verdict that `steps` changes could draw; the same ones in every run.
pub fn explore(api_version: &str, kind: &str, vocabulary: &Vocabulary, steps: usize, judge: Judge<'_>) -> Vec<Value> {
    let metadata = json!({"name": "web", "namespace": "shop", "uid": "web-uid", "generation": 2});
    let blank = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "status": {}});
    let mut found = vec![(judge(&blank), blank)];
    let (mut seen, mut dice) = (HashSet::new(), Dice(1));
    for _ in 0..steps {
        let (verdict, object) = dice.pick(&found);
        let mut object = object.clone();
        for _ in 0..=dice.below(2) {
            change(&mut object, &verdict.message, vocabulary, &mut dice);
        }
        let verdict = judge(&object);
        // Most words that a rule does not know draw the same verdict, with the word in it.
        let missing = if verdict.reason == "NotReported" { verdict.message.clone() } else { String::new() };
        let size = object["status"]["conditions"].as_array().map_or(0, Vec::len);
        if seen.insert((verdict.status as u8, missing, size, verdict.serving)) {
            found.push((verdict, object));
        }
    }
    found.into_iter().map(|(_, object)| object).collect()
}

fn change(object: &mut Value, message: &str, Vocabulary { paths, words }: &Vocabulary, dice: &mut Dice) {
    let hint = message.rsplit(' ').next().unwrap_or_default();
    let word = dice.pick(words).as_str();
    match dice.below(6) {
        0 | 1 if hint.starts_with("status.") => set(object, hint, json!(word)),
        0 | 1 if message.contains("condition") => set_condition(object, hint, "True", word),
        0..=2 => set_condition(
            object,
            dice.pick(words).as_str(),
            dice.pick::<&str>(&["True", "True", "False", "Unknown"]),
            word,
        ),
        3 => set(object, "status.observedGeneration", json!(2)),
        _ => {
            let values = [json!(word), json!(word), json!(true), json!(false), json!(0), json!(1), json!(1)];
            set(object, dice.pick(paths).as_str(), dice.pick(&values).clone());
        }
    }
}

fn set(object: &mut Value, path: &str, value: Value) {
    let place = path.split('.').fold(object, |parent, key| {
        if !parent.is_object() {
            *parent = json!({});
        }
        &mut parent[key]
    });
    *place = value;
}

fn set_condition(object: &mut Value, kind: &str, status: &str, reason: &str) {
    let mut list = object["status"]["conditions"].as_array().cloned().unwrap_or_default();
    list.retain(|condition| condition["type"] != kind);
    list.push(json!({"type": kind, "status": status, "reason": reason, "observedGeneration": 2}));
    set(object, "status.conditions", list.into());
}

/// A linear congruential generator, with Knuth's constants.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

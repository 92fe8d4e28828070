//! No object breaks a built-in rule, and neither projection nor reusing an instance changes a verdict.

use super::{for_all, json_of};
use kubehale::{Binding, Checker, CheckerBuilder, Manifest, Object, Outcome, Rule};
use kubehale_tests::{build_dir, repo};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use std::path::Path;

#[rustfmt::skip]
const COMMON_WORDS: &[&str] = &[
    "", "é😀", "True", "False", "Unknown", "Ready", "name", "status", "50%", "1", "2026-01-01T00:00:00Z", "9999-99-99T99:99:99Z",
];

fn builder() -> CheckerBuilder {
    Checker::builder().cache_dir(build_dir().join("test-cache")).now(std::time::UNIX_EPOCH)
}

/// The same code as a third party's rule that reads everything, so that each object is whole and
/// gets a fresh instance.
fn plain_copy(rule: &Rule) -> Rule {
    let mut manifest = json!(rule.manifest());
    manifest["reads"] = Value::Null;
    for list in ["match", "lookups"] {
        let entries = manifest.get_mut(list).and_then(Value::as_array_mut);
        entries.into_iter().flatten().for_each(|entry| entry["reads"] = Value::Null);
    }
    let mut bytes = rule.bytes().to_vec();
    let old_section = bytes.windows(Manifest::SECTION.len()).rposition(|name| name == Manifest::SECTION.as_bytes());
    bytes[old_section.unwrap()] = b'_';
    let section = format!("(module (@custom {:?} {}))", Manifest::SECTION, json!(manifest.to_string()));
    bytes.extend(&wat::parse_str(section).unwrap()[8..]);
    Rule::from_bytes("copy", bytes).unwrap()
}

/// The string literals of each source file: the paths that a rule reads, and the words it looks for.
fn literals(path: &Path) -> Vec<Vec<String>> {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().flat_map(|entry| literals(&entry.unwrap().path())).collect();
    }
    let source = std::fs::read_to_string(path).unwrap();
    let is_word = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || "./-_".contains(c));
    vec![source.split('"').filter(is_word).map(Into::into).collect()]
}

fn set(value: &mut Value, path: &str, new: Value) {
    let slot = path.split('.').fold(value, |value, key| {
        if !value.is_object() {
            *value = json!({});
        }
        &mut value[key]
    });
    *slot = new;
}

/// Objects of one kind, made of the words of the files that name it.
fn objects(entry: &Value, files: &[Vec<String>]) -> BoxedStrategy<Value> {
    let text = |key: &str| entry[key].as_str().unwrap_or("v1").replace('*', "x");
    let (api_version, kind) = (format!("{}/{}", text("group"), text("version")), text("kind"));
    let own: Vec<&String> = files.iter().filter(|file| file.contains(&kind)).flatten().collect();
    let own = if own.len() < 100 { own.into_iter().chain(files.iter().flatten().take(400)).collect() } else { own };
    let is_path = |word: &&str| word.starts_with("spec.") || word.starts_with("status.");
    let declared = entry["reads"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let paths = own.iter().map(|word| word.as_str()).filter(is_path).chain(declared).chain(["status.phase"]);
    let paths: Vec<String> = paths.map(Into::into).collect();
    let own: Vec<String> = own.into_iter().cloned().chain([kind.clone()]).collect();
    let words = prop_oneof![select(own), select(COMMON_WORDS).prop_map(String::from)].boxed();
    let condition = (words.clone(), select(&["True", "False", "Unknown"][..]), words.clone())
        .prop_map(|(name, status, reason)| json!({"type": name, "status": status, "reason": reason}));
    let fields = prop::collection::vec((select(paths), json_of(words)), 0..16);
    let make = move |(conditions, fields): (Vec<Value>, Vec<(String, Value)>)| {
        let mut object = json!({
            "metadata": {"name": "a", "uid": "1", "generation": 1, "labels": {"app": "a"}, "ownerReferences": [{"uid": "1"}]},
            "spec": {"selector": {"matchLabels": {"app": "a"}}}, "status": {"observedGeneration": 1, "conditions": conditions},
        });
        fields.into_iter().for_each(|(path, value)| set(&mut object, &path, value));
        object["apiVersion"] = api_version.trim_start_matches('/').into();
        object["kind"] = kind.as_str().into();
        object
    };
    (prop::collection::vec(condition, 0..5), fields).prop_map(make).boxed()
}

fn verdict(outcome: &Outcome) -> Value {
    let mut verdict = json!(outcome);
    (verdict["rule"], verdict["fuel"]) = (Value::Null, Value::Null);
    verdict
}

fn check(name: &str) {
    let built_in = builder().build().unwrap();
    let rule = built_in.read_rule(&format!("builtin:{name}")).unwrap();
    let plain = builder().bind(Binding::new(plain_copy(&rule))).build().unwrap();
    let (manifest, files) = (json!(rule.manifest()), literals(&repo(&format!("rules/{name}/src"))));
    let kinds: Vec<_> = manifest["match"].as_array().unwrap().iter().map(|entry| objects(entry, &files)).collect();
    for_all(60, prop::collection::vec(prop::strategy::Union::new(kinds), 1..60), |values| {
        let objects: Vec<Object> = values.iter().map(|value| Object::new(value).unwrap()).collect();
        let (quick, whole) = (built_in.evaluate_all(&objects).unwrap(), plain.evaluate_all(&objects).unwrap());
        for (quick, whole) in quick.outcomes().iter().zip(whole.outcomes()) {
            assert_eq!(quick.error(), None);
            assert_eq!(verdict(quick), verdict(whole));
        }
    });
}

#[test]
fn core() {
    check("core");
}

#[test]
fn operators() {
    check("operators");
}

#[test]
fn generic() {
    check("generic");
}

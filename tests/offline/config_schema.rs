//! The config's JSON Schema and its page say what the parser takes.

use kubehale_tests::{Workdir, repo};
use serde_json::{Value, json};
use std::collections::BTreeSet;

struct Walk {
    root: Value,
    dir: Workdir,
    manual: String,
}

impl Walk {
    /// The error for a config that holds `value` at `path`, where `[]` steps into a list.
    fn error(&self, path: &[&str], value: Value) -> String {
        let wrap = |inner, step: &&str| if *step == "[]" { json!([inner]) } else { json!({*step: inner}) };
        self.dir.write("kubehale.yaml", path.iter().rev().fold(value, wrap).to_string());
        let error = kubehale::Checker::builder().config_file(self.dir.path("kubehale.yaml")).err();
        error.map(|error| error.to_string()).unwrap_or_default()
    }

    /// Gives the number of maps that it compared.
    fn compare(&self, schema: &Value, path: &[&str]) -> usize {
        if let Some(pointer) = schema["$ref"].as_str() {
            return self.compare(self.root.pointer(&pointer[1..]).unwrap(), path);
        }
        let options = schema["anyOf"].as_array().into_iter().flatten().map(|option| self.compare(option, path));
        let items = schema.get("items").map(|items| self.compare(items, &[path, &["[]"]].concat()));
        let mut count = options.chain(items).sum();
        let Some(properties) = schema["properties"].as_object() else { return count };

        let error = self.error(path, json!({"no-such-key": 1}));
        let (_, taken) = error.split_once("The keys here are ").unwrap_or_else(|| panic!("{path:?}: {error}"));
        let described: BTreeSet<&str> = properties.keys().map(String::as_str).collect();
        assert_eq!(described, taken.split(", ").collect(), "docs/config.schema.json differs at {path:?}");
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        for (key, property) in properties {
            assert!(self.manual.contains(key), "docs/config.md lacks `{key}`");
            let others = required.iter().map(|other| other.as_str().unwrap()).filter(|other| other != key);
            let error = self.error(path, others.map(|other| (other, "text")).collect());
            let is_missed = error.contains("missing") && error.contains(&format!("`{key}`"));
            assert_eq!(is_missed, required.contains(&json!(key)), "{key} at {path:?}: {error}");
            count += self.compare(property, &[path, &[key]].concat());
        }
        count + 1
    }
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repo(path)).unwrap()
}

#[test]
fn the_schema_has_the_parsers_keys_and_requires_what_it_requires() {
    let root = serde_json::from_str(&read("docs/config.schema.json")).unwrap();
    let walk = Walk { root, dir: Workdir::new(), manual: read("docs/config.md") };
    assert!(walk.compare(&walk.root, &[]) >= 8);
}

#[test]
fn the_manuals_examples_are_valid() {
    let dir = Workdir::new();
    dir.write("acme.pub", read("tests/fixtures/0.1/acme.pub")).write("corp-ca.pem", "");
    let pages = read("docs/config.md") + &read("docs/distribution.md");
    let examples: Vec<&str> = pages.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        dir.write("kubehale.yaml", example);
        let _builder = kubehale::Checker::builder().config_file(dir.path("kubehale.yaml")).unwrap();
    }
}

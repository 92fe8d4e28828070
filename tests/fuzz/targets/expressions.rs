//! The languages of the rules `condition` and `cel`.
//!
//! These run natively here, with no fuel to stop them. So an expression that can ask for any amount of work is only parsed.

use super::{Seeds, Target, text_file};
use kubehale_sdk::testing::Case;
use kubehale_sdk::{Rule, Status};
use serde_json::{Value, json};

const WIDGET: &str = r#"{"kind":"Widget","metadata":{"name":"w","labels":{"acme.example/tier":"gold"}},
    "spec":{"replicas":2,"ratio":0.5,"up":true,"none":null,"zones":["a","é\"\\"],"empty":[],"config":"{\"on\": true}"},
    "status":{"phase":"Running","since":"2025-12-31T23:00:00Z","conditions":[
        {"type":"Synced","status":"True","tries":1,"tags":["x"]},{"type":"Ready","status":"False","tries":4,"reason":""}]}}"#;

/// The rows of the tables in a file of tests, from the first word that is not an answer.
fn rows(path: &str, is_row: fn(&str) -> bool) -> Seeds {
    let text = text_file(path);
    let rows = text.lines().map(str::trim).filter(|line| is_row(line));
    let seeds: Seeds = rows
        .map(|row| ["yes ", "no  ", "jq: "].iter().fold(row, |row, start| row.trim_start_matches(start)).into())
        .collect();
    assert!(!seeds.is_empty(), "{path} has no table");
    seeds
}

fn has_answer(line: &str) -> bool {
    line.starts_with("yes ") || line.starts_with("no  ")
}

/// Whether the expression holds of the widget, `None` if that cannot be told yet. An error has a place in the expression.
fn holds(rule: Rule, key: &str, source: &str, is_run: bool) -> Result<Option<bool>, ()> {
    let object = if is_run { WIDGET } else { r#"{"metadata":{"deletionTimestamp":"2026-01-01T00:00:00Z"}}"# };
    let params = if key == "for" { json!({key: [source]}) } else { json!({key: source}) };
    match Case::new(object).params(params).try_judge(rule) {
        Ok(verdict) => Ok((is_run && verdict.reason != "FieldNotSet").then_some(verdict.status == Status::Healthy)),
        Err(_) if source.is_empty() => Err(()),
        Err(error) => {
            let place: Vec<usize> = error.split(':').skip(1).take(2).map(|it| it.parse().expect(&error)).collect();
            let line = if key == "for" { source } else { source.split('\n').nth(place[0] - 1).expect(&error) };
            assert!(place[1] <= line.chars().count() + 1, "{error}");
            Err(())
        }
    }
}

fn condition(key: &str, source: &str, is_run: bool) -> Result<Option<bool>, ()> {
    holds(kubehale_rule_condition::RULE, key, source, is_run)
}

fn count(text: &str, words: &str) -> usize {
    words.split(' ').map(|word| text.matches(word).count()).sum()
}

/// Whether serde_json finds a value, if the text is only keys between dots.
fn exists(path: &str) -> Option<bool> {
    let is_plain = path.split('.').all(|key| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphabetic()));
    is_plain.then(|| {
        serde_json::from_str::<Value>(WIDGET).unwrap().pointer(&format!("/{}", path.replace('.', "/"))).is_some()
    })
}

/// A selector holds as serde_json says, as a failure condition too, and where the path starts in text and not in the index.
pub const GJSON: Target = Target {
    name: "gjson",
    seeds: || rows("rules/condition/tests/condition/selectors.rs", has_answer),
    check: |bytes| {
        let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.trim_start().starts_with("jq:")) else {
            return;
        };
        let is_run = count(text, ", @tostr @dig @dig @group") < 8;
        let Ok(Some(answer)) = condition("success", text, is_run) else { return };
        assert_eq!(exists(text).unwrap_or(answer), answer);
        if !text.contains(',') {
            assert_eq!(condition("failure", text, true), Ok(Some(!answer)));
        }
        if text.starts_with(char::is_alphabetic) && text.len() < 150 {
            assert_eq!(condition("success", &format!("@this.{text}"), true), Ok(Some(answer)));
        }
    },
};

/// A path leads somewhere as serde_json says, and means the same in braces.
pub const JSONPATH: Target = Target {
    name: "jsonpath",
    seeds: || rows("rules/condition/tests/condition/kubectl.rs", has_answer),
    check: |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return };
        let is_run = count(text, ", ..") < 8;
        let Ok(Some(answer)) = condition("for", text, is_run) else { return };
        let Some(path) = text.strip_prefix("jsonpath=") else { return };
        assert_eq!(exists(path.strip_prefix('.').unwrap_or(path)).unwrap_or(answer), answer);
        if !path.contains(['{', '=', '\\']) {
            assert_eq!(condition("for", &format!("jsonpath={{{path}}}"), true), Ok(Some(answer)));
        }
    },
};

/// A program gives the same on the fields that it reaches as on the whole object, which `. |` asks for.
pub const JQ: Target = Target {
    name: "jq",
    seeds: || rows("rules/condition/tests/condition/jq.rs", has_answer),
    check: |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return };
        let is_run = count(text, "def repeat range while until recurse limit combinations *") == 0
            && count(text, "| .. sub join") < 8;
        if let Ok(Some(answer)) = condition("success", &format!("jq:{text}"), is_run) {
            assert_eq!(condition("success", &format!("jq:. | {text}"), true), Ok(Some(answer)));
        }
    },
};

/// An expression in brackets is the same, and its negation the opposite; a string of JSON is what serde_json reads.
pub const CEL: Target = Target {
    name: "cel",
    seeds: || {
        let rows = rows("rules/cel/tests/cel/language.rs", |line| !line.contains(';') && line.contains(['(', '+']));
        [rows, vec![br#""a\u00e9\n\\""#.into()]].concat()
    },
    check: |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return };
        let cel = |source: &str, is_run| holds(kubehale_rule_cel::RULE, "current", source, is_run);
        let is_run = count(text, "all exists map filter Map replace join") < 6;
        if let (Ok(answer), true) = (cel(text, is_run), is_run && text.len() < 100) {
            assert_eq!(cel(&format!("!({text}\n)"), true), Ok(answer.map(|answer| !answer)));
        }
        if let Ok(string) = serde_json::from_str::<String>(text) {
            let escaped: String = string.chars().map(|c| format!("\\U{:08x}", u32::from(c))).collect();
            let answer = cel(&format!("{text} == '{escaped}'"), true);
            // CEL has neither `\/` nor surrogates.
            assert!(answer == Ok(Some(true)) || (answer.is_err() && count(text, "\\/ \\ud \\uD") > 0));
        }
    },
};

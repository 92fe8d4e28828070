//! Runs Argo CD's `health_test.yaml` files, each with the `health.lua` beside it.

use super::case::{self, Case};
use super::expectation::{Answer, Expectation};
use super::trial::Trial;
use super::{Arguments, report};
use crate::cli::author::CASES_FILE;
use crate::cli::{Exit, output};
use anyhow::{Context, Result, anyhow, bail, ensure};
use kubehale::{Binding, Checker, Object, Rule};
use serde_json::{Value, json};
use std::collections::hash_map::{Entry, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const SUITE_FILE: &str = "health_test.yaml";
const SCRIPT_FILE: &str = "health.lua";
const FORM: &str = "write tests: [{inputPath, healthStatus: {status, message}}]";

/// `resource_customizations/GROUP/KIND` is as deep as a checkout of Argo CD has them.
const MAX_DEPTH: usize = 3;

/// The directories with a suite, in and below one that has no cases of kubehale's own.
pub fn suites(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if !dir.join(CASES_FILE).exists() {
        collect(dir, 0, &mut found)?;
    }
    found.sort();
    Ok(found)
}

fn collect(dir: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<()> {
    if dir.join(SUITE_FILE).exists() {
        found.push(dir.to_owned());
    }
    if depth < MAX_DEPTH {
        let entries = std::fs::read_dir(dir).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        for entry in entries.with_context(|| format!("cannot read {}", dir.display()))? {
            if entry.path().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
                collect(&entry.path(), depth + 1, found)?;
            }
        }
    }
    Ok(())
}

pub fn run(suites: &[PathBuf], arguments: &Arguments) -> Result<Exit> {
    let rule = arguments.rule.as_ref().map(|file| Rule::from_file(file, None)).transpose()?;
    let (mut cases, mut outcomes) = (Vec::new(), Vec::new());
    for dir in suites {
        let mut checkers = HashMap::new();
        for case in read(dir, &arguments.dir)? {
            if arguments.filter.as_ref().is_some_and(|text| !case.name.contains(text)) {
                continue;
            }
            let checker = match checkers.entry(script_for(&case.object, dir)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let checker = checker(rule.as_ref(), new.key())?;
                    new.insert(checker)
                }
            };
            outcomes.push(checker.evaluate(case.object.as_json())?);
            cases.push(case);
        }
    }
    ensure!(!cases.is_empty(), "there is no test to run in {}", arguments.dir.display());
    let trials = cases.iter().zip(outcomes).map(|(case, outcome)| {
        let failures = case.expect.differences(&Answer::of(&outcome));
        Trial { case, outcome: Some(outcome), failures, warnings: Vec::new() }
    });
    let trials: Vec<Trial<'_>> = trials.collect();
    output::print(|out| report::write(&trials, arguments.logs, out))?;
    Ok(Exit::of(trials.iter().all(Trial::passes)))
}

/// Argo CD asks its whole library, where the kind's own script wins over one for `_`.
fn script_for(object: &Object, suite: &Path) -> PathBuf {
    let (group, kind) = (object.id().group(), object.id().kind());
    let is_name = |part: &str| part.starts_with(char::is_alphanumeric) && !part.contains(['/', '\\', ':']);
    let own = suite.join("../..").join(group).join(kind).join(SCRIPT_FILE);
    let is_for_many = suite.canonicalize().is_ok_and(|suite| suite.iter().rev().take(2).any(is_wildcard));
    if is_for_many && is_name(group) && is_name(kind) && own.exists() { own } else { suite.join(SCRIPT_FILE) }
}

fn is_wildcard(name: &OsStr) -> bool {
    matches!(name.as_encoded_bytes(), [b'_'] | [b'_', b'.', ..])
}

fn checker(rule: Option<&Rule>, script: &Path) -> Result<Checker> {
    let binding = rule.cloned().map_or_else(|| Binding::script_file(script), |rule| Ok(Binding::new(rule)))?;
    // The inputs are the author's own, and Argo CD shows its scripts a Secret's values.
    Ok(Checker::builder().user_cache().keep_logs(true).bind_all(binding.secrets(true)).build()?)
}

/// Argo CD reads these files with keys in any case.
fn field<'a>(map: &'a Value, name: &str) -> &'a Value {
    let mut entries = map.as_object().into_iter().flatten();
    entries.find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value)).unwrap_or(&Value::Null)
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, Into::into)
}

fn read(dir: &Path, root: &Path) -> Result<Vec<Case>> {
    let file = dir.join(SUITE_FILE);
    let name = file.display().to_string();
    let content = case::read_text(&file).with_context(|| format!("cannot read {name}"))?;
    let options = serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
    let documents: Vec<Value> = serde_saphyr::from_multiple_with_options(&content, options)
        .map_err(|error| anyhow!("{name}: {}", error.without_snippet()))?;
    let tests: Vec<&Value> =
        documents.iter().filter_map(|document| field(document, "tests").as_array()).flatten().collect();
    ensure!(!tests.is_empty(), "{name} holds no test; {FORM}");
    let cases = tests.into_iter().zip(1..).map(|(test, number)| {
        let place = format!("{name}: test {number}");
        case_of(test, dir, root, place.clone()).context(place)
    });
    cases.collect()
}

fn case_of(test: &Value, dir: &Path, root: &Path, place: String) -> Result<Case> {
    let input = dir.join(field(test, "inputPath").as_str().with_context(|| format!("`inputPath` is missing; {FORM}"))?);
    // Argo CD too takes the first.
    let object = Object::read_path(&input)?.into_iter().next();
    let object = object.with_context(|| format!("{} holds no object", input.display()))?;
    let expect = expectation(field(test, "healthStatus"), &object)?;
    let name = input.strip_prefix(root).unwrap_or(&input).display().to_string();
    Ok(Case { name, place, object, related: Vec::new(), params: json!({}), now: SystemTime::now(), expect })
}

/// What the Lua interpreter makes of the health that Argo CD expects.
fn expectation(health: &Value, object: &Object) -> Result<Expectation> {
    let (word, message) = (text(field(health, "status")), text(field(health, "message")));
    let is_deleted = !text(&serde_json::to_value(object)?["metadata"]["deletionTimestamp"]).is_empty();
    Ok(serde_json::from_value(match (word.as_str(), message.as_str()) {
        _ if is_deleted => json!({"status": "terminating"}),
        ("", _) => json!({"status": "unknown", "reason": "NoVerdict"}),
        ("Unknown", "Lua returned an invalid health status") => json!({"status": "unknown", "reason": "InvalidStatus"}),
        ("Missing" | "Unknown", _) => json!({"status": "unknown", "reason": word, "message": message}),
        ("Healthy" | "Progressing" | "Suspended" | "Degraded", _) => {
            json!({"status": word.to_lowercase(), "message": message})
        }
        _ => bail!("{word:?} is not a status; use Healthy, Progressing, Suspended, Degraded, Missing or Unknown"),
    })?)
}

//! Flux's `healthCheckExprs`: up to three CEL expressions, with Flux's order and environment.
//!
//! The interpreter is this crate's own. It reads the object in place, and knows the place of
//! every error and the values behind every answer, which the `cel` crate does not tell.

mod eval;
mod fault;
mod fold;
mod lexer;
mod library;
mod operators;
mod parser;
mod reads;
mod syntax;
mod value;

use eval::Evaluator;
use fault::Fault;
use kubehale_rule_expression::{Mistake, Parsed};
use kubehale_sdk::{Checks, Json, Object, Status, Verdict};
use serde::Deserialize;
use value::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Params {
    current: Option<String>,
    in_progress: Option<String>,
    failed: Option<String>,
    check_generation: Option<bool>,
}

struct Script {
    /// In the order of evaluation, so `current` is last.
    tests: Vec<Test>,
    check_generation: bool,
}

/// An expression, and the verdict if it is true.
struct Test {
    key: &'static str,
    status: Status,
    reason: &'static str,
    source: String,
    tree: syntax::Expr,
}

thread_local!(static SCRIPT: Parsed<Script> = const { Parsed::new(parse) });

fn check_params() -> Result<(), String> {
    SCRIPT.with(Parsed::check)
}

fn parse() -> Result<Script, String> {
    let params: Params = kubehale_sdk::params()?;
    if params.current.as_deref().is_none_or(str::is_empty) {
        return Err("`current` is missing; give the CEL expression that is true of a healthy object".into());
    }
    let mut tests = Vec::new();
    for (key, status, reason, source) in [
        ("inProgress", Status::Progressing, "InProgress", params.in_progress),
        ("failed", Status::Failed, "Failed", params.failed),
        ("current", Status::Healthy, "Current", params.current),
    ] {
        let Some(source) = source.filter(|source| !source.is_empty()) else { continue };
        let tree = parser::parse(&source).map_err(|mistake| mistake.placed(key, &source))?;
        tests.push(Test { key, status, reason, source, tree });
    }
    Ok(Script { tests, check_generation: params.check_generation == Some(true) })
}

#[kubehale_sdk::rule(skip(paused, generation), check_params = check_params)]
fn cel(object: &Object) -> Result<Verdict, String> {
    let script = SCRIPT.with(Parsed::get)?;
    let lagging = || script.check_generation.then(|| Checks::ALL.skip_paused().apply(object)).flatten();
    if let Some(stale) = other_generation(object).or_else(lagging) {
        return Ok(stale);
    }
    for test in &script.tests {
        if let Some(verdict) = test.judge(object.json())? {
            return Ok(verdict);
        }
    }
    unreachable!("`current` always gives a verdict")
}

/// Flux's own test: any difference counts, but only between integers.
fn other_generation(object: &Object) -> Option<Verdict> {
    let integer = |path| object.at(path).raw().parse::<i64>().ok();
    let (observed, generation) = (integer("status.observedGeneration")?, integer("metadata.generation")?);
    (observed != generation).then(|| Verdict::stale(observed, generation))
}

impl Test {
    /// Nothing if the next expression is to be asked.
    fn judge(&self, object: Json<'_>) -> Result<Option<Verdict>, String> {
        let key = self.key;
        let broke = |at, message| Err(Mistake { at, message }.placed(key, &self.source));
        let mut evaluator = Evaluator::new(object);
        let (verdict, answer) = match evaluator.eval(&self.tree) {
            Ok(Value::Bool(true)) => (Verdict::new(self.status).reason(self.reason), " is true"),
            Ok(Value::Bool(false)) if self.status != Status::Healthy => return Ok(None),
            Ok(Value::Bool(false)) => (Verdict::progressing().reason("NotCurrent"), " is false"),
            Ok(other) => return broke(self.tree.at, format!("the result is {}, not a bool", other.described())),
            Err(error) => match error.fault {
                Fault::NotWritten(read) => {
                    let message = [key, " cannot be told yet: ", &read.describe(object)].concat();
                    return Ok(Some(Verdict::progressing().reason("FieldNotSet").message(message)));
                }
                Fault::NoOverload => return broke(error.at, "these types do not go together".into()),
                Fault::Invalid(message) => return broke(error.at, message),
            },
        };
        let reads = evaluator.reads.describe(object);
        Ok(Some(verdict.message([key, answer, if reads.is_empty() { "" } else { ": " }, &reads].concat())))
    }
}

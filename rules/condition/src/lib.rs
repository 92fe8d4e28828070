//! Conditions on an object's fields: Argo Workflows' selectors, jq, and `kubectl wait --for`.

mod cursor;
mod gjson;
mod jq;
mod jsonpath;
mod kubectl;
mod selector;
mod workflows;

use kubehale_rule_expression::Parsed;
use kubehale_sdk::{Checks, Object, Verdict};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Params {
    success: Option<String>,
    failure: Option<String>,
    r#for: Option<Vec<String>>,
    check_generation: Option<bool>,
}

struct Script {
    dialect: Dialect,
    check_generation: bool,
}

enum Dialect {
    Workflows(Box<workflows::Conditions>),
    Kubectl(kubectl::Waits),
}

thread_local!(static SCRIPT: Parsed<Script> = const { Parsed::new(parse) });

fn check_params() -> Result<(), String> {
    SCRIPT.with(Parsed::check)
}

fn parse() -> Result<Script, String> {
    let Params { success, failure, r#for, check_generation } = kubehale_sdk::params()?;
    let dialect = match (success, failure.filter(|failure| !failure.is_empty()), r#for.unwrap_or_default()) {
        (None, None, waits) if waits.is_empty() => return Err("give `success`, `failure` or `for`".into()),
        (None, None, waits) => Dialect::Kubectl(kubectl::Waits::parse(waits)?),
        (success, failure, waits) if waits.is_empty() => {
            Dialect::Workflows(Box::new(workflows::Conditions::parse(success, failure)?))
        }
        _ => return Err("`for` cannot go with `success` or `failure`".into()),
    };
    Ok(Script { dialect, check_generation: check_generation == Some(true) })
}

#[kubehale_sdk::rule(skip(paused, generation), check_params = check_params)]
fn condition(object: &Object) -> Result<Verdict, String> {
    let script = SCRIPT.with(Parsed::get)?;
    if let Some(stale) = script.check_generation.then(|| Checks::ALL.skip_paused().apply(object)).flatten() {
        return Ok(stale);
    }
    match &script.dialect {
        Dialect::Workflows(conditions) => conditions.judge(object.json()),
        Dialect::Kubectl(waits) => waits.judge(object.json()),
    }
}

/// Whether a condition holds, and in words why.
struct Finding {
    holds: bool,
    why: String,
}

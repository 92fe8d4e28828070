//! Finds the classic mistakes of health rules, by altering the object of a case that passes.

use super::expectation::Answer;
use anyhow::Result;
use kubehale::{Object, Outcome, Status};
use serde_json::{Value, json};

type Judge<'a> = dyn Fn(&Object) -> kubehale::Result<Outcome> + 'a;

/// Changes an object; `None` if it has nothing to change.
type Alteration = fn(&mut Value) -> Option<()>;

/// After any of these, no object is healthy.
const NEVER_HEALTHY: [(Alteration, &str); 3] = [
    (remove_status, "still healthy with no status, so a new object passes before its controller has seen it"),
    (outdate_status, "still healthy with a stale generation, so a change passes before its controller has seen it"),
    (delete, "still healthy while being deleted"),
];

pub fn look_for(object: &Object, outcome: &Outcome, judge: &Judge<'_>) -> Result<Vec<String>> {
    let object = serde_json::to_value(object)?;
    let judge_altered = |alter: Alteration| -> Result<Option<Outcome>> {
        let mut altered = object.clone();
        Ok(alter(&mut altered).map(|()| judge(&Object::new(&altered)?)).transpose()?)
    };

    let mut warnings = Vec::new();
    if outcome.status() == Status::Healthy {
        for (alter, warning) in NEVER_HEALTHY {
            if judge_altered(alter)?.is_some_and(|altered| altered.status() == Status::Healthy) {
                warnings.push(warning.into());
            }
        }
    }
    // With one more condition, even a list of one has two orders.
    let reorderings = [
        (Some(outcome.clone()), judge_altered(reverse_conditions)?),
        (judge_altered(add_condition)?, judge_altered(|object| add_condition(object).and(reverse_conditions(object)))?),
    ];
    let answer = |outcome: Option<Outcome>| Some(Answer::of(&outcome?).without_quoted_conditions());
    let change = reorderings.into_iter().find_map(|(one, other)| answer(one)?.change_to(&answer(other)?));
    warnings.extend(change.map(|change| format!("depends on the order of conditions: in reverse, {change}")));
    Ok(warnings)
}

fn remove_status(object: &mut Value) -> Option<()> {
    let status = object.as_object_mut()?.remove("status")?;
    status.as_object().is_some_and(|fields| !fields.is_empty()).then_some(())
}

/// Moves the object to a generation beyond any that its status names.
fn outdate_status(object: &mut Value) -> Option<()> {
    let generation = newest_observed(object.get("status")?)?.checked_add(1)?;
    set_metadata(object, "generation", generation.into())
}

fn newest_observed(value: &Value) -> Option<i64> {
    match value {
        Value::Array(items) => items.iter().filter_map(newest_observed).max(),
        Value::Object(fields) => {
            let own =
                fields.get("observedGeneration").and_then(|own| own.as_i64().or_else(|| own.as_str()?.parse().ok()));
            fields.values().filter_map(newest_observed).chain(own).max()
        }
        _ => None,
    }
}

fn delete(object: &mut Value) -> Option<()> {
    set_metadata(object, "deletionTimestamp", "2026-01-01T00:00:00Z".into())
}

fn set_metadata(object: &mut Value, key: &str, value: Value) -> Option<()> {
    let metadata = object.as_object_mut()?.entry("metadata").or_insert(json!({}));
    metadata.as_object_mut()?.insert(key.into(), value);
    Some(())
}

fn reverse_conditions(object: &mut Value) -> Option<()> {
    change_conditions(object.get_mut("status")?, |conditions| conditions.reverse())
}

fn add_condition(object: &mut Value) -> Option<()> {
    change_conditions(object.get_mut("status")?, |conditions| {
        conditions.push(json!({"type": "Unrelated", "status": "Unknown", "reason": "Unrelated", "message": ""}));
    })
}

/// Changes every list of conditions, at any depth; `None` if there is none.
fn change_conditions(value: &mut Value, change: fn(&mut Vec<Value>)) -> Option<()> {
    let own = value.get_mut("conditions").and_then(Value::as_array_mut).map(change);
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    children.into_iter().fold(own, |changed, child| change_conditions(child, change).or(changed))
}

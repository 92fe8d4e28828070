//! Objects as no controller would write them.

use serde_json::{Value, json};

/// Copies of a value, each with one part missing, of another type, or extreme.
pub fn damaged(value: &Value) -> Vec<Value> {
    let mut copies = vec![Value::Null, json!(i64::MIN), json!(i64::MAX), json!("é"), json!([true]), json!({})];
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                copies.extend(damaged(item).into_iter().map(|part| changed(value, |copy| copy[index] = part)));
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                copies.push(members.clone().into_iter().filter(|(other, _)| other != key).collect());
                copies.extend(damaged(member).into_iter().map(|part| changed(value, |copy| copy[key] = part)));
            }
        }
        _ => {}
    }
    copies
}

fn changed(value: &Value, change: impl FnOnce(&mut Value)) -> Value {
    let mut copy = value.clone();
    change(&mut copy);
    copy
}

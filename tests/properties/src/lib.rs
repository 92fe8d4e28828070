//! What must hold for every verdict of every built-in rule, and a search for objects to try it on.

mod damage;
mod explore;

pub use damage::damaged;
pub use explore::{Vocabulary, explore};

use kubehale_sdk::{Status, Verdict};
use serde_json::{Value, json};

/// A rule, with whatever it may look up.
pub type Judge<'a> = &'a dyn Fn(&Value) -> Verdict;

/// The order of conditions changes no status, and neither deletion nor an old status is healthy.
#[track_caller]
pub fn assert_sound(object: &Value, judge: Judge<'_>) {
    let status = judge(object).status;
    for reorder in [<[Value]>::reverse, |list: &mut [Value]| list.rotate_left(list.len().min(1))] {
        let reordered = with_conditions(object, &|list| reorder(list));
        assert_eq!(judge(&reordered).status, status, "the order of conditions matters in {object}");
    }

    let mut deleted = object.clone();
    deleted["metadata"]["deletionTimestamp"] = json!("2025-12-31T00:00:00Z");
    assert_ne!(judge(&deleted).status, Status::Healthy, "healthy while being deleted: {deleted}");

    let mut stale = object.clone();
    (stale["metadata"]["generation"], stale["status"]["observedGeneration"]) = (json!(8), json!(7));
    assert_ne!(judge(&stale).status, Status::Healthy, "healthy on an old status: {stale}");
}

/// An object that is healthy only thanks to its conditions is not, once they are of an older generation.
#[track_caller]
pub fn assert_old_conditions_prove_nothing(object: &Value, judge: Judge<'_>) {
    let is_healthy = |object: &Value| judge(object).status == Status::Healthy;
    let age = |list: &mut Vec<Value>| {
        list.iter_mut().filter(|item| item.is_object()).for_each(|item| item["observedGeneration"] = json!(1));
    };
    if is_healthy(object) && !is_healthy(&with_conditions(object, &Vec::clear)) {
        let stale = with_conditions(object, &age);
        assert!(!is_healthy(&stale), "healthy on old conditions: {stale}");
    }
}

/// A copy in which every list of conditions, at any depth, is changed.
fn with_conditions(value: &Value, change: &dyn Fn(&mut Vec<Value>)) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| with_conditions(item, change)).collect(),
        Value::Object(members) => {
            let copies = members.iter().map(|(key, member)| {
                let mut copy = with_conditions(member, change);
                if let (Value::Array(list), "conditions") = (&mut copy, key.as_str()) {
                    change(list);
                }
                (key.clone(), copy)
            });
            copies.collect()
        }
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches a faulty rule, which is sound until its first condition is `Ready`.
    fn search(fault: fn(&Value) -> bool) {
        let judge = |object: &Value| {
            let ready = object["status"]["conditions"][0]["type"] == "Ready";
            if ready && fault(object) { Verdict::healthy() } else { Verdict::progressing() }
        };
        for object in explore("acme.example/v1", "Widget", &Vocabulary::of(r#""Ready|Synced""#), 200, &judge) {
            assert_old_conditions_prove_nothing(&object, &judge);
            assert_sound(&object, &judge);
        }
    }

    #[test]
    #[should_panic(expected = "healthy on old conditions")]
    fn a_rule_that_trusts_old_conditions_is_caught() {
        search(|_| true);
    }

    #[test]
    #[should_panic(expected = "the order of conditions matters")]
    fn a_rule_that_reads_the_first_condition_is_caught() {
        search(|object| {
            let conditions = &object["status"]["conditions"];
            conditions[1].is_object() && conditions[0]["observedGeneration"] != 1
        });
    }
}

//! What must hold for every object of every kind.

use crate::kind::Kind;
use crate::manifest::{COMMON_READS, own_reads};
use crate::pattern::entries;
use kubehale_sdk::testing::{Case, object as parse};
use kubehale_sdk::{Status, Verdict};
use serde_json::{Value, json};

/// What the host passes whatever the manifest says.
const ALWAYS_PASSED: &str = "apiVersion|kind|metadata|spec.paused|spec.suspend|status.observedGeneration";

#[track_caller]
pub(super) fn judge_and_check(object: &Value, related: &[Value]) -> Verdict {
    let parsed = parse(object);
    let Some(kind) = crate::dispatch::find(parsed.group(), parsed.kind()) else { panic!("not declared: {object}") };
    let verdict = judge(object, related);
    assert!(!verdict.reason.is_empty(), "{verdict:?} has no reason");
    assert_eq!(judge_as_hosted(kind, object, related), verdict, "a path or a lookup is not declared, for {object}");

    for reorder in [<[Value]>::reverse, |list: &mut [Value]| list.rotate_left(list.len().min(1))] {
        let mut reordered = object.clone();
        reorder_conditions(&mut reordered, reorder);
        assert_eq!(judge(&reordered, related).status, verdict.status, "the order of conditions matters in {object}");
    }

    let mut deleted = object.clone();
    deleted["metadata"]["deletionTimestamp"] = json!("2025-12-31T00:00:00Z");
    assert_ne!(judge(&deleted, related).status, Status::Healthy, "healthy while being deleted: {deleted}");

    // A kind that skips this check keeps its generation somewhere else, and needs a test of its own.
    if kind.checks != kind.checks.skip_generation() {
        let mut stale = object.clone();
        (stale["metadata"]["generation"], stale["status"]["observedGeneration"]) = (json!(8), json!(7));
        assert_ne!(judge(&stale, related).status, Status::Healthy, "healthy on an old status: {stale}");
    }

    for broken in damaged(object) {
        let _ = judge(&broken, related);
    }
    for broken in related.iter().flat_map(damaged) {
        let _ = judge(object, &[broken]);
    }
    verdict
}

fn judge(object: &Value, related: &[Value]) -> Verdict {
    related.iter().fold(Case::new(object), Case::related).judge(crate::RULE)
}

/// Shows the rule only what the kind declares.
fn judge_as_hosted(kind: &Kind, object: &Value, related: &[Value]) -> Verdict {
    let cut = |object: &Value, mut reads: Vec<&str>| {
        reads.extend(entries(ALWAYS_PASSED));
        project(object, &reads).unwrap_or_default()
    };
    let visible = related.iter().filter_map(|other| {
        let parsed = parse(other);
        let lookup =
            kind.lookups.iter().find(|lookup| (lookup.group, lookup.kind) == (parsed.group(), parsed.kind()))?;
        Some(cut(other, entries(lookup.reads).collect()))
    });
    judge(&cut(object, [own_reads(kind), vec![COMMON_READS]].concat()), &visible.collect::<Vec<_>>())
}

fn project(value: &Value, paths: &[&str]) -> Option<Value> {
    match value {
        Value::Array(items) => Some(items.iter().filter_map(|item| project(item, paths)).collect()),
        Value::Object(members) => {
            let kept = members.iter().filter_map(|(key, member)| {
                let inner: Vec<&str> =
                    paths.iter().filter_map(|path| path.strip_prefix(key)?.strip_prefix('.')).collect();
                match paths.contains(&key.as_str()) {
                    true => Some((key.clone(), member.clone())),
                    false if inner.is_empty() => None,
                    false => Some((key.clone(), project(member, &inner)?)),
                }
            });
            Some(kept.collect())
        }
        _ => None,
    }
}

fn reorder_conditions(value: &mut Value, reorder: fn(&mut [Value])) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| reorder_conditions(item, reorder)),
        Value::Object(members) => {
            for (key, member) in members {
                match member {
                    Value::Array(list) if key == "conditions" => reorder(list),
                    _ => reorder_conditions(member, reorder),
                }
            }
        }
        _ => {}
    }
}

/// Copies of a value, each with one part missing, of another type, or extreme.
fn damaged(value: &Value) -> Vec<Value> {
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

//! What must hold for every object of every kind.

use crate::kind::Kind;
use crate::manifest::{COMMON_READS, own_reads};
use crate::pattern::entries;
use kubehale_properties::{assert_sound, damaged};
use kubehale_sdk::Verdict;
use kubehale_sdk::testing::{Case, object as parse};
use serde_json::Value;

/// What the host passes whatever the manifest says.
const ALWAYS_PASSED: &str = "apiVersion|kind|metadata|spec.paused|spec.suspend|status.observedGeneration";

#[track_caller]
pub(super) fn judge_and_check(object: &Value, related: &[Value], params: &Value) -> Verdict {
    let judge = |object: &Value, related: &[Value]| judge(object, related, params);
    let parsed = parse(object);
    let Some(kind) = crate::dispatch::find(parsed.group(), parsed.kind()) else { panic!("not declared: {object}") };
    let verdict = judge(object, related);
    assert!(!verdict.reason.is_empty(), "{verdict:?} has no reason");
    assert_declared(kind, object, related, params);
    assert_sound(object, &|object| judge(object, related));
    for broken in damaged(object) {
        let _ = judge(&broken, related);
    }
    for broken in related.iter().flat_map(damaged) {
        let _ = judge(object, &[broken]);
    }
    verdict
}

#[track_caller]
pub(super) fn assert_declared(kind: &Kind, object: &Value, related: &[Value], params: &Value) {
    let (hosted, whole) = (judge_as_hosted(kind, object, related, params), judge(object, related, params));
    assert_eq!(hosted, whole, "a path or a lookup is not declared, for {object}");
}

pub(super) fn judge(object: &Value, related: &[Value], params: &Value) -> Verdict {
    related.iter().fold(Case::new(object).params(params), Case::related).judge(crate::RULE)
}

/// Shows the rule only what the kind declares.
fn judge_as_hosted(kind: &Kind, object: &Value, related: &[Value], params: &Value) -> Verdict {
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
    judge(&cut(object, [own_reads(kind), vec![COMMON_READS]].concat()), &visible.collect::<Vec<_>>(), params)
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

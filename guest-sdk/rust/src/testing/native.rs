//! The host's functions, answered from the running test's [`Case`].

use super::{Case, object};
use crate::{Object, Select};
use std::cell::RefCell;

thread_local! {
    static CASE: RefCell<Case> = RefCell::new(Case::new("{}"));
}

pub(super) fn answer_from(case: Case) {
    CASE.set(case);
}

pub(crate) fn params() -> String {
    CASE.with_borrow(|case| case.params.clone())
}

pub(crate) fn now() -> i64 {
    CASE.with_borrow(|case| case.now)
}

pub(crate) fn reports_status() -> Option<bool> {
    CASE.with_borrow(|case| case.reports_status)
}

pub(crate) fn log(message: &str) {
    eprintln!("{message}");
}

pub(crate) fn lookup(api_version: &str, kind: &str, which: Select<'_>) -> Option<Vec<String>> {
    CASE.with_borrow(|case| {
        case.visible.iter().find(|seen| seen.0 == api_version && seen.1 == kind)?;
        let judged = object(&case.object);
        let mut found: Vec<Object> = case.related.iter().map(object).collect();
        found.retain(|other| {
            (other.api_version(), other.kind()) == (api_version, kind)
                && ["", judged.namespace()].contains(&other.namespace())
                && selects(which, other)
        });
        found.sort_by(|a, b| a.name().cmp(b.name()));
        Some(found.iter().map(|other| other.json().raw().to_owned()).collect())
    })
}

fn selects(which: Select<'_>, object: &Object) -> bool {
    match which {
        Select::Named(name) => object.name() == name,
        Select::OwnedBy(uid) => {
            !uid.is_empty() && object.at("metadata.ownerReferences").items().any(|owner| owner.get("uid").text() == uid)
        }
        Select::Labelled(selector) => {
            let mut in_set = false;
            let mut requirements = selector.split(|c| {
                in_set = c == '(' || (in_set && c != ')');
                c == ',' && !in_set
            });
            requirements.all(|requirement| meets(requirement.trim(), object))
        }
    }
}

fn meets(requirement: &str, object: &Object) -> bool {
    for (operator, wanted) in [(" notin", false), (" in", true), ("!=", false), ("==", true), ("=", true)] {
        let Some((key, values)) = requirement.split_once(operator) else { continue };
        if operator.starts_with(' ') && !values.trim_start().starts_with('(') {
            continue;
        }
        let mut values = values.trim().trim_matches(['(', ')']).split(',');
        return object.label(key.trim()).is_some_and(|label| values.any(|value| value.trim() == label)) == wanted;
    }
    match requirement.strip_prefix('!') {
        Some(key) => object.label(key.trim()).is_none(),
        None => requirement.is_empty() || object.label(requirement).is_some(),
    }
}

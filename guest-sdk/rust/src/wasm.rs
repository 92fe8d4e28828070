//! The component's side of `wit/rule.wit`.

#![allow(missing_docs)]

use crate::{Rule, Select, Status, Verdict};
use bindings::kubehale::rule::{host, types};
use std::marker::PhantomData;

pub mod bindings {
    wit_bindgen::generate!({ world: "configurable-rule", pub_export_macro: true });
}

pub(crate) use host::{log, now, params, reports_status};

pub(crate) fn lookup(api_version: &str, kind: &str, which: Select<'_>) -> Option<Vec<String>> {
    let which = match which {
        Select::Named(name) => host::Selection::Named(name.into()),
        Select::Labelled(selector) => host::Selection::Labelled(selector.into()),
        Select::OwnedBy(uid) => host::Selection::OwnedBy(uid.into()),
    };
    host::lookup(api_version, kind, &which)
}

pub trait Exported {
    const RULE: Rule;
}

pub struct Exports<R>(PhantomData<R>);

impl<R: Exported> bindings::Guest for Exports<R> {
    fn evaluate(object: String) -> Result<types::Verdict, String> {
        report_panics();
        (R::RULE.evaluate)(object).map(lower)
    }

    fn check_params() -> Result<(), String> {
        report_panics();
        (R::RULE.check_params)()
    }
}

/// Without this a panic is a bare trap, and its message is lost.
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("no message");
        match panic.location() {
            Some(place) => host::fail(&format!("panicked at {}:{}: {message}", place.file(), place.line())),
            None => host::fail(&format!("panicked: {message}")),
        }
    }));
}

fn lower(verdict: Verdict) -> types::Verdict {
    let status = match verdict.status {
        Status::Healthy => types::Status::Healthy,
        Status::Progressing => types::Status::Progressing,
        Status::Suspended => types::Status::Suspended,
        Status::Degraded => types::Status::Degraded,
        Status::Failed => types::Status::Failed,
        Status::Terminating => types::Status::Terminating,
        Status::Unknown => types::Status::Unknown,
    };
    let causes = verdict.causes.into_iter().map(|cause| types::Cause {
        api_version: cause.api_version,
        kind: cause.kind,
        name: cause.name,
        message: cause.message,
    });
    types::Verdict {
        status,
        reason: verdict.reason,
        message: verdict.message,
        serving: verdict.serving,
        tolerable: verdict.tolerable,
        finished: verdict.finished,
        recheck_after: verdict.recheck_after,
        causes: causes.collect(),
    }
}

//! A report as a table for people.

use super::table::Columns;
use anstyle::{AnsiColor, Style};
use kubehale::{Outcome, Report, Status};
use rayon::prelude::*;
use std::borrow::Cow;
use std::io::{self, Write};
use std::time::Duration;

/// With more objects than this, the healthy ones would scroll the others off the screen.
const MAX_ROWS_WITH_HEALTHY: usize = 40;

const ROWS_PER_PART: usize = 256;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_rows(&Vec::from_iter(report.outcomes()), false, out)?;
    writeln!(out, "{}", summary(report))
}

/// With the flag that would let each object pass, and how a wait ended.
pub fn write_for_gate(report: &Report, waited: Option<Duration>, out: &mut dyn Write) -> io::Result<()> {
    let shows_all = waited.is_none() || report.outcomes().len() <= MAX_ROWS_WITH_HEALTHY;
    let rows = report.outcomes().iter().filter(|it| shows_all || !it.passes() || it.status() != Status::Healthy);
    write_rows(&Vec::from_iter(rows), true, out)?;
    let ending = match () {
        () if report.timed_out() => "; timed out",
        () if report.was_interrupted() => "; interrupted",
        () if !report.passes() && report.status() != Status::Failed => "; gave up",
        () => ",",
    };
    let after = waited.map_or(String::new(), |waited| format!("{ending} after {:.1}s", waited.as_secs_f64()));
    writeln!(out, "{}{after}", summary(report))
}

fn write_rows(outcomes: &[&Outcome], has_hints: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut namespaces =
        outcomes.iter().map(|outcome| outcome.id().namespace()).filter(|namespace| !namespace.is_empty());
    let first = namespaces.next();
    let shows_namespace = namespaces.any(|namespace| Some(namespace) != first);

    let header = ["STATUS", if shows_namespace { "NAMESPACE" } else { "" }, "KIND", "NAME", "REASON"];
    let mut columns = Columns::default();
    columns.fit(&header);
    let fit = |outcomes: &[&Outcome]| {
        let mut columns = Columns::default();
        for outcome in outcomes {
            columns.fit(&cells(outcome, shows_namespace, String::new()));
            for [label, name, _] in notes(outcome, has_hints) {
                columns.fit(&["", "", &format!("└─ {label}"), &name, ""]);
            }
        }
        columns
    };
    in_parts(outcomes, fit).iter().for_each(|part| columns.widen_to(part));

    if !outcomes.is_empty() {
        columns.write(out, Style::new(), &header)?;
    }
    let render = |outcomes: &[&Outcome]| -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        for outcome in outcomes {
            columns.write(&mut text, style(outcome), &cells(outcome, shows_namespace, explanation(outcome)))?;
            for [label, name, note] in notes(outcome, has_hints) {
                columns.write(&mut text, Style::new(), &["", "", &format!("└─ {label}"), &name, &note])?;
            }
            for line in outcome.logs() {
                columns.write(&mut text, Style::new(), &["", "", "log", "", line])?;
            }
        }
        Ok(text)
    };
    let mut parts = outcomes.chunks(32 * ROWS_PER_PART).flat_map(|batch| in_parts(batch, render));
    parts.try_for_each(|text| out.write_all(&text?))
}

/// What `work` gives for each part of the rows, in order, and on all cores if there are several.
fn in_parts<T: Send>(outcomes: &[&Outcome], work: impl Fn(&[&Outcome]) -> T + Send + Sync) -> Vec<T> {
    match outcomes.len() <= ROWS_PER_PART {
        true => vec![work(outcomes)],
        false => outcomes.par_chunks(ROWS_PER_PART).map(work).collect(),
    }
}

/// What stands below an outcome: a label, a name and a text each.
pub fn notes(outcome: &Outcome, has_hint: bool) -> Vec<[String; 3]> {
    let causes = outcome.causes().iter().map(|cause| [cause.kind(), cause.name(), cause.message()].map(Into::into));
    let event =
        outcome.event().map(|it| ["event".into(), it.name().into(), format!("{}: {}", it.reason(), it.message())]);
    let hint = (has_hint && !outcome.passes()).then(|| way_to_pass(outcome)).flatten();
    causes.chain(event).chain(hint.map(|flag| ["hint".into(), String::new(), flag])).collect()
}

fn way_to_pass(outcome: &Outcome) -> Option<String> {
    let (kind, name) = (outcome.id().kind().to_lowercase(), outcome.id().name());
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte));
    let ignore = if is_plain { format!("--ignore {kind}/{name}") } else { format!("--ignore {kind}") };
    Some(match outcome.status() {
        _ if outcome.reason() == "ClusterUnavailable" => return None,
        // To pass over a release itself would leave nothing of it to judge.
        _ if matches!(outcome.id().group(), "helm.sh" | "zarf.dev") && outcome.rule().is_none() => return None,
        _ if outcome.is_tolerable() => "passes without --strict".into(),
        status @ (Status::Suspended | Status::Unknown | Status::Missing) if outcome.error().is_none() => {
            format!("to let it pass: --allow {status}, or {ignore}")
        }
        _ => format!("to let it pass: {ignore}"),
    })
}

fn cells(outcome: &Outcome, shows_namespace: bool, explanation: String) -> [Cow<'_, str>; 5] {
    let id = outcome.id();
    let namespace = if shows_namespace { id.namespace() } else { "" };
    let name = if id.name().is_empty() { "(no name)" } else { id.name() };
    [status(outcome), namespace.into(), id.kind().into(), name.into(), explanation.into()]
}

fn status(outcome: &Outcome) -> Cow<'static, str> {
    match outcome.status() {
        status if outcome.is_ignored() => format!("{status} (ignored)").into(),
        status if outcome.passes() && status != Status::Healthy => format!("{status} (passes)").into(),
        status => status.as_str().into(),
    }
}

pub fn explanation(outcome: &Outcome) -> String {
    let reason = outcome.error().map_or(outcome.reason(), |error| error.kind().as_str());
    let parts = [reason, outcome.message().trim()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

fn style(outcome: &Outcome) -> Style {
    match outcome.status() {
        Status::Healthy => AnsiColor::Green.on_default(),
        _ if outcome.passes() => Style::new().dimmed(),
        Status::Failed | Status::Degraded | Status::Missing => AnsiColor::Red.on_default(),
        _ => AnsiColor::Yellow.on_default(),
    }
}

/// Such as `1 failed, 2 healthy`, the worst first.
fn summary(report: &Report) -> String {
    let counts: Vec<String> = report.counts().iter().rev().map(|(status, count)| format!("{count} {status}")).collect();
    match report.status() {
        _ if counts.is_empty() => "no objects".into(),
        status if status != Status::Healthy && report.passes() => counts.join(", ") + "; all pass",
        _ => counts.join(", "),
    }
}

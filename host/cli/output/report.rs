//! A report as a table for people.

use super::table::Columns;
use anstyle::{AnsiColor, Style};
use kubehale::{Outcome, Report, Status};
use std::borrow::Cow;
use std::io::{self, Write};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let outcomes = report.outcomes();
    let mut namespaces =
        outcomes.iter().map(|outcome| outcome.id().namespace()).filter(|namespace| !namespace.is_empty());
    let first = namespaces.next();
    let shows_namespace = namespaces.any(|namespace| Some(namespace) != first);

    let header = ["STATUS", if shows_namespace { "NAMESPACE" } else { "" }, "KIND", "NAME", "REASON"];
    let mut columns = Columns::default();
    columns.fit(&header);
    for outcome in outcomes {
        columns.fit(&cells(outcome, shows_namespace, String::new()));
        outcome.causes().iter().for_each(|cause| columns.fit(&["", "", &format!("└─ {}", cause.kind()), "", ""]));
    }

    if !outcomes.is_empty() {
        columns.write(out, Style::new(), &header)?;
    }
    for outcome in outcomes {
        columns.write(out, style(outcome), &cells(outcome, shows_namespace, explanation(outcome)))?;
        for cause in outcome.causes() {
            columns.write(
                out,
                Style::new(),
                &["", "", &format!("└─ {}", cause.kind()), cause.name(), cause.message()],
            )?;
        }
        for line in outcome.logs() {
            columns.write(out, Style::new(), &["", "", "log", "", line])?;
        }
    }
    writeln!(out, "{}", summary(report))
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

fn explanation(outcome: &Outcome) -> String {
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

//! A report as JSON Lines: what has changed, and at last a summary.

use kubehale::{Outcome, Report, Status};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Line<'a> {
    Result(&'a Outcome),
    Removed { api_version: &'a str, kind: &'a str, namespace: &'a str, name: &'a str },
    Summary { status: Status, passes: bool, timed_out: bool, counts: BTreeMap<Status, usize>, warnings: &'a [String] },
}

pub fn between<'a>(before: &'a Report, report: &'a Report) -> impl Iterator<Item = Line<'a>> {
    let removed = before.left_out_of(report).map(Outcome::id).map(|id| Line::Removed {
        api_version: id.api_version(),
        kind: id.kind(),
        namespace: id.namespace(),
        name: id.name(),
    });
    removed.chain(report.changes_since(before).map(Line::Result))
}

pub fn summary(report: &Report) -> Line<'_> {
    Line::Summary {
        status: report.status(),
        passes: report.passes(),
        timed_out: report.timed_out(),
        counts: report.counts(),
        warnings: report.warnings(),
    }
}

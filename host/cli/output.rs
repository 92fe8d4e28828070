//! All that is printed goes through here, so that text from objects and rules stays text.

mod changes;
mod compiling;
mod downloading;
mod escape;
mod junit;
mod report;
mod table;

pub use compiling::compiling;
pub use downloading::downloading;
pub use escape::printable;
pub use report::explanation;
pub use table::Table;

use anstream::ColorChoice;
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use kubehale::Report;
use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    Table,
    Json,
    Jsonl,
    Junit,
}

/// Writes to standard output; each style must come from [`if_coloured`]. A reader that has gone,
/// such as `head`, is no error: the exit status still tells the verdict.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match is_coloured() {
        true => finish(BufWriter::with_capacity(1 << 16, anstream::stdout().lock()), |out| write(out)),
        false => finish(BufWriter::with_capacity(1 << 16, io::stdout().lock()), |out| write(out)),
    }
}

/// The style if standard output takes one. Leaving it out costs far less than stripping it.
pub fn if_coloured(style: Style) -> Style {
    if is_coloured() { style } else { Style::new() }
}

fn is_coloured() -> bool {
    static IS_COLOURED: LazyLock<bool> = LazyLock::new(|| anstream::stdout().current_choice() != ColorChoice::Never);
    *IS_COLOURED
}

fn finish<W: Write>(mut out: W, write: impl FnOnce(&mut W) -> io::Result<()>) -> Result<()> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints one JSON document on one line.
pub fn json(value: &impl serde::Serialize) -> Result<()> {
    json_lines([value])
}

fn json_lines(values: impl IntoIterator<Item = impl serde::Serialize>) -> Result<()> {
    finish(BufWriter::with_capacity(1 << 16, io::stdout().lock()), |out| {
        values.into_iter().try_for_each(|value| {
            value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, escape::TerminalSafeJson))?;
            writeln!(out)
        })
    })
}

/// Prints one line of JSON for each change.
pub fn changes(report: &Report, before: &Report) -> Result<()> {
    json_lines(changes::between(before, report))
}

pub fn report(report: &Report, format: ReportFormat) -> Result<()> {
    match format {
        ReportFormat::Table => print(|out| report::write(report, out)),
        _ => gate_report(report, &Report::default(), format, None),
    }
}

/// The last word of `check` or `wait`; `shown` is the report whose changes were printed last.
pub fn gate_report(report: &Report, shown: &Report, format: ReportFormat, waited: Option<Duration>) -> Result<()> {
    match format {
        ReportFormat::Table => print(|out| report::write_for_gate(report, waited, out)),
        ReportFormat::Json => json(report),
        ReportFormat::Jsonl => json_lines(changes::between(shown, report).chain([changes::summary(report)])),
        ReportFormat::Junit => print(|out| junit::write(report, waited, out)),
    }
}

pub fn error(message: &str) {
    diagnostic(AnsiColor::Red.on_default().bold(), "error", message);
}

pub fn warning(message: &str) {
    diagnostic(AnsiColor::Yellow.on_default().bold(), "warning", message);
}

/// Further lines are indented, so that quoted text cannot pose as a message of its own.
fn diagnostic(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n  "));
}

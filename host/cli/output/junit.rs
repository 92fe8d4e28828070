//! A report as JUnit XML, which CI systems show as one test for each object.

use super::printable;
use super::report::{explanation, notes};
use kubehale::{Outcome, Report, Status};
use std::io::{self, Write};
use std::time::Duration;

pub fn write(report: &Report, elapsed: Option<Duration>, out: &mut dyn Write) -> io::Result<()> {
    let outcomes = report.outcomes();
    let blocking = outcomes.iter().filter(|outcome| !outcome.passes()).count();
    // A wait that found nothing, or was not stable for long enough, must not look green.
    let fails_as_a_whole = usize::from(blocking == 0 && !report.passes());
    let skipped = outcomes.iter().filter(|outcome| is_excused(outcome)).count();
    let counts = format!(
        r#"name="kubehale" tests="{}" failures="{}" errors="0" skipped="{skipped}" time="{:.3}""#,
        outcomes.len() + fails_as_a_whole,
        blocking + fails_as_a_whole,
        elapsed.unwrap_or_default().as_secs_f64()
    );
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n<testsuite {counts}>")?;
    outcomes.iter().try_for_each(|outcome| write_case(outcome, out))?;
    if fails_as_a_whole > 0 {
        let failure = r#"<failure message="the wait ended before its targets had passed"/>"#;
        writeln!(out, r#"  <testcase classname="kubehale" name="wait">{failure}</testcase>"#)?;
    }
    writeln!(out, "</testsuite>\n</testsuites>")
}

fn is_excused(outcome: &Outcome) -> bool {
    outcome.passes() && outcome.status() != Status::Healthy
}

fn write_case(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let id = outcome.id();
    let (class, name) = (text(&format!("{}/{}", id.api_version(), id.kind())), text(&id.to_string()));
    write!(out, r#"  <testcase classname="{class}" name="{name}">"#)?;
    let (status, message) = (outcome.status(), text(&explanation(outcome)));
    if !outcome.passes() {
        let notes: Vec<String> = notes(outcome, false).iter().map(|note| text(&note.join(" "))).collect();
        write!(out, r#"<failure type="{status}" message="{message}">{}</failure>"#, notes.join("\n"))?;
    } else if is_excused(outcome) {
        write!(out, r#"<skipped message="{status}: {message}"/>"#)?;
    }
    writeln!(out, "</testcase>")
}

fn text(raw: &str) -> String {
    printable(raw).chars().fold(String::new(), |mut out, c| {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => out.extend(c.escape_default()),
            _ => out.push(c),
        }
        out
    })
}

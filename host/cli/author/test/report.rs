//! Trials as text for people.

use super::trial::Trial;
use crate::cli::output::{if_coloured, printable};
use anstyle::AnsiColor;
use kubehale::Outcome;
use std::io::{self, Write};

pub fn write(trials: &[Trial<'_>], shows_all_logs: bool, out: &mut dyn Write) -> io::Result<()> {
    for trial in trials {
        let (word, colour) = match (trial.passes(), trial.warnings.is_empty()) {
            (false, _) => ("FAIL", AnsiColor::Red),
            (true, false) => ("warn", AnsiColor::Yellow),
            (true, true) => ("ok", AnsiColor::Green),
        };
        let (style, name) = (if_coloured(colour.on_default()), printable(&trial.case.name));
        writeln!(out, "{style}{word:4}{style:#}  {name}{}", trial.outcome.as_ref().map(fuel).unwrap_or_default())?;

        let place = (!trial.passes()).then(|| format!("at {}", trial.case.place));
        let logs = trial.outcome.iter().filter(|_| shows_all_logs || !trial.passes()).flat_map(Outcome::logs);
        let findings = trial.failures.iter().chain(&trial.warnings).cloned();
        for line in place.into_iter().chain(findings).chain(logs.map(|line| format!("log: {line}"))) {
            writeln!(out, "      {}", printable(&line))?;
        }
    }
    let failed = trials.iter().filter(|trial| !trial.passes()).count();
    write!(out, "{} passed, {failed} failed", trials.len() - failed)?;
    match trials.iter().map(|trial| trial.warnings.len()).sum::<usize>() {
        0 => writeln!(out),
        1 => writeln!(out, ", 1 warning"),
        warnings => writeln!(out, ", {warnings} warnings"),
    }
}

fn fuel(outcome: &Outcome) -> String {
    let share = 100.0 * outcome.fuel() as f64 / outcome.fuel_limit().max(1) as f64;
    format!(" ({}; {} fuel, {share:.2}% of the limit)", outcome.status(), outcome.fuel())
}

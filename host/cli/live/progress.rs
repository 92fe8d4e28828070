//! What is shown while a wait goes on: a live view on a terminal, else one line for each change.

use crate::cli::output::{self, ReportFormat, printable};
use indicatif::{ProgressBar, ProgressStyle};
use kubehale::{Outcome, Report};
use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const MAX_PENDING_SHOWN: usize = 10;
const MAX_LINE_CHARS: usize = 200;

#[derive(Clone)]
pub struct Progress {
    began: Instant,
    style: Style,
    shown: Arc<Mutex<Option<Report>>>,
}

#[derive(Clone)]
enum Style {
    Live(ProgressBar),
    Log,
    JsonLines,
}

impl Progress {
    pub fn new(format: ReportFormat) -> Self {
        let is_terminal = std::io::stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|it| it != "dumb");
        let style = match format {
            ReportFormat::Jsonl => Style::JsonLines,
            _ if is_terminal => Style::Live(live_view()),
            _ => Style::Log,
        };
        Self { began: Instant::now(), style, shown: Arc::default() }
    }

    fn shown(&self) -> MutexGuard<'_, Option<Report>> {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn show(&self, report: &Report) {
        let before = self.shown().replace(report.clone());
        let (is_first, before) = (before.is_none(), before.unwrap_or_default());
        self.warn(report, &before);
        match &self.style {
            Style::Live(bar) => draw(bar, report),
            // A reader that has gone is no reason to stop: the exit status still tells the verdict.
            Style::JsonLines => _ = output::changes(report, &before),
            Style::Log => self.log(report, &before, is_first),
        }
    }

    /// Clears the view, and gives the last report that was shown.
    pub fn finish(&self, last: Option<&Report>) -> Report {
        if let Style::Live(bar) = &self.style {
            bar.finish_and_clear();
        }
        let before = self.shown().take().unwrap_or_default();
        last.inspect(|report| self.warn(report, &before));
        before
    }

    fn warn(&self, report: &Report, before: &Report) {
        for warning in report.warnings().iter().filter(|warning| !before.warnings().contains(warning)) {
            match &self.style {
                Style::Live(bar) => bar.suspend(|| output::warning(warning)),
                _ => output::warning(warning),
            }
        }
    }

    fn log(&self, report: &Report, before: &Report, is_first: bool) {
        // What passes from the start is in the final table, and would only bury the rest.
        let changes = report.changes_since(before).filter(|outcome| !(is_first && outcome.passes())).map(line);
        let removed = before.left_out_of(report).map(|outcome| format!("{} is no longer a target", outcome.id()));
        let none = (report.outcomes().is_empty()).then(|| "there is no object to judge yet".to_owned());
        let seconds = self.began.elapsed().as_secs_f64();
        let lines = changes.chain(removed).chain(none).map(|line| format!("[{seconds:6.1}s] {}\n", printable(&line)));
        _ = std::io::stderr().write_all(lines.collect::<String>().as_bytes());
    }
}

fn line(outcome: &Outcome) -> String {
    format!("{} is {}: {}", outcome.id(), outcome.status(), output::explanation(outcome))
}

fn live_view() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {elapsed}{msg}").expect("the template is valid");
    ProgressBar::new_spinner().with_style(style)
}

fn draw(bar: &ProgressBar, report: &Report) {
    let mut pending: Vec<&Outcome> = report.outcomes().iter().filter(|outcome| !outcome.passes()).collect();
    pending.sort_by_key(|outcome| std::cmp::Reverse(outcome.status()));
    let lines = pending.iter().take(MAX_PENDING_SHOWN).map(|outcome| line(outcome));
    let more = (pending.len() > MAX_PENDING_SHOWN).then(|| format!("and {} more", pending.len() - MAX_PENDING_SHOWN));
    let clipped = |line: String| format!("\n  {}", printable(&line).chars().take(MAX_LINE_CHARS).collect::<String>());
    bar.set_prefix(match report.outcomes().len() {
        0 => "no object to judge yet,".to_owned(),
        total => format!("{} of {total} pass,", total - pending.len()),
    });
    bar.set_message(lines.chain(more).map(clipped).collect::<String>());
    // Not before now: a credential plugin may have had a question.
    bar.enable_steady_tick(Duration::from_millis(100));
}

//! Shows a terminal that a large rule is being compiled.

use super::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kubehale::Rule;
use std::time::Duration;

/// A smaller component is compiled before anyone wonders.
const LARGE_BYTES: usize = 1 << 20;

/// A line on standard error, if that is a terminal, until the result is dropped.
pub fn compiling(rule: &Rule) -> Option<ProgressBar> {
    let size = Some(rule.bytes().len()).filter(|size| *size >= LARGE_BYTES)?;
    let style = ProgressStyle::with_template("{spinner} {msg} {elapsed}").ok()?;
    let message = format!("compiling {} ({:.1} MB) for its first use", printable(rule.name()), size as f64 / 1e6);
    let bar = ProgressBar::new_spinner().with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar.enable_steady_tick(Duration::from_millis(100));
    Some(bar)
}

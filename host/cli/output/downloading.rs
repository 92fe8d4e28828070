//! Shows a terminal how far a rule has been fetched.

use super::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, if that is a terminal, until the result is dropped.
pub fn downloading(name: &str, size: Option<u64>) -> impl FnMut(u64) + use<> {
    let (bar, template) = match size {
        Some(size) => (ProgressBar::new(size), "fetching {msg} {bar:24} {bytes} of {total_bytes}"),
        None => (ProgressBar::no_length(), "fetching {msg} {bytes}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_message(printable(name).into_owned()).with_finish(ProgressFinish::AndClear);
    move |received| bar.set_position(received)
}

//! Wording, and keeping it within the host's limit on a verdict's size.

use kubehale_sdk::Verdict;

const MAX_MESSAGE_BYTES: usize = 1024;
/// Room for the longest name that Kubernetes allows.
const MAX_NAME_BYTES: usize = 256;

/// Objects can hold text of any length, and an oversized verdict is an error.
pub fn clipped(mut verdict: Verdict) -> Verdict {
    clip(&mut verdict.reason, MAX_NAME_BYTES);
    clip(&mut verdict.message, MAX_MESSAGE_BYTES);
    for cause in &mut verdict.causes {
        clip(&mut cause.name, MAX_NAME_BYTES);
        clip(&mut cause.message, MAX_MESSAGE_BYTES);
    }
    verdict
}

fn clip(text: &mut String, limit: usize) {
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        text.push('…');
    }
}

/// `summary: detail`, or whichever of the two is not empty.
pub fn detailed(summary: &str, detail: &str) -> String {
    let separator = if summary.is_empty() || detail.is_empty() { "" } else { ": " };
    [summary, separator, detail].concat()
}

/// `text`, or `fallback` if it is empty.
pub fn or<'a>(text: &'a str, fallback: &'a str) -> &'a str {
    if text.is_empty() { fallback } else { text }
}

/// `1 pod`, `2 pods`.
pub fn counted(count: i64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `2 of 3 pods ready`.
pub fn pods(count: i64, desired: i64, state: &str) -> String {
    format!("{count} of {desired} {} {state}", if desired == 1 { "pod" } else { "pods" })
}

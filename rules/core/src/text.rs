//! Wording.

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

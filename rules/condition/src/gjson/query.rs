//! What stands in `#(…)`.

use super::{Path, text};
use crate::cursor::Comparison;

pub struct Query {
    /// Empty for the element itself.
    pub path: Path,
    pub test: Test,
    pub value: String,
}

#[derive(Clone, Copy)]
pub enum Test {
    Exists,
    Compare(Comparison),
    Like(bool),
}

impl Query {
    pub fn matches(&self, element: &str) -> bool {
        let found = match (self.path.0.is_empty(), element.starts_with(['{', '['])) {
            (true, true) => None,
            (false, false) => return false,
            _ => self.path.follow(element),
        };
        let (found, wanted) = match self.value.strip_prefix('~') {
            Some(kind) => (is_of_kind(found.as_deref(), kind).map(|is| is.to_string()), "true"),
            None => (found, &*self.value),
        };
        let Some(found) = found else { return false };
        match (self.test, found.as_bytes()) {
            (Test::Exists, _) => true,
            (Test::Like(wants_fit), [b'"', ..]) => fits(wanted, &text(&found)) == wants_fit,
            (Test::Compare(comparison), [b'"', ..] | b"true" | b"false") => comparison.holds(&*text(&found), wanted),
            (Test::Compare(comparison), _) => {
                found.parse().is_ok_and(|number: f64| comparison.holds(&number, &wanted.parse().unwrap_or(0.0)))
            }
            _ => false,
        }
    }
}

/// What `~true`, `~false`, `~null` and `~*` make of a value.
fn is_of_kind(json: Option<&str>, kind: &str) -> Option<bool> {
    let truth = match json {
        None | Some("null") => Some(false),
        Some(json) => match &*text(json).to_ascii_lowercase() {
            "1" | "t" | "true" => Some(true),
            "0" | "f" | "false" => Some(false),
            _ => json.parse().ok().map(|number: f64| number != 0.0),
        },
    };
    match kind {
        "true" => Some(truth == Some(true)),
        "false" => Some(truth == Some(false)),
        "null" => Some(matches!(json, None | Some("null"))),
        "*" => Some(json.is_some()),
        _ => None,
    }
}

/// Whether text fits a pattern where `*` is any run of characters and `?` any one.
pub fn fits(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    // What follows the last `*`, and the text that it was last tried on.
    let mut retry = None;
    loop {
        let agrees = match pattern.next() {
            Some('*') => {
                retry = Some((pattern.clone(), text.clone()));
                true
            }
            Some('?') => text.next().is_some(),
            Some('\\') => pattern.next().is_some_and(|literal| text.next() == Some(literal)),
            Some(literal) => text.next() == Some(literal),
            None if text.as_str().is_empty() => return true,
            None => false,
        };
        if !agrees {
            let Some((after_star, tried)) = &mut retry else { return false };
            if tried.next().is_none() {
                return false;
            }
            (pattern, text) = (after_star.clone(), tried.clone());
        }
    }
}

//! Where the long values of a JSON text end. Noted while it is checked, so that they need no second scan.

use super::Json;

/// Objects nested this deeply have their members noted. That reaches the values of annotations.
pub(super) const DEPTH: usize = 3;

/// A shorter value is scanned sooner than it is looked up.
const MIN_BYTES: usize = 48;

/// Keeps a search short. The members of an object come before it, so only the top level may go past this.
const MAX_VALUES: usize = 32;

/// The start and length of some of the values, in the compact text.
#[derive(Default)]
pub(crate) struct Outline(Vec<(usize, usize)>);

impl Outline {
    pub(super) fn clear(&mut self) {
        self.0.clear();
        self.0.reserve(MAX_VALUES);
    }

    pub(super) fn note(&mut self, start: usize, end: usize, depth: usize) {
        if end - start >= MIN_BYTES && self.0.len() < if depth == 1 { 2 * MAX_VALUES } else { MAX_VALUES } {
            self.0.push((start, end - start));
        }
    }

    /// For walking `whole`, which is the text that this is the outline of, or any value in it.
    pub(crate) fn lengths_in(&self, whole: Json<'_>) -> impl Fn(&str, &str) -> Option<usize> + Copy {
        move |_, value| {
            let start = value.as_ptr().addr() - whole.0.as_ptr().addr();
            self.0.iter().find(|noted| noted.0 == start).map(|noted| noted.1)
        }
    }
}

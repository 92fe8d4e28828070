//! An error at a place in an expression.

/// What is wrong, and at which byte of the expression.
#[derive(Debug)]
pub struct Mistake {
    pub at: usize,
    pub message: String,
}

impl Mistake {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }

    /// `KEY:LINE:COL: message`, which the host maps to the user's file. Both numbers start at 1,
    /// and columns count characters.
    pub fn placed(&self, key: &str, source: &str) -> String {
        let before = &source[..source.floor_char_boundary(self.at)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        format!("{key}:{line}:{column}: {}", self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_lines_and_characters() {
        let source = "a\r\n'é' b";
        assert_eq!(Mistake::new(0, "x").placed("k", source), "k:1:1: x");
        assert_eq!(Mistake::new(8, "x").placed("k", source), "k:2:5: x");
        assert_eq!(Mistake::new(99, "x").placed("k", source), "k:2:6: x");
    }
}

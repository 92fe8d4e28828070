//! Many words of one field in one assertion.

use super::{Sample, Status};

impl Sample {
    /// Asserts the status for each text at `path`. A row is a list, `"A|B"`, and what all of it means.
    #[track_caller]
    pub fn each_word(&self, path: &str, rows: &[(&str, Status)]) {
        for (words, status) in rows {
            for word in words.split('|') {
                self.set(path, word).is(*status);
            }
        }
    }
}

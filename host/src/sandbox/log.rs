//! What a rule logs or prints during one evaluation.

use super::limits::MAX_LOG_BYTES;
use crate::{RuleError, RuleErrorKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Out,
    Err,
}

#[derive(Default)]
pub(super) struct Log {
    lines: Vec<String>,
    bytes: usize,
    /// For each stream, what it holds after its last line break.
    unfinished: [Vec<u8>; 2],
    stderr: Vec<u8>,
}

impl Log {
    pub(super) fn line(&mut self, line: String) -> Result<(), RuleError> {
        self.count(line.len() + 1)?;
        self.lines.push(line);
        Ok(())
    }

    pub(super) fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), RuleError> {
        self.count(bytes.len())?;
        if stream == Stream::Err {
            self.stderr.extend(bytes);
        }
        let unfinished = &mut self.unfinished[stream as usize];
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            unfinished.extend(part);
            if part.ends_with(b"\n") {
                self.lines.push(text(&std::mem::take(unfinished)));
            }
        }
        Ok(())
    }

    fn count(&mut self, bytes: usize) -> Result<(), RuleError> {
        self.bytes += bytes;
        if self.bytes > MAX_LOG_BYTES {
            let message = format!("the rule logs more than {} KiB, which is the limit", MAX_LOG_BYTES >> 10);
            return Err(RuleError::new(RuleErrorKind::OutputLimit, message));
        }
        Ok(())
    }

    /// All that went to standard error, which is where a runtime explains a panic before it aborts.
    pub(super) fn last_words(&self) -> Option<String> {
        Some(text(self.stderr.trim_ascii())).filter(|words| !words.is_empty())
    }

    pub(super) fn into_lines(mut self) -> Vec<String> {
        self.lines.extend(self.unfinished.iter().filter(|rest| !rest.is_empty()).map(|rest| text(rest)));
        self.lines
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.trim_ascii_end()).into_owned()
}

//! A reader that can be read on while the cores are busy with what it gave before.

use std::io::{self, Read};

pub(super) struct ReadAhead<'a> {
    reader: &'a mut dyn Read,
    early: Vec<u8>,
    /// An error that came with `early`.
    failure: Option<io::Error>,
}

impl<'a> ReadAhead<'a> {
    pub(super) fn new(reader: &'a mut dyn Read) -> Self {
        Self { reader, early: Vec::new(), failure: None }
    }

    /// Reads so many bytes ahead, while other threads do `work`.
    pub(super) fn during<T: Send>(&mut self, bytes: usize, work: impl FnOnce() -> T + Send) -> T {
        let mut done = None;
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| done = Some(work()));
            if self.early.is_empty() && self.failure.is_none() {
                self.failure = (&mut *self.reader).take(bytes as u64).read_to_end(&mut self.early).err();
            }
        });
        done.expect("a scope waits for its work")
    }

    /// Appends at least so many bytes, unless the stream ends first, and gives their number.
    pub(super) fn append(&mut self, bytes: usize, to: &mut Vec<u8>) -> io::Result<usize> {
        self.failure.take().map_or(Ok(()), Err)?;
        let early = self.early.len();
        to.append(&mut self.early);
        Ok(early + (&mut *self.reader).take(bytes.saturating_sub(early) as u64).read_to_end(to)?)
    }
}

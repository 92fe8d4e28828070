//! Splits a stream of JSON into documents, holding only a window of it.

mod ahead;
mod bulk;

use super::document::{Document, Fault, Sink, Wanted};
use crate::json::{Json, Malformed, compact_value, skip_space};
use crate::object::{MAX_OBJECT_BYTES, TOO_LARGE};
use crate::text::{NOT_UTF8, count_lines};
use ahead::ReadAhead;
use std::io::Read;

/// The cores wait for each other at the end of each chunk.
const CHUNK_BYTES: usize = 2 << 20;

/// The most that one object may take up in the stream, indentation and `managedFields` included.
const MAX_WINDOW_BYTES: usize = 8 * MAX_OBJECT_BYTES;

/// YAML is held whole while it is read.
const MAX_YAML_BYTES: usize = 1 << 30;

/// The end of a stream, from a document on that is not JSON.
pub(super) struct Rest {
    pub(super) bytes: Vec<u8>,
    pub(super) first_line: usize,
    /// Why it is not JSON, if it began like JSON.
    pub(super) as_json: Option<Fault>,
}

pub(super) fn read(reader: &mut dyn Read, wanted: Wanted, sink: &mut Sink<'_>) -> Result<Option<Rest>, Fault> {
    let mut stream = Stream {
        reader: ReadAhead::new(reader),
        wanted,
        is_newly_filled: false,
        window: Vec::new(),
        at: 0,
        ended: false,
        counted: 0,
        line: 1,
        start: None,
        out: Vec::new(),
    };
    loop {
        let first_line = stream.line();
        stream.start = Some(stream.at);
        let documents = match stream.skip_between_documents()? {
            None => return Ok(None),
            Some(b'{') => stream.run_of_objects(b"").map_or_else(|| stream.object(), Ok).map(|document| vec![document]),
            Some(b'[') => stream.elements(),
            Some(_) => return stream.rest(first_line, None),
        };
        match documents {
            Ok(documents) => documents.into_iter().try_for_each(&mut *sink)?,
            Err(fault) if fault.is_syntax && stream.start.is_some() => return stream.rest(first_line, Some(fault)),
            Err(fault) => return Err(fault),
        }
    }
}

struct Stream<'a> {
    reader: ReadAhead<'a>,
    wanted: Wanted,
    /// Reading in bulk is tried once for each window, which bounds what failing at it can cost.
    is_newly_filled: bool,
    window: Vec<u8>,
    at: usize,
    ended: bool,
    /// `line` is the line at this position.
    counted: usize,
    line: usize,
    /// Where the current document starts, while that is still in the window.
    start: Option<usize>,
    /// Reused, so that each document is allocated once and at its size.
    out: Vec<u8>,
}

impl Stream<'_> {
    fn line(&mut self) -> usize {
        self.line += count_lines(&self.window[self.counted..self.at]);
        self.counted = self.at;
        self.line
    }

    /// Reads on; false at the end of the stream.
    fn refill(&mut self) -> Result<bool, Fault> {
        if self.ended {
            return Ok(false);
        }
        let line = self.line();
        self.start = self.start.filter(|start| self.at - start < MAX_OBJECT_BYTES);
        let done = self.start.unwrap_or(self.at);
        self.window.drain(..done);
        (self.at, self.counted, self.start) = (self.at - done, self.at - done, self.start.map(|_| 0));

        let pending = self.window.len() - self.at;
        if pending > MAX_WINDOW_BYTES {
            return Err(Fault::new(line, TOO_LARGE));
        }
        // Doubling keeps the work linear although a truncated value is read again from its start.
        let wanted = pending.max(CHUNK_BYTES);
        self.ended = self.read_up_to(wanted)? < wanted;
        self.is_newly_filled = true;
        Ok(true)
    }

    fn read_up_to(&mut self, bytes: usize) -> Result<usize, Fault> {
        let read = self.reader.append(bytes, &mut self.window);
        read.map_err(|error| Fault::new(self.line, format_args!("cannot read: {error}")))
    }

    fn rest(mut self, first_line: usize, as_json: Option<Fault>) -> Result<Option<Rest>, Fault> {
        let is_text = !self.window.contains(&0);
        if is_text && !self.ended && self.read_up_to(MAX_YAML_BYTES)? == MAX_YAML_BYTES {
            return Err(
                as_json.unwrap_or(Fault::new(first_line, "more than 1 GiB of YAML; use JSON, which has no limit"))
            );
        }
        // With the start gone, only comments were dropped, and `at` is where the text begins.
        let first_line = if self.start.is_some() { first_line } else { self.line() };
        self.window.drain(..self.start.unwrap_or(self.at));
        Ok(Some(Rest { bytes: self.window, first_line, as_json }))
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, Fault> {
        loop {
            self.at = skip_space(&self.window, self.at);
            if self.at < self.window.len() || !self.refill()? {
                return Ok(self.window.get(self.at).copied());
            }
        }
    }

    /// Also skips comments, and the byte-order marks that joining files leaves.
    fn skip_between_documents(&mut self) -> Result<Option<u8>, Fault> {
        loop {
            let first = self.peek()?;
            let skipped = match &self.window[self.at..] {
                [0xEF, 0xBB, 0xBF, ..] => Some(3),
                [0xEF] | [0xEF, 0xBB] => None,
                comment @ [b'#', ..] => memchr::memchr2(b'\n', b'\r', comment),
                _ => return Ok(first),
            };
            match skipped {
                Some(length) => self.at += length,
                None if self.refill()? => {}
                None => return Ok(first),
            }
        }
    }

    fn malformed(&mut self, problem: Malformed) -> Fault {
        let at = problem.offset().unwrap_or(self.window.trim_ascii_end().len());
        let line = self.line() + count_lines(&self.window[self.at..]) - count_lines(&self.window[at..]);
        if matches!(problem, Malformed::TooDeep(_)) { Fault::new(line, problem) } else { Fault::syntax(line, problem) }
    }

    /// Takes one of `tokens`.
    fn expect(&mut self, tokens: &[u8], what: &'static str) -> Result<u8, Fault> {
        match self.peek()? {
            Some(byte) if tokens.contains(&byte) => {
                self.at += 1;
                Ok(byte)
            }
            Some(_) => Err(self.malformed(Malformed::Expected(self.at, what))),
            None => Err(self.malformed(Malformed::Truncated)),
        }
    }

    fn take(&mut self, token: u8) -> Result<bool, Fault> {
        let found = self.peek()? == Some(token);
        self.at += usize::from(found);
        Ok(found)
    }

    /// Appends the next value to `out`.
    fn value(&mut self, depth: usize) -> Result<(), Fault> {
        let before = self.out.len();
        loop {
            match compact_value(&self.window, self.at, depth, &mut self.out) {
                Ok(_) if self.out.len() > MAX_WINDOW_BYTES => return Err(Fault::new(self.line(), TOO_LARGE)),
                Ok(end) => {
                    self.at = end;
                    return Ok(());
                }
                Err(Malformed::Truncated) if self.refill()? => self.out.truncate(before),
                Err(problem) => return Err(self.malformed(problem)),
            }
        }
    }

    /// Takes what was appended to `out` since `from` as a document.
    fn document(&mut self, from: usize, line: usize) -> Result<Document, Fault> {
        let json = String::from_utf8(self.out[from..].to_vec()).map_err(|_| Fault::new(line, NOT_UTF8))?;
        self.out.truncate(from);
        Ok(Document::new(json, line))
    }

    fn run_of_objects(&mut self, separator: &[u8]) -> Option<Document> {
        let rest = &self.window[self.at..];
        let is_promising = self.wanted == Wanted::Objects && rest.len() >= bulk::MIN_BYTES && rest[0] == b'{';
        if !(is_promising && std::mem::take(&mut self.is_newly_filled)) {
            return None;
        }
        let (ahead, objects) =
            (if self.ended { 0 } else { CHUNK_BYTES }, || bulk::read(&self.window, self.at, separator));
        let (objects, end) = self.reader.during(ahead, objects);
        self.at = end;
        (!objects.is_empty()).then(|| Document::of(objects))
    }

    fn object(&mut self) -> Result<Document, Fault> {
        let line = self.line();
        self.at += 1;
        self.out.push(b'{');
        let mut items: Option<Vec<Document>> = None;
        let mut more = !self.take(b'}')?;
        while more {
            let before = self.out.len();
            self.out.extend((before > 1).then_some(b','));
            self.expect(b"\"", "a key in double quotes")?;
            self.at -= 1;
            let key = self.out.len();
            self.value(1)?;
            self.expect(b":", "`:`")?;
            let is_items = str::from_utf8(&self.out[key..]).is_ok_and(|key| Json(key).text() == "items");
            items.take_if(|_| is_items);
            if is_items && self.peek()? == Some(b'[') {
                self.out.truncate(before);
                items = Some(self.elements()?);
            } else {
                self.out.push(b':');
                self.value(1)?;
            }
            more = self.expect(b",}", "`,` or `}`")? == b',';
        }
        self.out.push(b'}');
        Ok(self.document(0, line)?.with_items(items))
    }

    fn elements(&mut self) -> Result<Vec<Document>, Fault> {
        self.at += 1;
        let mut elements = Vec::new();
        let mut more = !self.take(b']')?;
        while more {
            self.peek()?;
            elements.extend(self.run_of_objects(b","));
            let (from, line) = (self.out.len(), self.line());
            self.value(0)?;
            elements.push(self.document(from, line)?);
            more = self.expect(b",]", "`,` or `]`")? == b',';
        }
        Ok(elements)
    }
}

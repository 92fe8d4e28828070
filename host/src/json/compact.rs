//! Checks JSON and drops its white space, in one pass.

use super::outline::{self, Outline};
use super::scan::{skip_space, string_stop};

/// How deeply arrays and objects may nest. The largest CRDs reach about 60.
pub(crate) const MAX_DEPTH: usize = 200;

/// Why some bytes are not a JSON value.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Malformed {
    /// The bytes end inside the value; more of them may complete it.
    Truncated,
    /// The offset of the fault, and what should have stood there.
    Expected(usize, &'static str),
    TooDeep(usize),
}

impl Malformed {
    pub(crate) fn offset(&self) -> Option<usize> {
        match self {
            Self::Truncated => None,
            Self::Expected(at, _) | Self::TooDeep(at) => Some(*at),
        }
    }
}

impl std::fmt::Display for Malformed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Truncated => f.write_str("the JSON ends in the middle of a value; was it cut short?"),
            Self::Expected(_, what) => write!(f, "invalid JSON: expected {what}"),
            Self::TooDeep(_) => write!(f, "values nest more than {MAX_DEPTH} deep, which is the limit"),
        }
    }
}

/// Appends the value that starts at `at` to `out` without white space, and returns where it ends.
/// `depth` is the number of containers around it. UTF-8 is left for the caller to check.
pub(crate) fn compact_value(bytes: &[u8], at: usize, depth: usize, out: &mut Vec<u8>) -> Result<usize, Malformed> {
    Pass { bytes, copied: at, out, outline: None }.run(at, depth)
}

/// The same for a whole document, which replaces `out`, as its outline replaces `outline`.
pub(crate) fn compact_outlined(
    bytes: &[u8],
    at: usize,
    out: &mut Vec<u8>,
    outline: &mut Outline,
) -> Result<usize, Malformed> {
    out.clear();
    outline.clear();
    Pass { bytes, copied: at, out, outline: Some(outline) }.run(at, 0)
}

struct Pass<'a> {
    bytes: &'a [u8],
    /// What lies before this is dealt with. Text between white space is copied in whole runs.
    copied: usize,
    out: &'a mut Vec<u8>,
    outline: Option<&'a mut Outline>,
}

impl Pass<'_> {
    fn run(mut self, at: usize, depth: usize) -> Result<usize, Malformed> {
        let end = self.value(at, depth)?;
        self.out.extend_from_slice(&self.bytes[self.copied..end]);
        Ok(end)
    }

    /// Where in `out` the byte at `at` goes.
    fn place(&self, at: usize) -> usize {
        self.out.len() + at - self.copied
    }

    fn noted_value(&mut self, at: usize, depth: usize) -> Result<usize, Malformed> {
        let (_, at) = self.token(at)?;
        let (start, after) = (self.place(at), self.value(at, depth)?);
        let end = self.place(after);
        self.outline.iter_mut().for_each(|outline| outline.note(start, end, depth));
        Ok(after)
    }

    /// The next byte that is not white space, and its position.
    #[inline(always)]
    fn token(&mut self, at: usize) -> Result<(u8, usize), Malformed> {
        match self.bytes.get(at) {
            Some(&byte) if byte > b' ' => Ok((byte, at)),
            _ => self.token_after_space(at),
        }
    }

    fn token_after_space(&mut self, at: usize) -> Result<(u8, usize), Malformed> {
        self.out.extend_from_slice(&self.bytes[self.copied..at]);
        self.copied = skip_space(self.bytes, at);
        self.byte(self.copied).map(|byte| (byte, self.copied))
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> Result<u8, Malformed> {
        self.bytes.get(at).copied().ok_or(Malformed::Truncated)
    }

    #[inline(always)]
    fn value(&mut self, at: usize, depth: usize) -> Result<usize, Malformed> {
        match self.token(at)? {
            (b'"', at) => self.string(at + 1),
            (b'{' | b'[', at) if depth >= MAX_DEPTH => Err(Malformed::TooDeep(at)),
            (b'{', at) => self.object(at + 1, depth + 1),
            (b'[', at) => self.array(at + 1, depth + 1),
            (b't', at) => self.word(at, b"true"),
            (b'f', at) => self.word(at, b"false"),
            (b'n', at) => self.word(at, b"null"),
            (b'-' | b'0'..=b'9', at) => self.number(at),
            (_, at) => Err(Malformed::Expected(at, "a value")),
        }
    }

    fn object(&mut self, at: usize, depth: usize) -> Result<usize, Malformed> {
        let mut next = self.token(at)?;
        if let (b'}', at) = next {
            return Ok(at + 1);
        }
        loop {
            let after_key = match next {
                (b'"', at) => self.string(at + 1)?,
                (_, at) => return Err(Malformed::Expected(at, "a key in double quotes")),
            };
            let after_value = match self.token(after_key)? {
                (b':', at) if depth <= outline::DEPTH => self.noted_value(at + 1, depth)?,
                (b':', at) => self.value(at + 1, depth)?,
                (_, at) => return Err(Malformed::Expected(at, "`:`")),
            };
            next = match self.token(after_value)? {
                (b',', at) => self.token(at + 1)?,
                (b'}', at) => return Ok(at + 1),
                (_, at) => return Err(Malformed::Expected(at, "`,` or `}`")),
            };
        }
    }

    fn array(&mut self, at: usize, depth: usize) -> Result<usize, Malformed> {
        let mut next = match self.token(at)? {
            (b']', at) => return Ok(at + 1),
            (_, at) => at,
        };
        loop {
            let after_value = self.value(next, depth)?;
            next = match self.token(after_value)? {
                (b',', at) => at + 1,
                (b']', at) => return Ok(at + 1),
                (_, at) => return Err(Malformed::Expected(at, "`,` or `]`")),
            };
        }
    }

    #[inline(always)]
    fn string(&self, mut at: usize) -> Result<usize, Malformed> {
        loop {
            at = string_stop(self.bytes, at);
            at = match self.byte(at)? {
                b'"' => return Ok(at + 1),
                b'\\' => self.escape(at + 1)?,
                _ => return Err(Malformed::Expected(at, "a closing quote before the line break or control character")),
            };
        }
    }

    fn escape(&self, at: usize) -> Result<usize, Malformed> {
        match self.byte(at)? {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Ok(at + 1),
            b'u' => (at + 1..at + 5).try_fold(at, |_, at| match self.byte(at)?.is_ascii_hexdigit() {
                true => Ok(at + 1),
                false => Err(Malformed::Expected(at, "four hexadecimal digits after \\u")),
            }),
            _ => Err(Malformed::Expected(at, "an escape such as \\n or \\\\")),
        }
    }

    fn word(&self, at: usize, word: &[u8]) -> Result<usize, Malformed> {
        match &self.bytes[at..] {
            rest if rest.starts_with(word) => Ok(at + word.len()),
            rest if word.starts_with(rest) => Err(Malformed::Truncated),
            _ => Err(Malformed::Expected(at, "a value")),
        }
    }

    /// A number that touches the end of the bytes is truncated: an object always closes after one.
    fn number(&self, mut at: usize) -> Result<usize, Malformed> {
        at += usize::from(self.byte(at)? == b'-');
        at = if self.byte(at)? == b'0' { at + 1 } else { self.digits(at)? };
        if self.byte(at)? == b'.' {
            at = self.digits(at + 1)?;
        }
        if matches!(self.byte(at)?, b'e' | b'E') {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1)?, b'+' | b'-')))?;
        }
        Ok(at)
    }

    fn digits(&self, start: usize) -> Result<usize, Malformed> {
        let mut at = start;
        while self.byte(at)?.is_ascii_digit() {
            at += 1;
        }
        if at > start { Ok(at) } else { Err(Malformed::Expected(at, "a digit")) }
    }
}

//! Small helpers for the text of files and messages.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::Read;

/// The bytes as UTF-8 without a byte-order mark. UTF-16 is told by its mark.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// The bytes as text, or the line of the first that is not, and what to do about it.
pub(crate) fn utf8(bytes: &[u8]) -> Result<&str, (usize, &'static str)> {
    let line_of = |at: usize| 1 + count_lines(&bytes[..at]);
    if let Some(at) = memchr::memchr(0, bytes) {
        return Err((
            line_of(at),
            "a NUL byte: this is not text, or is UTF-16 with no byte-order mark; save it as UTF-8",
        ));
    }
    std::str::from_utf8(bytes).map_err(|error| (line_of(error.valid_up_to()), NOT_UTF8))
}

pub(crate) const NOT_UTF8: &str = "the text is not UTF-8; save it as UTF-8";

pub(crate) fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// The first `limit` bytes or so, with a mark if there was more.
pub(crate) fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.len() > limit {
        true => Cow::Owned(format!("{}…", &text[..text.floor_char_boundary(limit)])),
        false => Cow::Borrowed(text),
    }
}

/// The candidate most like `word`, and how alike they are from 0 to 1.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    let word = clip(word, 200).to_lowercase();
    let scored =
        candidates.into_iter().map(|candidate| (candidate, strsim::jaro_winkler(&word, &candidate.to_lowercase())));
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}

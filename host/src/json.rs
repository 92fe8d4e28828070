//! JSON as text. Objects are kept compact and are never turned into a tree: most of their bytes
//! are only ever skipped or copied.

mod compact;
mod view;

pub(crate) use compact::{MAX_DEPTH, Malformed, compact_value, skip_space};
pub(crate) use view::Json;

/// Appends `text` as a JSON string.
pub(crate) fn push_string(out: &mut String, text: &str) {
    if string_stop(text.as_bytes(), 0) == text.len() {
        out.extend(["\"", text, "\""]);
    } else {
        out.push_str(&serde_json::Value::from(text).to_string());
    }
}

/// The position of the first quote, backslash or control character from `at` on, else the length.
/// Most strings are too short for a vector search to pay, so this looks at eight bytes at a time.
#[inline]
fn string_stop(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let below = |word: u64, bound: u8| word.wrapping_sub(ONES * u64::from(bound)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<8>) {
        let word = u64::from_le_bytes(*chunk);
        let hits = (equal(word, b'"') | equal(word, b'\\') | below(word, b' ')) & (ONES << 7);
        if hits != 0 {
            return at + hits.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while bytes.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')) {
        at += 1;
    }
    at.min(bytes.len())
}

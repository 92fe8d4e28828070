//! JSON text with an index of its values, so that reading a field copies nothing.
//!
//! The host hands over valid JSON, so this does not validate. On other text it gives
//! meaningless values, but it never panics.

use std::cell::OnceCell;

const NO_PARENT: u32 = u32::MAX;

/// One value or key. Nodes are stored in the order of the text.
#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The index of the first node after this one and all that it contains.
    next: u32,
}

pub(crate) struct Document {
    text: String,
    nodes: Vec<Node>,
    /// The strings that hold an escape, by node index, each decoded when first read.
    escaped: Vec<(u32, OnceCell<String>)>,
}

impl Document {
    pub(crate) fn new(text: String) -> Self {
        let bytes = text.as_bytes();
        let mut nodes: Vec<Node> = Vec::with_capacity(bytes.len() / 10 + 4);
        let mut escaped = Vec::new();
        // While a container is open, its `next` holds the container around it.
        let mut open = NO_PARENT;
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let (start, index) = (at as u32, nodes.len() as u32);
            at += 1;
            let next = match byte {
                b'"' => {
                    let has_escape;
                    (at, has_escape) = string_end(bytes, at);
                    if has_escape {
                        escaped.push((index, OnceCell::new()));
                    }
                    index + 1
                }
                b'{' | b'[' => std::mem::replace(&mut open, index),
                b'}' | b']' => {
                    if let Some(node) = nodes.get_mut(open as usize) {
                        node.end = at as u32;
                        open = std::mem::replace(&mut node.next, index);
                    }
                    continue;
                }
                b',' | b':' | ..=b' ' => continue,
                _ => {
                    while bytes.get(at).is_some_and(|b| !matches!(b, b',' | b'}' | b']' | ..=b' ')) {
                        at += 1;
                    }
                    index + 1
                }
            };
            nodes.push(Node { start, end: at as u32, next });
            // Most values are followed by one of these; skipping it here saves a turn of the loop.
            at += usize::from(matches!(bytes.get(at), Some(b',' | b':')));
        }
        if open != NO_PARENT {
            nodes.clear();
        }
        Self { text, nodes, escaped }
    }

    /// The text of a node; empty if there is no such node.
    #[inline]
    pub(crate) fn raw(&self, index: u32) -> &str {
        let node = self.nodes.get(index as usize);
        node.and_then(|node| self.text.get(node.start as usize..node.end as usize)).unwrap_or("")
    }

    /// The first byte of a node, which tells its type; 0 if there is no such node.
    #[inline]
    pub(crate) fn first_byte(&self, index: u32) -> u8 {
        let node = self.nodes.get(index as usize);
        node.and_then(|node| self.text.as_bytes().get(node.start as usize)).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn after(&self, index: u32) -> u32 {
        self.nodes.get(index as usize).map_or(u32::MAX, |node| node.next)
    }

    pub(crate) fn string(&self, index: u32) -> Option<&str> {
        let inner = self.raw(index).strip_prefix('"')?.strip_suffix('"')?;
        if self.escaped.is_empty() {
            return Some(inner);
        }
        match self.escaped.binary_search_by_key(&index, |(node, _)| *node) {
            Ok(found) => Some(self.escaped[found].1.get_or_init(|| unescape(inner))),
            Err(_) => Some(inner),
        }
    }

    /// The value of `key` in the object at `index`. Of duplicate keys the last counts, as in Go.
    pub(crate) fn member(&self, index: u32, key: &str) -> Option<u32> {
        if self.first_byte(index) != b'{' {
            return None;
        }
        let end = self.after(index);
        let (mut at, mut found) = (index + 1, None);
        let (text, quoted_length, has_escapes) = (self.text.as_bytes(), key.len() + 2, !self.escaped.is_empty());
        while at + 1 < end {
            let Some(&[name, value]) = self.nodes.get(at as usize..).and_then(<[Node]>::first_chunk) else { break };
            // An escape only lengthens a key, and without any a key's length is exact.
            let length = (name.end - name.start) as usize;
            let is_key = match has_escapes && length >= quoted_length && self.has_escape(at) {
                true => self.string(at) == Some(key),
                false => length == quoted_length && is_at(text, name.start as usize + 1, key.as_bytes()),
            };
            if is_key {
                found = Some(at + 1);
            }
            at = value.next;
        }
        found
    }

    #[inline]
    fn has_escape(&self, index: u32) -> bool {
        self.escaped.binary_search_by_key(&index, |(node, _)| *node).is_ok()
    }
}

/// Whether `key` stands at `start`. WebAssembly's `memcmp` goes byte by byte; this goes by words.
#[inline]
fn is_at(text: &[u8], start: usize, key: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<([u8; N], [u8; N])> {
        Some((*bytes.first_chunk()?, *bytes.last_chunk()?))
    }
    let Some(found) = text.get(start..start + key.len()) else { return false };
    match key.len() {
        ..4 => found == key,
        4..8 => ends::<4>(found) == ends::<4>(key),
        length => ends::<8>(found) == ends::<8>(key) && (length <= 16 || found[8..length - 8] == key[8..length - 8]),
    }
}

/// The position after the closing quote of the string whose content starts at `at`, and
/// whether the string holds an escape. Looks at eight bytes at a time.
#[inline]
fn string_end(bytes: &[u8], mut at: usize) -> (usize, bool) {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let equal = |word: u64, byte: u8| {
        let difference = word ^ (ONES * u64::from(byte));
        difference.wrapping_sub(ONES) & !difference & (ONES << 7)
    };
    let mut has_escape = false;
    loop {
        if let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<8>) {
            let word = u64::from_le_bytes(*chunk);
            let hits = equal(word, b'"') | equal(word, b'\\');
            if hits == 0 {
                at += 8;
                continue;
            }
            at += hits.trailing_zeros() as usize / 8;
        }
        match bytes.get(at) {
            Some(b'"') => return (at + 1, has_escape),
            Some(b'\\') => (at, has_escape) = (at + 2, true),
            Some(_) => at += 1,
            None => return (bytes.len(), has_escape),
        }
    }
}

fn unescape(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let mut chars = after.chars();
        let escape = chars.next();
        rest = chars.as_str();
        text.push(match escape {
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('u') => code_point(&mut rest).unwrap_or(char::REPLACEMENT_CHARACTER),
            Some(other) => other,
            None => break,
        });
    }
    text + rest
}

/// Reads the digits after `\u`, and the second half of a surrogate pair if one follows.
fn code_point(rest: &mut &str) -> Option<char> {
    fn unit(text: &str) -> Option<(u32, &str)> {
        let (digits, rest) = text.split_at_checked(4)?;
        Some((u32::from_str_radix(digits, 16).ok()?, rest))
    }
    let first;
    (first, *rest) = unit(rest)?;
    if let (0xD800..0xDC00, Some((second @ 0xDC00..0xE000, after))) = (first, rest.strip_prefix("\\u").and_then(unit)) {
        *rest = after;
        return char::from_u32(0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00));
    }
    char::from_u32(first)
}

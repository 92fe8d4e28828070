//! Reads a long YAML text of objects on all cores.
//!
//! The text is cut where a document or an item of a list seems to begin. A cut inside a value leaves
//! a part that does not parse, and at any fault this gives up, and leaves it to be read in one piece.

use super::{ALIAS_BYTES_PER_BYTE, Reader};
use crate::Object;
use crate::input::document::Document;
use crate::object::ItemType;
use rayon::prelude::*;

const PART_BYTES: usize = 32 << 10;

pub(super) fn read(text: &str) -> Option<Vec<Object>> {
    if text.len() < 4 * PART_BYTES {
        return None;
    }
    in_parts(text, "---", |part| list(part).or_else(|| objects(part, &ItemType::default())))
}

/// What `read` finds in each part, joined. The parts begin with a line whose first word is `marker`.
fn in_parts(text: &str, marker: &str, read: impl Fn(&str) -> Option<Vec<Object>> + Send + Sync) -> Option<Vec<Object>> {
    let (bytes, line) = (text.as_bytes(), format!("\n{marker}"));
    let finder = memchr::memmem::Finder::new(&line);
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in finder.find_iter(bytes) {
        if at > start + PART_BYTES && bytes.get(at + line.len()).is_some_and(|next| b" \r\n".contains(next)) {
            parts.push(&text[start..=at]);
            start = at + 1;
        }
    }
    parts.push(&text[start..]);
    let found: Vec<Vec<Object>> = parts.into_par_iter().with_max_len(1).map(read).collect::<Option<_>>()?;
    Some(found.into_iter().flatten().collect())
}

/// Aliases get no allowance beyond their share, or a file could claim it once for each part.
fn documents(text: &str, alias_bytes_per_byte: usize) -> Option<Vec<Document>> {
    let mut documents = Vec::new();
    let reader = Reader::new(text, 1, alias_bytes_per_byte * text.len());
    let read = reader.read(&mut |document| {
        documents.push(document);
        Ok(())
    });
    read.ok().map(|()| documents)
}

fn objects(text: &str, implied: &ItemType) -> Option<Vec<Object>> {
    let mut objects = Vec::new();
    let mut documents = documents(text, ALIAS_BYTES_PER_BYTE)?.into_iter();
    documents.try_for_each(|document| document.split(implied, &mut objects)).ok().map(|()| objects)
}

/// The objects of one large list in block style, as kubectl prints it.
fn list(text: &str) -> Option<Vec<Object>> {
    let (head, rest) = Some(text).filter(|text| text.len() >= 4 * PART_BYTES)?.split_once("\nitems:")?;
    let rest = rest.strip_prefix('\n').or_else(|| rest.strip_prefix("\r\n"))?;
    let marker = &rest[..rest.bytes().position(|byte| byte != b' ').filter(|at| rest[*at..].starts_with("- "))? + 1];
    let is_inside = |line: &[u8]| matches!(line, [b' ' | b'#' | b'\r' | b'\n', ..] | [b'-', b' ' | b'\r' | b'\n', ..]);
    let mut lines = memchr::memchr_iter(b'\n', rest.as_bytes()).map(|at| at + 1);
    let (items, tail) = rest.split_at(lines.find(|at| !is_inside(&rest.as_bytes()[*at..])).unwrap_or(rest.len()));
    // Then only the key that was cut at can give the list its items, and no line can begin unseen.
    let has_lone_return = memchr::memchr_iter(b'\r', items.as_bytes()).any(|at| !items[at..].starts_with("\r\n"));
    if [head, tail].iter().any(|text| text.contains("items") || text.contains('\\')) || has_lone_return {
        return None;
    }
    // An item could redefine an anchor of the frame, so it may have none.
    let [frame] = &documents(&format!("{head}\nitems: []\n{tail}"), 0)?[..] else { return None };
    let implied = frame.item_type()?;
    in_parts(items, marker, |part| objects(part, &implied))
}

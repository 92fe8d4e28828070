//! Reads a long run of plain objects on all cores.
//!
//! Where an object begins is guessed from the layout, and a guess counts only if reading the part
//! before it ends exactly there. At anything unusual this stops, and leaves it to the stream.

use crate::Object;
use crate::json::{Json, Outline, compact_outlined, skip_space};
use crate::object::{Identified, ItemType};
use rayon::prelude::*;

const PART_BYTES: usize = 32 << 10;

/// Enough for the start of a first key.
const ALIKE_BYTES: usize = 8;

/// Less is read sooner than threads are started.
pub(super) const MIN_BYTES: usize = 256 << 10;

/// The objects from `from` on, each followed by `separator` and another `{`, and where that last `{` is.
pub(super) fn read(bytes: &[u8], from: usize, separator: &[u8]) -> (Vec<Object>, usize) {
    let mut starts = guess_starts(bytes, from);
    starts.push(bytes.len() - 1);
    let parts: Vec<_> = starts.par_windows(2).map(|part| read_part(&bytes[..=part[1]], part[0], separator)).collect();
    let (mut objects, mut at) = (Vec::with_capacity(parts.iter().map(|(found, _)| found.len()).sum()), from);
    for ((found, end), start) in parts.into_iter().zip(starts) {
        if start != at {
            break;
        }
        objects.extend(found);
        at = end;
    }
    (objects, at)
}

/// `from`, and later lines that begin with a `{` as far indented; on one line, objects that begin alike.
fn guess_starts(bytes: &[u8], from: usize) -> Vec<usize> {
    let indentation = bytes[..from].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let (marker, lead) = match &bytes[..from - indentation] {
        [.., b',' | b'['] => ([b"},", &bytes[from - indentation..from + ALIKE_BYTES]].concat(), 2 + indentation),
        _ => ([b"\n", &bytes[from - indentation..=from]].concat(), 1 + indentation),
    };
    let finder = memchr::memmem::Finder::new(&marker);
    let next = |start: &usize| Some(start + PART_BYTES + finder.find(bytes.get(start + PART_BYTES..)?)? + lead);
    std::iter::successors(Some(from), next).collect()
}

fn read_part(bytes: &[u8], mut at: usize, separator: &[u8]) -> (Vec<Object>, usize) {
    let (mut objects, mut compact) = (Vec::new(), Vec::new());
    let mut outline = Outline::default();
    while let Some((object, next)) = read_one(bytes, at, separator, &mut compact, &mut outline) {
        objects.push(object);
        at = next;
    }
    (objects, at)
}

fn read_one(
    bytes: &[u8],
    at: usize,
    separator: &[u8],
    compact: &mut Vec<u8>,
    outline: &mut Outline,
) -> Option<(Object, usize)> {
    let after = skip_space(bytes, compact_outlined(bytes, at, compact, outline).ok()?);
    let next = bytes[after..].starts_with(separator).then(|| skip_space(bytes, after + separator.len()))?;
    match Object::identify_outlined(Json(std::str::from_utf8(compact).ok()?), outline, &ItemType::default()) {
        Ok(Identified::Object(object)) if bytes.get(next) == Some(&b'{') => Some((object, next)),
        _ => None,
    }
}

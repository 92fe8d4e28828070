//! Walks JSON that is known to be valid and compact.

use super::scan::{container_end, string_stop};
use std::borrow::Cow;

/// The text of one value, as [`compact_value`](super::compact_value) wrote it; empty if absent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Json<'a>(pub(crate) &'a str);

/// One key with its value.
pub(crate) struct Member<'a> {
    /// `"key":value`
    pub(crate) text: &'a str,
    colon: usize,
    key_has_escape: bool,
}

impl<'a> Member<'a> {
    #[inline]
    pub(crate) fn key(&self) -> Cow<'a, str> {
        match self.key_has_escape {
            true => Json(&self.text[..self.colon]).text(),
            false => Cow::Borrowed(&self.text[1..self.colon - 1]),
        }
    }

    /// `"key":`
    pub(crate) fn label(&self) -> &'a str {
        &self.text[..=self.colon]
    }

    pub(crate) fn value(&self) -> Json<'a> {
        Json(&self.text[self.colon + 1..])
    }
}

/// For a walk that knows the length of no value.
pub(crate) fn unknown_length(_key: &str, _from_value_on: &str) -> Option<usize> {
    None
}

impl<'a> Json<'a> {
    pub(crate) fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub(crate) fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    pub(crate) fn exists(self) -> bool {
        !matches!(self.0, "" | "null")
    }

    /// The members of an object; none for any other value.
    pub(crate) fn members(self) -> impl Iterator<Item = Member<'a>> {
        self.members_knowing(unknown_length)
    }

    /// The same, with no scan of a value whose length is known by its quoted key or by where it starts.
    fn members_knowing(self, length: impl Fn(&str, &str) -> Option<usize>) -> impl Iterator<Item = Member<'a>> {
        let mut rest = self.0.strip_prefix('{').unwrap_or("");
        std::iter::from_fn(move || {
            rest.starts_with('"').then(|| {
                let (colon, key_has_escape) = string_end(rest.as_bytes(), 1);
                let known = length(&rest[..colon], &rest[colon + 1..]);
                let end = known.map_or_else(|| value_end(rest.as_bytes(), colon + 1), |length| colon + 1 + length);
                let member = Member { text: &rest[..end], colon, key_has_escape };
                rest = &rest[end + 1..];
                member
            })
        })
    }

    /// The elements of an array; none for any other value.
    pub(crate) fn items(self) -> impl Iterator<Item = Json<'a>> {
        let mut rest = self.0.strip_prefix('[').unwrap_or("");
        std::iter::from_fn(move || {
            (rest.len() > 1).then(|| {
                let (item, after) = rest.split_at(value_end(rest.as_bytes(), 0));
                rest = &after[1..];
                Json(item)
            })
        })
    }

    /// The values of several keys, in one pass. Of duplicate keys the last counts, as in Go.
    pub(crate) fn pick<const N: usize>(self, keys: [&str; N]) -> [Json<'a>; N] {
        self.pick_checking(keys, unknown_length).0
    }

    /// Like [`pick`](Self::pick), and whether none of the keys occurs twice.
    pub(crate) fn pick_checking<const N: usize>(
        self,
        keys: [&str; N],
        length: impl Fn(&str, &str) -> Option<usize>,
    ) -> ([Json<'a>; N], bool) {
        let (mut values, mut are_unique) = ([Json(""); N], true);
        for member in self.members_knowing(length) {
            let key = member.key();
            if let Some(at) = keys.iter().position(|wanted| *wanted == key) {
                are_unique &= values[at].0.is_empty();
                values[at] = member.value();
            }
        }
        (values, are_unique)
    }

    /// This text without the member whose `value` is a part of it, at any depth, by copying what is
    /// around it. `None` unless the member's `label` is written just so.
    pub(crate) fn cut(self, label: &str, value: Json<'a>) -> Option<String> {
        let start = value.0.as_ptr().addr().checked_sub(self.0.as_ptr().addr())?;
        let (before, after) = (self.0.get(..start)?.strip_suffix(label)?, self.0.get(start + value.0.len()..)?);
        Some(match before.strip_suffix(',') {
            Some(before) => [before, after].concat(),
            None => [before, after.strip_prefix(',').unwrap_or(after)].concat(),
        })
    }

    pub(crate) fn get(self, key: &str) -> Json<'a> {
        self.pick([key])[0]
    }

    /// The value if it is a string, else `""`.
    pub(crate) fn text(self) -> Cow<'a, str> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            None => Cow::Borrowed(""),
            Some(inner) if !inner.contains('\\') => Cow::Borrowed(inner),
            // Half a surrogate pair is valid JSON and no text; such a string is kept as written.
            Some(inner) => serde_json::from_str(self.0).map_or(Cow::Borrowed(inner), Cow::Owned),
        }
    }

    /// A string's content, or a number or boolean as written: `name: 123` in YAML is still a name.
    pub(crate) fn scalar(self) -> Cow<'a, str> {
        match self.0.as_bytes().first() {
            Some(b'-' | b'0'..=b'9' | b't' | b'f') => Cow::Borrowed(self.0),
            _ => self.text(),
        }
    }

    /// Appends this object with the members that `keep` accepts. `keep` gets the output with any
    /// comma in place, writes the member as it should be, and says whether it did.
    pub(crate) fn rewrite(
        self,
        out: &mut String,
        length: impl Fn(&str, &str) -> Option<usize>,
        mut keep: impl FnMut(&Member<'a>, &mut String) -> bool,
    ) {
        out.push('{');
        let start = out.len();
        for member in self.members_knowing(length) {
            let before = out.len();
            if before > start {
                out.push(',');
            }
            if !keep(&member, out) {
                out.truncate(before);
            }
        }
        out.push('}');
    }

    /// Appends this value without what lies at `paths`.
    pub(crate) fn without(self, paths: &[&[&str]], out: &mut String) {
        if !self.is_object() {
            return out.push_str(self.0);
        }
        out.reserve(self.0.len());
        self.rewrite(out, unknown_length, |member, out| {
            let key = member.key();
            let below: Vec<&[&str]> = paths.iter().filter_map(|path| path.strip_prefix(&[&*key])).collect();
            if below.is_empty() {
                out.push_str(member.text);
            } else if below.iter().any(|rest| rest.is_empty()) {
                return false;
            } else {
                out.push_str(member.label());
                member.value().without(&below, out);
            }
            true
        });
    }
}

/// The position after the string whose content starts at `at`, and whether it holds an escape.
#[inline(always)]
fn string_end(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut has_escape = false;
    loop {
        at = string_stop(bytes, at);
        if bytes.get(at) != Some(&b'\\') {
            return (at + 1, has_escape);
        }
        (at, has_escape) = (at + 2, true);
    }
}

/// The position of the `,`, `}` or `]` that follows the value at `at`.
#[inline]
fn value_end(bytes: &[u8], at: usize) -> usize {
    match bytes.get(at) {
        Some(b'"') => string_end(bytes, at + 1).0,
        Some(b'{' | b'[') => container_end(bytes, at),
        _ => at + bytes[at..].iter().take_while(|byte| !matches!(byte, b',' | b'}' | b']')).count(),
    }
}

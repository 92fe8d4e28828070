//! A forgiving view of one JSON value.

use crate::document::Document;
use serde::Deserialize;
use std::fmt;

const ABSENT: u32 = u32::MAX;

/// A value inside an [`Object`](crate::Object), or the absence of one.
///
/// Reading never fails: a field that is missing, or of another type than asked for, is absent.
///
/// ```
/// # let object = kubehale_sdk::testing::object(r#"{"status": {"ready": 2, "phase": "Up"}}"#);
/// let status = object.at("status");
/// assert_eq!(status.get("ready").count(), 2);
/// assert_eq!(status.get("updated").count(), 0);
/// assert_eq!(status.get("phase").text(), "Up");
/// assert!(!status.at("phase.of.the.moon").exists());
/// ```
#[derive(Clone, Copy)]
pub struct Json<'a> {
    document: &'a Document,
    index: u32,
}

impl<'a> Json<'a> {
    pub(crate) fn root(document: &'a Document) -> Self {
        Self { document, index: 0 }
    }

    fn node(self, index: u32) -> Self {
        Self { index, ..self }
    }

    fn first_byte(self) -> u8 {
        self.document.first_byte(self.index)
    }

    /// The member `key` of an object.
    pub fn get(self, key: &str) -> Self {
        self.node(self.document.member(self.index, key).unwrap_or(ABSENT))
    }

    /// The value at a path of keys joined by dots. Use [`get`](Self::get) for a key with a dot in it.
    pub fn at(self, path: &str) -> Self {
        let (mut value, mut start) = (self, 0);
        for (at, byte) in path.bytes().enumerate() {
            if byte == b'.' {
                (value, start) = (value.get(&path[start..at]), at + 1);
            }
        }
        value.get(&path[start..])
    }

    /// Whether there is a value other than `null`.
    pub fn exists(self) -> bool {
        !matches!(self.first_byte(), 0 | b'n')
    }

    /// Whether this is absent, `null`, `""`, `[]` or `{}`.
    pub fn is_empty(self) -> bool {
        match self.first_byte() {
            b'{' | b'[' => self.document.after(self.index) == self.index + 1,
            b'"' => self.raw().len() == 2,
            _ => !self.exists(),
        }
    }

    /// Whether this is the boolean `true`.
    pub fn is_true(self) -> bool {
        self.first_byte() == b't'
    }

    /// The value, if it is a boolean.
    pub fn as_bool(self) -> Option<bool> {
        matches!(self.first_byte(), b't' | b'f').then(|| self.is_true())
    }

    /// The value, if it is a string.
    pub fn as_str(self) -> Option<&'a str> {
        self.document.string(self.index)
    }

    /// The value if it is a string, else `""`.
    pub fn text(self) -> &'a str {
        self.as_str().unwrap_or("")
    }

    /// The value, if it is an integer or a string of one. `3.0` counts as an integer.
    pub fn as_i64(self) -> Option<i64> {
        let digits = self.as_str().unwrap_or_else(|| {
            let number = self.raw();
            number.strip_suffix(".0").unwrap_or(number)
        });
        digits.parse().ok()
    }

    /// The value if it is an integer, else 0: Kubernetes leaves out counters that are zero.
    pub fn count(self) -> i64 {
        self.as_i64().unwrap_or(0)
    }

    /// The value, if it is a number.
    pub fn as_f64(self) -> Option<f64> {
        self.raw().parse().ok()
    }

    /// Seconds since the Unix epoch, if the value is an RFC 3339 time.
    pub fn as_time(self) -> Option<i64> {
        crate::time::parse(self.as_str()?)
    }

    /// The elements of an array; none for any other value.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> + Clone {
        self.children(b'[')
    }

    /// The members of an object; none for any other value.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Json<'a>)> + Clone {
        let mut children = self.children(b'{');
        std::iter::from_fn(move || Some((children.next()?.text(), children.next()?)))
    }

    fn children(self, opener: u8) -> impl Iterator<Item = Json<'a>> + Clone {
        let (mut at, end) = match self.first_byte() == opener {
            true => (self.index + 1, self.document.after(self.index)),
            false => (0, 0),
        };
        std::iter::from_fn(move || {
            let child = (at < end).then(|| self.node(at))?;
            at = self.document.after(at);
            Some(child)
        })
    }

    /// The value's JSON text; empty if it is absent.
    pub fn raw(self) -> &'a str {
        self.document.raw(self.index)
    }

    /// Decodes the value with serde. An absent value decodes as `null`.
    pub fn decode<T: Deserialize<'a>>(self) -> Result<T, String> {
        let text = if self.exists() { self.raw() } else { "null" };
        serde_json::from_str(text).map_err(|error| error.to_string())
    }
}

/// A string without its quotes, any other value as JSON, and an absent one as nothing.
impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str().unwrap_or_else(|| self.raw()))
    }
}

impl fmt::Debug for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.raw().is_empty() { "absent" } else { self.raw() })
    }
}

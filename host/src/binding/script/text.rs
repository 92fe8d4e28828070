//! Text that remembers where its user wrote it, through any depth of YAML within YAML.

use serde_saphyr::Spanned;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A file's content, or a string from one. Cheap to clone.
#[derive(Debug, Clone)]
pub(crate) struct Text(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    value: Box<str>,
    origin: Origin,
    /// Made when a place is first asked for. With it, placing each of many scripts in one file is quick.
    index: OnceLock<Index>,
}

#[derive(Debug)]
enum Origin {
    /// A file or an annotation.
    Named(Box<str>),
    /// A YAML scalar at these bytes of another text.
    Scalar(Text, Range<usize>),
}

/// A file's has where its lines start. A scalar's has where each character that is not white
/// space is, and then the end: `from` in its value, and `to` in the text around it.
#[derive(Debug)]
struct Index {
    from: Vec<u32>,
    to: Vec<u32>,
}

pub(crate) struct Place<'a> {
    name: &'a str,
    /// From 1.
    line: usize,
    /// What the line holds before the place.
    before: &'a str,
}

impl Text {
    fn new(value: &str, origin: Origin) -> Self {
        Self(Arc::new(Inner { value: value.into(), origin, index: OnceLock::new() }))
    }

    pub(crate) fn named(name: &str, value: &str) -> Self {
        Self::new(value, Origin::Named(name.into()))
    }

    pub(crate) fn read(path: &std::path::Path) -> crate::Result<Self> {
        let value = crate::yaml::read_text(path).map_err(crate::Error::config)?;
        Ok(Self::named(&path.display().to_string(), &value))
    }

    /// The scalar that is written at these bytes of this text.
    pub(crate) fn scalar(&self, value: &str, written: Range<usize>) -> Self {
        Self::new(value, Origin::Scalar(self.clone(), written))
    }

    /// A scalar that serde read from this text.
    pub(crate) fn spanned(&self, scalar: &Spanned<String>) -> Self {
        let span = scalar.defined.span();
        let (start, length) = (span.byte_offset().unwrap_or(0) as usize, span.byte_len().unwrap_or(0) as usize);
        self.scalar(&scalar.value, start..start + length)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0.value
    }

    /// The name of the file that it is in.
    pub(crate) fn name(&self) -> &str {
        match &self.0.origin {
            Origin::Named(name) => name,
            Origin::Scalar(outer, _) => outer.name(),
        }
    }

    /// Where the user wrote what stands at this line and column. With no column, the line's first word.
    pub(crate) fn place(&self, line: usize, column: Option<usize>) -> Place<'_> {
        let start: usize = self.as_str().split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let rest = &self.as_str()[start..];
        let within = match column {
            Some(column) => rest.chars().take(column.saturating_sub(1)).map(char::len_utf8).sum(),
            None => rest.len() - rest.trim_ascii_start().len(),
        };
        self.place_of_byte((start + within).min(self.as_str().trim_ascii_end().len()))
    }

    pub(crate) fn place_of_byte(&self, byte: usize) -> Place<'_> {
        let byte = self.as_str().floor_char_boundary(byte);
        let Index { from, to } = self.0.index.get_or_init(|| self.index());
        match &self.0.origin {
            Origin::Named(name) => {
                let line = from.partition_point(|start| *start as usize <= byte);
                Place { name, line, before: &self.as_str()[from[line - 1] as usize..byte] }
            }
            // Folding and indenting change only white space, so the nth other character of a
            // scalar is the nth that is written.
            Origin::Scalar(outer, _) => {
                let nth = from.partition_point(|at| (*at as usize) < byte);
                outer.place_of_byte(to[nth.min(to.len() - 1)] as usize)
            }
        }
    }

    fn index(&self) -> Index {
        let value = self.as_str();
        let Origin::Scalar(outer, written) = &self.0.origin else {
            let later_lines = memchr::memchr_iter(b'\n', value.as_bytes()).map(|at| at as u32 + 1);
            return Index { from: [0].into_iter().chain(later_lines).collect(), to: Vec::new() };
        };
        let from = value.char_indices().filter(|(_, character)| !character.is_ascii_whitespace());
        let to = visible_positions(outer.as_str().get(written.clone()).unwrap_or_default(), value);
        Index {
            from: from.map(|(at, _)| at as u32).collect(),
            to: to.into_iter().map(|at| (written.start + at) as u32).collect(),
        }
    }
}

fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_ascii_whitespace())
}

/// Where in `source` each character of `value` that is not white space is written, and where the last ends.
fn visible_positions(source: &str, value: &str) -> Vec<usize> {
    let is_verbatim = visible(source).eq(visible(value));
    let quote = source.chars().next().filter(|first| !is_verbatim && matches!(first, '"' | '\''));
    let (mut positions, mut last_end, mut at) = (Vec::new(), 0, usize::from(quote.is_some()));
    let end = quote.and_then(|quote| source.rfind(quote)).unwrap_or(source.len());
    while at < end {
        let mut rest = source[at..].chars();
        let (length, is_visible) = match (quote, rest.next().unwrap_or(' '), rest.next()) {
            (Some('\''), '\'', _) => (2, true),
            (Some('"'), '\\', Some('x')) => (4, true),
            (Some('"'), '\\', Some('u')) => (6, true),
            (Some('"'), '\\', Some('U')) => (10, true),
            (Some('"'), '\\', Some(letter)) => (2, !letter.is_ascii_whitespace() && !"nrtf".contains(letter)),
            (_, character, _) => (character.len_utf8(), !character.is_ascii_whitespace()),
        };
        let next = source.ceil_char_boundary(at + length);
        if is_visible {
            positions.push(at);
            last_end = next;
        }
        at = next;
    }
    positions.push(last_end);
    positions
}

/// `NAME:LINE:COLUMN`
impl std::fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.name, self.line, self.before.chars().count() + 1)
    }
}

impl Place<'_> {
    /// `NAME:LINE`
    pub(crate) fn of_line(&self) -> String {
        format!("{}:{}", self.name, self.line)
    }
}

//! Text that remembers where its user wrote it, through any depth of YAML within YAML.

use serde_saphyr::Spanned;
use std::ops::Range;
use std::sync::Arc;

/// A file's content, or a string from one. Cheap to clone.
#[derive(Debug, Clone)]
pub(crate) struct Text {
    value: Arc<str>,
    origin: Origin,
}

#[derive(Debug, Clone)]
enum Origin {
    /// A file, a flag or an annotation.
    Named(Arc<str>),
    /// A YAML scalar at these bytes of another text.
    Scalar(Arc<Text>, Range<usize>),
}

/// Lines and columns count from 1.
pub(crate) struct Place<'a> {
    pub(crate) name: &'a str,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl Text {
    pub(crate) fn named(name: &str, value: &str) -> Self {
        Self { value: value.into(), origin: Origin::Named(name.into()) }
    }

    pub(crate) fn read(path: &std::path::Path) -> crate::Result<Self> {
        let value = crate::yaml::read_text(path).map_err(crate::Error::config)?;
        Ok(Self::named(&path.display().to_string(), &value))
    }

    /// The scalar that is written at these bytes of this text.
    pub(crate) fn scalar(&self, value: &str, written: Range<usize>) -> Self {
        Self { value: value.into(), origin: Origin::Scalar(Arc::new(self.clone()), written) }
    }

    /// A scalar that serde read from this text.
    pub(crate) fn spanned(&self, scalar: &Spanned<String>) -> Self {
        let span = scalar.defined.span();
        let (start, length) = (span.byte_offset().unwrap_or(0) as usize, span.byte_len().unwrap_or(0) as usize);
        self.scalar(&scalar.value, start..start + length)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.value
    }

    /// The name of the file that it is in.
    pub(crate) fn name(&self) -> &str {
        match &self.origin {
            Origin::Named(name) => name,
            Origin::Scalar(outer, _) => outer.name(),
        }
    }

    /// Where the user wrote what stands at this line and column. With no column, the line's first word.
    pub(crate) fn place(&self, line: usize, column: Option<usize>) -> Place<'_> {
        let start: usize = self.value.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let rest = &self.value[start..];
        let within = match column {
            Some(column) => rest.chars().take(column.saturating_sub(1)).map(char::len_utf8).sum(),
            None => rest.len() - rest.trim_ascii_start().len(),
        };
        self.place_of_byte((start + within).min(self.value.trim_ascii_end().len()))
    }

    /// Folding and indenting change only white space, so the nth other character of a scalar is
    /// the nth that is written.
    pub(crate) fn place_of_byte(&self, byte: usize) -> Place<'_> {
        let before = &self.value[..self.value.floor_char_boundary(byte)];
        match &self.origin {
            Origin::Named(name) => {
                let line = before.rsplit('\n').next().unwrap_or_default();
                Place { name, line: 1 + crate::text::count_lines(before.as_bytes()), column: 1 + line.chars().count() }
            }
            Origin::Scalar(outer, written) => {
                let source = outer.value.get(written.clone()).unwrap_or_default();
                let marks = visible_characters(source, &self.value);
                let at =
                    marks.get(visible(before).count()).map(|mark| mark.start).or(marks.last().map(|mark| mark.end));
                outer.place_of_byte(written.start + at.unwrap_or(0))
            }
        }
    }
}

fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_ascii_whitespace())
}

/// The bytes of `source` that stand for each character of `value` that is not white space.
fn visible_characters(source: &str, value: &str) -> Vec<Range<usize>> {
    let is_verbatim = visible(source).eq(visible(value));
    let quote = source.chars().next().filter(|first| !is_verbatim && matches!(first, '"' | '\''));
    let (mut marks, mut at) = (Vec::new(), usize::from(quote.is_some()));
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
        marks.extend(is_visible.then_some(at..next));
        at = next;
    }
    marks
}

/// `NAME:LINE:COLUMN`
impl std::fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.name, self.line, self.column)
    }
}

impl Place<'_> {
    /// `NAME:LINE`
    pub(crate) fn of_line(&self) -> String {
        format!("{}:{}", self.name, self.line)
    }
}

//! A place in an expression that is being parsed.

use kubehale_rule_expression::Mistake;
use kubehale_rule_expression::text::clipped;

/// Parts of one path, those in its queries and filters included. Following a path recurses once
/// for each, so this bounds the stack.
const MAX_PARTS: usize = 100;

pub type Parse<T> = Result<T, Mistake>;

pub struct Cursor<'s> {
    source: &'s str,
    pub at: usize,
    parts: usize,
}

impl<'s> Cursor<'s> {
    pub fn new(source: &'s str, at: usize) -> Self {
        Self { source, at, parts: 0 }
    }

    pub fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    pub fn since(&self, start: usize) -> &'s str {
        &self.source[start..self.at]
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    /// The meaning of the first of these texts that comes next.
    pub fn eat_any<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(text, _)| self.eat(text)).map(|(_, meaning)| *meaning)
    }

    pub fn expect(&mut self, text: &str) -> Parse<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn skip_space(&mut self) {
        self.at = self.source.len() - self.rest().trim_start().len();
    }

    /// The text up to white space or one of `stops`. A backslash hides the character after it.
    pub fn word(&mut self, stops: &str) -> &'s str {
        let mut is_escaped = false;
        let end = self.rest().find(|c: char| {
            let ends = !is_escaped && (c.is_whitespace() || stops.contains(c));
            is_escaped = !is_escaped && c == '\\';
            ends
        });
        let start = self.at;
        self.at += end.unwrap_or(self.rest().len());
        self.since(start)
    }

    /// The content of a string in either kind of quotes, if one comes next. Its escapes are JSON's.
    pub fn quoted(&mut self) -> Parse<Option<String>> {
        let mut characters = self.rest().chars();
        let Some(quote) = characters.next().filter(|c| matches!(c, '"' | '\'')) else { return Ok(None) };
        let mut json = String::from('"');
        loop {
            match characters.next().ok_or_else(|| self.mistake("this string is not closed"))? {
                c if c == quote => break,
                '"' => json.push_str("\\\""),
                '\\' => match characters.next() {
                    Some('\'') => json.push('\''),
                    escaped => json.extend(['\\'].into_iter().chain(escaped)),
                },
                c => json.push(c),
            }
        }
        json.push('"');
        let content = serde_json::from_str(&json)
            .map_err(|_| self.mistake("this string has a line break or an unknown escape; a backslash is `\\\\`"))?;
        self.at = self.source.len() - characters.as_str().len();
        Ok(Some(content))
    }

    pub fn count_part(&mut self) -> Parse<()> {
        self.parts += 1;
        match self.parts > MAX_PARTS {
            true => Err(self.mistake(&format!("this path has more than {MAX_PARTS} parts"))),
            false => Ok(()),
        }
    }

    pub fn start_path(&mut self) {
        self.parts = 0;
    }

    pub fn mistake(&self, message: &str) -> Mistake {
        Mistake::new(self.at, message)
    }

    pub fn expected(&self, what: &str) -> Mistake {
        match self.rest().split_whitespace().next() {
            Some(found) => self.mistake(&format!("expected {what}, found `{}`", clipped(found))),
            None => Mistake::new(self.source.trim_end().len(), format!("expected {what}, but the expression ends")),
        }
    }
}

/// A word without the backslashes that hide its characters.
pub fn unescaped(word: &str) -> String {
    let mut characters = word.chars();
    std::iter::from_fn(|| characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) })).collect()
}

/// How two values may be asked to compare.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// Longest first. JSONPath lacks the last.
    pub const WRITTEN: [(&str, Self); 7] = [
        ("==", Self::Equal),
        ("!=", Self::NotEqual),
        ("<=", Self::LessOrEqual),
        (">=", Self::GreaterOrEqual),
        ("<", Self::Less),
        (">", Self::Greater),
        ("=", Self::Equal),
    ];

    pub fn holds<T: PartialOrd + ?Sized>(self, left: &T, right: &T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

//! Health that one field tells: a phase word, an error text, an annotation.

use super::words::{Words, word_lists};
use super::{Convention, not_reported};
use crate::pattern::{entries, matches};
use kubehale_sdk::{Object, Status, Verdict};

/// How to read a phase word. Made by [`phase`].
#[derive(Clone, Copy)]
pub struct Phase {
    path: &'static str,
    message: &'static str,
    words: Words,
    optional: bool,
}

/// The word, number or boolean at this path. One that is not listed is `unknown`; none is `progressing`.
pub const fn phase(path: &'static str) -> Phase {
    Phase { path, message: "status.message", words: Words::NONE, optional: false }
}

impl Phase {
    word_lists!();

    /// Where the operator explains the phase, if not in `status.message`: the first of these paths with a text.
    pub const fn message(self, paths: &'static str) -> Self {
        Self { message: paths, ..self }
    }

    /// Says nothing when the word is absent or not listed.
    pub const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }
}

impl Convention for Phase {
    #[inline(never)]
    fn check(&self, object: &Object) -> Option<Verdict> {
        let value = object.at(self.path);
        if value.is_empty() {
            return (!self.optional).then(|| not_reported(self.path));
        }
        let word = value.as_str().unwrap_or_else(|| value.raw());
        let status = self.words.status_of(word).or((!self.optional).then_some(Status::Unknown))?;
        let own_words = entries(self.message).map(|path| object.at(path).text()).find(|text| !text.is_empty());
        let message = own_words.map_or_else(|| [self.path, " is ", word].concat(), str::to_owned);
        // `true` or `2` is no reason without the field's name.
        let reason = if value.as_str().is_some() { word.to_owned() } else { [last_key(self.path), " ", word].concat() };
        Some(Verdict::new(status).reason(reason).message(message))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        entries(self.message).chain([self.path]).collect()
    }
}

/// Made by [`present`].
pub struct Present(&'static str, Status);

/// A value at any of these paths means `status`, and is the message. Else it says nothing.
pub const fn present(paths: &'static str, status: Status) -> Present {
    Present(paths, status)
}

impl Convention for Present {
    #[inline(never)]
    fn check(&self, object: &Object) -> Option<Verdict> {
        let (path, value) = entries(self.0).map(|path| (path, object.at(path))).find(|(_, value)| !value.is_empty())?;
        Some(Verdict::new(self.1).reason(last_key(path)).message(value.to_string()))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        entries(self.0).collect()
    }
}

/// Made by [`annotated`].
pub struct Annotated(&'static str, &'static str, Status);

/// The annotation `key` with this value, or with any for `"*"`, means `status`. Else it says nothing.
pub const fn annotated(key: &'static str, value: &'static str, status: Status) -> Annotated {
    Annotated(key, value, status)
}

impl Convention for Annotated {
    #[inline(never)]
    fn check(&self, object: &Object) -> Option<Verdict> {
        let Self(key, pattern, status) = *self;
        let value = object.annotation(key).filter(|value| matches(pattern, value))?;
        let reason = if status == Status::Suspended { "Paused" } else { "Annotated" };
        Some(Verdict::new(status).reason(reason).message(format!("has the annotation {key}: \"{value}\"")))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

fn last_key(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

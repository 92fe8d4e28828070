//! Reads a user's YAML file into a type, with errors that name the line.

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use std::io::Read;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 8 << 20;

/// The text of a small file, however it was saved.
pub(crate) fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    let read = file.and_then(|file| crate::text::decoded(file).take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("cannot read {}: {error}", path.display()))? as u64 > MAX_FILE_BYTES {
        return Err(format!("{} is larger than 8 MiB, which is the limit", path.display()));
    }
    let text = crate::text::utf8(&bytes).map_err(|(line, problem)| format!("{}:{line}: {problem}", path.display()))?;
    Ok(text.to_owned())
}

/// The file's one document; `None` if it holds only comments and empty documents.
pub(crate) fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<Option<T>, String> {
    let mut documents: Vec<T> = serde_saphyr::from_multiple(text).map_err(|error| explain::<T>(name, text, &error))?;
    match documents.len() {
        0 | 1 => Ok(documents.pop()),
        count => Err(format!("{name}: holds {count} YAML documents; join them into one")),
    }
}

fn explain<T: DeserializeOwned>(name: &str, text: &str, error: &serde_saphyr::Error) -> String {
    let error = error.without_snippet();
    let place = error.location().map_or(name.to_owned(), |at| format!("{name}:{}:{}", at.line(), at.column()));
    if let serde_saphyr::Error::SerdeUnknownField { field, expected, .. } = error
        && let Some((nearest, _)) = crate::text::nearest(field, expected.iter().copied())
    {
        return format!(
            "{place}: unknown key `{field}`; did you mean `{nearest}`? The keys here are {}",
            expected.join(", ")
        );
    }
    match error {
        serde_saphyr::Error::Unexpected { expected: "sequence start", .. } => {
            return format!("{place}: expected a list; put the entries in [brackets], or start each with `- `");
        }
        serde_saphyr::Error::Unexpected { expected: "mapping start", location } => {
            let keys = keys_at::<T>(text, location).map(|keys| format!("; the keys here are {keys}"));
            return format!("{place}: expected a map{}", keys.unwrap_or_default());
        }
        _ => {}
    }
    let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let problem = message.rsplit_once(" at line ").map_or(message.as_str(), |(problem, _)| problem);
    format!("{place}: {problem}")
}

/// The keys of the map that belongs in place of a scalar. serde tells them only when it meets another key.
fn keys_at<T: DeserializeOwned>(text: &str, scalar: &serde_saphyr::Location) -> Option<String> {
    let start = scalar.span().byte_offset()? as usize;
    let (before, after) = (text.get(..start)?, text.get(start + scalar.span().byte_len()? as usize..)?);
    match serde_saphyr::from_multiple::<T>(&format!("{before}{{'?': 0}}{after}")).err()?.without_snippet() {
        serde_saphyr::Error::SerdeUnknownField { field, expected, .. } if field == "?" => Some(expected.join(", ")),
        _ => None,
    }
}

/// A mapping, or a list of at least one. Unlike an untagged enum, it keeps the errors of `T`.
pub(crate) struct OneOrMany<T>(pub(crate) Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMany(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a mapping, or a list of at least one")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(|one| Self(vec![one]))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element()? {
            self.0.push(item);
        }
        if self.0.is_empty() { Err(serde::de::Error::invalid_length(0, &self)) } else { Ok(self) }
    }
}

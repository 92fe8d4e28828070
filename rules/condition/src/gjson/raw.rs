//! Reads and writes valid JSON as text, which is what GJSON passes from step to step.

use std::borrow::Cow;

/// A value as GJSON compares it: a string's content, nothing for `null`, else its JSON.
pub fn text(json: &str) -> Cow<'_, str> {
    match json.as_bytes() {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => json[1..json.len() - 1].into(),
        [b'"', ..] => serde_json::from_str::<String>(json).unwrap_or_default().into(),
        b"null" => "".into(),
        [b'-' | b'0'..=b'9', ..] if json.contains(['.', 'e', 'E']) => {
            json.parse().map_or(json.into(), |number: f64| number.to_string().into())
        }
        _ => json.into(),
    }
}

pub fn string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// The length of the value that `text` starts with.
pub fn length(text: &str) -> usize {
    let (mut depth, mut in_string, mut bytes) = (0, false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if in_string => drop(bytes.next()),
            b'"' if in_string && depth == 0 => return at + 1,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' | b')' | b',' | b'|' | ..=b' ' if depth == 0 => return at,
            b']' | b'}' if depth == 1 => return at + 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

fn children(json: &str, opener: char) -> impl Iterator<Item = &str> {
    let mut rest = json.strip_prefix(opener).unwrap_or("");
    std::iter::from_fn(move || {
        let child;
        rest = rest.trim_start_matches([',', ':', ' ', '\n', '\r', '\t']);
        (child, rest) = rest.split_at(length(rest));
        Some(child).filter(|child| !child.is_empty())
    })
}

/// A list's elements; none for any other value.
pub fn items(json: &str) -> impl Iterator<Item = &str> {
    children(json, '[')
}

/// A map's names, as JSON, and values; none for any other value.
pub fn entries(json: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut children = children(json, '{');
    std::iter::from_fn(move || Some((children.next()?, children.next()?)))
}

/// What a list or a map holds.
pub fn values(json: &str) -> impl Iterator<Item = &str> {
    items(json).chain(entries(json).map(|(_, value)| value))
}

pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut json = String::from('[');
    for item in items {
        json.extend([if json.len() > 1 { "," } else { "" }, item.as_ref()]);
    }
    json + "]"
}

pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, impl AsRef<str>)>) -> String {
    let mut json = String::from('{');
    for (name, value) in entries {
        json.extend([if json.len() > 1 { "," } else { "" }, name, ":", value.as_ref()]);
    }
    json + "}"
}

/// Without white space, if the text is one JSON value.
pub fn compact(text: &str) -> Option<String> {
    serde_json::from_str::<serde::de::IgnoredAny>(text).ok()?;
    let (mut json, mut rest) = (String::new(), text);
    while let Some((before, _)) = rest.split_once('"') {
        let string;
        (string, rest) = rest[before.len()..].split_at(length(&rest[before.len()..]));
        json.extend(before.split_whitespace().chain([string]));
    }
    json.extend(rest.split_whitespace());
    Some(json)
}

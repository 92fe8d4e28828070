//! Values as a message shows them.

use kubehale_sdk::Json;
use std::borrow::Cow;

const MAX_SHOWN_BYTES: usize = 120;

pub fn clipped(text: &str) -> Cow<'_, str> {
    match text.len() > MAX_SHOWN_BYTES {
        true => [&text[..text.floor_char_boundary(MAX_SHOWN_BYTES)], "…"].concat().into(),
        false => text.into(),
    }
}

/// An expression on one line.
pub fn one_line(source: &str) -> String {
    let lines: Vec<&str> = source.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    clipped(&lines.join(" ")).into_owned()
}

/// Adds a key to a path such as `status.conditions[0]`.
pub fn push_key(path: &mut String, key: &str) {
    if !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        path.extend([if path.is_empty() { "" } else { "." }, &clipped(key)]);
    } else {
        path.extend(["[\"", &clipped(key), "\"]"]);
    }
}

/// Where `value` stands in `root`. It is told from the address of its text, so reading a value
/// need keep no path.
pub fn path_of(root: Json<'_>, value: Json<'_>) -> String {
    let address = value.raw().as_ptr();
    let holds = |json: Json<'_>| json.raw().as_bytes().as_ptr_range().contains(&address);
    let (mut path, mut at) = (String::new(), root);
    loop {
        if let Some((key, member)) = at.entries().find(|(_, member)| holds(*member)) {
            push_key(&mut path, key);
            at = member;
        } else if let Some((index, item)) = at.items().enumerate().find(|(_, item)| holds(*item)) {
            path.extend(["[", &index.to_string(), "]"]);
            at = item;
        } else {
            return path;
        }
    }
}

//! JSON as text. Objects are kept compact and are never turned into a tree: most of their bytes
//! are only ever skipped or copied.

mod compact;
mod outline;
mod scan;
mod view;

pub(crate) use compact::{MAX_DEPTH, Malformed, compact_outlined, compact_value};
pub(crate) use outline::Outline;
pub(crate) use scan::skip_space;
pub(crate) use view::{Json, unknown_length};

/// Appends `text` as a JSON string.
pub(crate) fn push_string(out: &mut String, text: &str) {
    if scan::string_stop(text.as_bytes(), 0) == text.len() {
        out.extend(["\"", text, "\""]);
    } else {
        out.push_str(&serde_json::Value::from(text).to_string());
    }
}

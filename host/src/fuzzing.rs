//! Ways into private parsers for `tests/fuzz`. This exists only under `cfg(fuzzing)`, and is no part of the API.

#![allow(missing_docs)]

use crate::fetch::{FetchSettings, Reference, Remote};
use crate::import::Import;
use crate::json::Json;
use crate::lookup::LabelSelector;
use crate::{Digest, Manifest, Object};
use std::path::Path;

pub use crate::live::helm_release;
pub use crate::oci::challenge_parameters;
pub use crate::sandbox::check_compile_cost;

/// What a rule with this manifest sees of the object.
pub fn projected(manifest: &Manifest, object: &Object) -> String {
    manifest.projection(object.id().group(), object.id().kind()).apply(object, false)
}

/// The reference as it is printed.
pub fn reference(text: &str) -> Option<String> {
    Some(Remote::parse(text, None).ok()?.to_string())
}

pub fn pinned(lock_file: &Path, reference: &str) -> Option<Digest> {
    let settings = FetchSettings { lock_file: Some(lock_file.into()), ..FetchSettings::default() };
    settings.pinned(&Reference::parse(reference).ok()?).ok()?.digest
}

/// The selector as it is printed, and whether it matches these labels in compact JSON.
pub fn label_selector(text: &str, labels: &str) -> Option<(String, bool)> {
    LabelSelector::parse(text).ok().map(|selector| (selector.to_string(), selector.matches(Json(labels))))
}

pub fn import_covers(path: &Path, group: &str, kind: &str) -> Option<bool> {
    let mut bindings = Vec::new();
    Import::read(path).and_then(|import| import.add_to(&mut bindings)).ok()?;
    Some(bindings.iter().flat_map(|(binding, _)| &binding.matches).any(|pattern| pattern.covers(group, kind)))
}

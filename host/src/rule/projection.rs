//! Cuts an object down to the fields that a rule reads, so that it pays for parsing no others.

use crate::Object;
use crate::json::{Json, MAX_DEPTH, unknown_length};

/// What every rule gets: the object's identity, and the fields of the SDKs' three checks.
const ALWAYS_READ: [&str; 6] =
    ["apiVersion", "kind", "metadata", "spec.paused", "spec.suspend", "status.observedGeneration"];

/// Where a Secret's values are: deploy tools keep a copy of all that they applied in an annotation.
const SECRET_VALUES: [&[&str]; 4] = [
    &["data"],
    &["stringData"],
    &["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"],
    &["metadata", "annotations", "kapp.k14s.io/original"],
];

/// The members to keep of a value; `None` keeps all of it.
#[derive(Debug, Clone)]
pub(crate) struct Projection(Option<Vec<(String, Projection)>>);

impl Projection {
    pub(crate) fn everything() -> Self {
        Self(None)
    }

    /// The paths must have passed [`split_path`].
    pub(crate) fn of<'a>(paths: impl IntoIterator<Item = &'a String>) -> Self {
        let mut projection = Self(Some(Vec::new()));
        let paths = paths.into_iter().map(String::as_str).chain(ALWAYS_READ);
        let mut paths: Vec<Vec<String>> = paths.map(|path| split_path(path).unwrap_or_default()).collect();
        // In the order of `search`, each new member goes last and moves no other.
        paths.sort_by(|a, b| a.iter().map(|key| (key.len(), key)).cmp(b.iter().map(|key| (key.len(), key))));
        paths.iter().for_each(|path| projection.keep(path));
        projection
    }

    fn keep(&mut self, path: &[String]) {
        match (path.split_first(), &mut self.0) {
            (None, members) => *members = None,
            (Some((key, rest)), Some(members)) => {
                let at = search(members, key).unwrap_or_else(|at| {
                    members.insert(at, (key.clone(), Self(Some(Vec::new()))));
                    at
                });
                members[at].1.keep(rest);
            }
            (Some(_), None) => {}
        }
    }

    /// What a rule gets of an object. That is never the values of a Secret, unless it may see them.
    pub(crate) fn apply(&self, object: &Object, may_see_secrets: bool) -> String {
        let mut out = String::with_capacity(object.as_json().len());
        if !may_see_secrets && object.id().kind() == "Secret" && object.id().group().is_empty() {
            let mut redacted = String::new();
            object.json().without(&SECRET_VALUES, &mut redacted);
            self.write(Json(&redacted), &mut out);
        } else if let Some(members) = &self.0 {
            write_members(members, object.json(), |key, _| object.length_of(key), &mut out);
        } else {
            out.push_str(object.as_json());
        }
        out
    }

    fn write(&self, json: Json<'_>, out: &mut String) {
        match &self.0 {
            Some(members) if json.is_object() => write_members(members, json, unknown_length, out),
            Some(_) if json.is_array() => {
                out.push('[');
                for (index, item) in json.items().enumerate() {
                    out.extend((index > 0).then_some(','));
                    self.write(item, out);
                }
                out.push(']');
            }
            _ => out.push_str(json.0),
        }
    }
}

fn write_members(
    members: &[(String, Projection)],
    json: Json<'_>,
    length: impl Fn(&str, &str) -> Option<usize>,
    out: &mut String,
) {
    json.rewrite(out, length, |member, out| {
        let Ok(at) = search(members, &member.key()) else { return false };
        out.push_str(member.label());
        members[at].1.write(member.value(), out);
        true
    });
}

/// Members are sorted by the length of their keys first, which mostly spares comparing the text.
fn search(members: &[(String, Projection)], key: &str) -> Result<usize, usize> {
    members.binary_search_by(|(known, _)| known.len().cmp(&key.len()).then_with(|| known.as_str().cmp(key)))
}

/// The keys of a path such as `metadata.labels.app\.kubernetes\.io/name`.
pub(super) fn split_path(path: &str) -> Result<Vec<String>, String> {
    let mut keys: Vec<String> = Vec::new();
    for part in path.split('.') {
        match keys.last_mut().filter(|key| key.ends_with('\\')) {
            Some(key) => key.replace_range(key.len() - 1.., &format!(".{part}")),
            None => keys.push(part.to_owned()),
        }
    }
    // A path that selects nothing would hide a field from the rule without a word.
    if keys.len() > MAX_DEPTH || keys.iter().any(|key| key.is_empty() || key.contains(['[', '*', '$'])) {
        return Err(format!(
            "{:?} is not a path for `reads`; join keys with dots, as in spec.containers.name, which reads each element of an array",
            crate::text::clip(path, 100)
        ));
    }
    Ok(keys)
}

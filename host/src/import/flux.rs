//! `spec.healthCheckExprs` of a Flux Kustomization or HelmRelease.

use super::Import;
use super::tree::Node;
use crate::binding::script::{self, CEL_KEYS};
use crate::object::split_api_version;
use crate::{Binding, Error, KindMatch, Level, Result};

const KINDS: [(&str, &str); 2] =
    [("kustomize.toolkit.fluxcd.io", "Kustomization"), ("helm.toolkit.fluxcd.io", "HelmRelease")];

pub(super) fn add_expressions(document: &Node, import: &mut Import) -> Result<()> {
    let (group, kind) = (split_api_version(document.get("apiVersion").as_str()).0, document.get("kind").as_str());
    if !KINDS.contains(&(group, kind)) {
        return Ok(());
    }
    import.is_known = true;
    let owner = format!("{}: {kind} {}", import.name, document.get("metadata").get("name").as_str());
    let entries = document.get("spec").get("healthCheckExprs");
    if matches!(entries, Node::Scalar(_) | Node::Map(_)) {
        return Err(Error::config("`healthCheckExprs` must be a list of {apiVersion, kind, current}").at(owner));
    }
    for (entry, number) in entries.items().iter().zip(1..) {
        let place = || format!("{owner}: entry {number} of healthCheckExprs");
        import.bindings.push((binding(entry).map_err(|problem| Error::config(problem).at(place()))?, Level::Import));
    }
    Ok(())
}

/// Flux ignores the version, and takes an empty kind for the whole group.
fn binding(entry: &Node) -> Result<Binding, String> {
    let keys = || ["apiVersion", "kind"].into_iter().chain(CEL_KEYS);
    if let Some((key, _)) = entry.entries().find(|(key, _)| keys().all(|known| known != *key)) {
        let nearest = crate::text::nearest(key, keys()).map_or("", |(nearest, _)| nearest);
        return Err(format!("unknown key `{}`; did you mean `{nearest}`?", crate::text::clip(key, 60)));
    }
    let required = |key| entry.text(key)?.filter(|text| !text.as_str().is_empty()).ok_or(format!("`{key}` is missing"));
    let api_version = required("apiVersion")?;
    required("current")?;
    let kind = Some(entry.get("kind").as_str()).filter(|kind| !kind.is_empty()).unwrap_or("*");
    let kinds = KindMatch::new(split_api_version(api_version.as_str()).0, kind);
    let [current, in_progress, failed] = CEL_KEYS.map(|key| entry.text(key).map(|text| text.cloned()));
    let binding = script::cel([current?, in_progress?, failed?]).matching(kinds);
    Ok(Binding { origin: Some(api_version.place(1, None).of_line()), ..binding })
}

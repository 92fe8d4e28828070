//! Reads the `{apiVersion, kind, name, namespace}` by which Flux and Zarf name an object.

use crate::ObjectRef;
use crate::json::Json;

pub(super) fn references(list: Json<'_>, api_version: Option<&str>) -> Result<Vec<ObjectRef>, String> {
    if list.exists() && !list.is_array() {
        return Err("`healthChecks` must be a list of {apiVersion, kind, name, namespace}".into());
    }
    let numbered = list.items().zip(1..);
    numbered.map(|(it, at)| reference(it, api_version).map_err(|problem| format!("entry {at}: {problem}"))).collect()
}

pub(super) fn reference(entry: Json<'_>, default_api_version: Option<&str>) -> Result<ObjectRef, String> {
    const KEYS: [&str; 4] = ["apiVersion", "kind", "name", "namespace"];
    if let Some(key) = entry.members().map(|member| member.key()).find(|key| !KEYS.contains(&&**key)) {
        let nearest = crate::text::nearest(&key, KEYS).map_or("", |(nearest, _)| nearest);
        return Err(format!("unknown key `{}`; did you mean `{nearest}`?", crate::text::clip(&key, 60)));
    }
    let mut values = entry.pick(KEYS).map(Json::scalar);
    if values[0].is_empty() {
        values[0] = default_api_version.unwrap_or_default().into();
    }
    if let Some((key, _)) = KEYS.iter().zip(&values).take(3).find(|(_, value)| value.is_empty()) {
        return Err(format!("`{key}` is missing; write {{apiVersion, kind, name, namespace}}"));
    }
    let [api_version, kind, name, namespace] = &values;
    Ok(ObjectRef::new(api_version, kind, namespace, name))
}

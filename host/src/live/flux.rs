//! What a Flux Kustomization waits for.

use super::references::references;
use crate::json::Json;
use crate::{Object, ObjectRef};

pub(super) const KUSTOMIZATION: (&str, &str) = ("kustomize.toolkit.fluxcd.io", "Kustomization");
pub(super) const HELM_RELEASE: (&str, &str) = ("helm.toolkit.fluxcd.io", "HelmRelease");

/// `None` if it waits for its whole inventory.
pub(super) fn health_checks(spec: Json<'_>) -> Result<Option<Vec<ObjectRef>>, String> {
    let [wait, checks, kube_config] = spec.pick(["wait", "healthChecks", "kubeConfig"]);
    match () {
        // Its objects are in another cluster, and namesakes here would prove nothing.
        () if kube_config.exists() => Ok(Some(Vec::new())),
        () if wait.scalar() == "true" => Ok(None),
        () => references(checks, Some("apps/v1")).map(Some).map_err(|problem| format!("spec.healthChecks: {problem}")),
    }
}

pub(super) fn inventory(kustomization: &Object) -> Result<Vec<ObjectRef>, String> {
    let entries = kustomization.json().get("status").get("inventory").get("entries").items();
    let entries = entries.map(|entry| entry.pick(["id", "v"]).map(Json::text));
    entries
        .map(|[id, version]| entry(&id, &version).ok_or(format!("its inventory has a malformed id {id:?}")))
        .collect()
}

/// Reads `<namespace>_<name>_<group>_<kind>`, where a name's `:` is written `__`.
fn entry(id: &str, version: &str) -> Option<ObjectRef> {
    let (namespace, rest) = id.split_once('_')?;
    let (rest, kind) = rest.rsplit_once('_')?;
    let (name, group) = rest.rsplit_once('_')?;
    let api_version = format!("{group}/{version}");
    Some(ObjectRef::new(api_version.trim_start_matches('/'), kind, namespace, &name.replace("__", ":")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inventory_ids_name_core_and_cluster_scoped_objects() {
        assert_eq!(entry("shop_web__Service", "v1"), Some(ObjectRef::new("v1", "Service", "shop", "web")));
        assert_eq!(
            entry("_system__a_b_rbac.authorization.k8s.io_ClusterRole", "v1"),
            Some(ObjectRef::new("rbac.authorization.k8s.io/v1", "ClusterRole", "", "system:a_b"))
        );
        assert_eq!(entry("shop_web", "v1"), None);
    }
}

//! A HealthCheck or a ClusterHealthCheck, and the targets that it asks for.

use anyhow::{Context, Result, bail, ensure};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::core::Selector;
use kubehale::{ObjectRef, Target};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

pub const KINDS: [&str; 2] = ["HealthCheck", "ClusterHealthCheck"];

/// An error about a target begins with the field that asks for it.
pub const TARGETS: &str = "spec.targets";
pub const HELM_RELEASE: &str = "spec.helmRelease";

pub fn resource(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("kubehale.dev", "v1alpha1", kind))
}

/// One version of a check. Its spec is read late, so that a bad one spoils no list of others.
pub struct Check {
    pub id: ObjectRef,
    pub uid: String,
    pub version: String,
    pub generation: i64,
    spec: Value,
    pub status: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    #[serde(default)]
    targets: Vec<Entry>,
    helm_release: Option<String>,
    #[serde(default)]
    helm_namespace: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    api_version: String,
    kind: String,
    #[serde(default)]
    namespace: String,
    name: Option<String>,
    selector: Option<LabelSelector>,
}

impl Check {
    pub fn new(kind: &str, object: DynamicObject) -> Self {
        let DynamicObject { metadata, mut data, .. } = object;
        let [namespace, name, uid, version] =
            [metadata.namespace, metadata.name, metadata.uid, metadata.resource_version].map(Option::unwrap_or_default);
        let [spec, status] = ["spec", "status"].map(|key| data.get_mut(key).map(Value::take).unwrap_or_default());
        let id = ObjectRef::new(&resource(kind).api_version, kind, &namespace, &name);
        Self { id, uid, version, generation: metadata.generation.unwrap_or_default(), spec, status }
    }

    pub fn targets(&self) -> Result<Vec<Target>> {
        let spec = Spec::deserialize(&self.spec).context("spec")?;
        let mut targets = Vec::new();
        for (at, entry) in spec.targets.iter().enumerate() {
            let field = format!("{TARGETS}[{at}]");
            let target = entry.target().with_context(|| field.clone())?;
            targets.push(self.scoped(target.asked_at(&field), &entry.namespace));
        }
        if let Some(name) = &spec.helm_release {
            targets.push(self.scoped(Target::helm_release(name).asked_at(HELM_RELEASE), &spec.helm_namespace));
        }
        Ok(targets)
    }

    /// Only a ClusterHealthCheck chooses where it looks.
    fn scoped(&self, target: Target, chosen: &str) -> Target {
        let target = target.except(self.id.clone());
        match (self.id.namespace(), chosen) {
            ("", "") => target.in_all_namespaces(),
            ("", chosen) => target.in_namespace(chosen),
            (own, _) => target.in_namespace(own).confined(),
        }
    }
}

impl Entry {
    fn target(&self) -> Result<Target> {
        match (&self.name, &self.selector) {
            (Some(name), None) => Ok(Target::object(&ObjectRef::new(&self.api_version, &self.kind, "", name))),
            (None, Some(selector)) => {
                // A schema cannot limit the keys of a map, and `app!` would turn its test round.
                for key in selector.match_labels.iter().flat_map(BTreeMap::keys) {
                    let is_plain = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
                    ensure!(is_plain, "selector.matchLabels: {key:?} is not the key of a label");
                }
                let selector = Selector::try_from(selector.clone())?.to_string();
                Ok(Target::selected_of_kind(&self.api_version, &self.kind, &selector)?.non_empty())
            }
            _ => bail!("give either a name or a selector"),
        }
    }
}

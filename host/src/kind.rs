//! What is known of a kind beyond its objects.

mod type_name;

pub(crate) use type_name::TypeName;

use crate::Object;
use crate::json::Json;
use crate::object::split_api_version;
use std::collections::HashMap;

/// kubectl's short names for Kubernetes' own kinds, for when there is no cluster to ask.
const SHORT_NAMES: [(&str, &str); 22] = [
    ("CertificateSigningRequest", "csr"),
    ("ConfigMap", "cm"),
    ("CronJob", "cj"),
    ("CustomResourceDefinition", "crd"),
    ("CustomResourceDefinition", "crds"),
    ("DaemonSet", "ds"),
    ("Deployment", "deploy"),
    ("Endpoints", "ep"),
    ("HorizontalPodAutoscaler", "hpa"),
    ("Ingress", "ing"),
    ("Namespace", "ns"),
    ("NetworkPolicy", "netpol"),
    ("Node", "no"),
    ("PersistentVolume", "pv"),
    ("PersistentVolumeClaim", "pvc"),
    ("Pod", "po"),
    ("PodDisruptionBudget", "pdb"),
    ("ReplicaSet", "rs"),
    ("ReplicationController", "rc"),
    ("Service", "svc"),
    ("ServiceAccount", "sa"),
    ("StatefulSet", "sts"),
];

/// One version of one kind.
#[derive(Debug, Clone)]
pub(crate) struct Kind {
    pub(crate) api_version: String,
    pub(crate) name: String,
    /// What a user may call it, in lower case: its singular, plural and short names.
    pub(crate) aliases: Vec<String>,
    /// Whether it has a status subresource or a `status` in its schema; `None` if that is not known.
    pub(crate) reports_status: Option<bool>,
    /// Its CustomResourceDefinition, if that is at hand.
    pub(crate) crd: Option<Object>,
    /// Why its CustomResourceDefinition could not be read, if it may have one.
    pub(crate) crd_unreadable: Option<String>,
    /// Whether its objects come from a cluster.
    pub(crate) is_live: bool,
}

impl Kind {
    pub(crate) fn new(api_version: &str, name: &str) -> Self {
        let singular = name.to_lowercase();
        let plural = match singular.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
            Some(stem) => format!("{stem}ies"),
            None if ["s", "x", "ch", "sh"].iter().any(|end| singular.ends_with(end)) => format!("{singular}es"),
            None => format!("{singular}s"),
        };
        let short = SHORT_NAMES.iter().filter(|(kind, _)| *kind == name).map(|(_, short)| (*short).to_owned());
        let aliases = [singular, plural].into_iter().chain(short).collect();
        Self {
            api_version: api_version.into(),
            name: name.into(),
            aliases,
            reports_status: None,
            crd: None,
            crd_unreadable: None,
            is_live: false,
        }
    }

    pub(crate) fn group(&self) -> &str {
        split_api_version(&self.api_version).0
    }

    pub(crate) fn version(&self) -> &str {
        split_api_version(&self.api_version).1
    }

    pub(crate) fn is_called(&self, written: &str) -> bool {
        let written = TypeName::new(written);
        written.is_among(&self.aliases) && written.fit(&self.api_version).is_some()
    }

    pub(crate) fn defined_by(mut self, crd: &Object) -> Self {
        let spec = crd.json().get("spec");
        let [plural, singular, short] = spec.get("names").pick(["plural", "singular", "shortNames"]);
        self.aliases.extend(
            short.items().chain([plural, singular]).filter(|name| name.exists()).map(|name| name.text().into()),
        );
        self.reports_status = declares_status(spec, self.version());
        self.crd = Some(crd.clone());
        self
    }
}

/// `None` if the CRD lacks that version, or a schema for it.
fn declares_status(spec: Json<'_>, version: &str) -> Option<bool> {
    // apiextensions.k8s.io/v1beta1 could say all of this once, for every version.
    let [versions, only_version, shared_subresources, shared_schema] =
        spec.pick(["versions", "version", "subresources", "validation"]);
    let entry = versions.items().find(|entry| entry.get("name").text() == version);
    let [subresources, schema] =
        entry.or((only_version.text() == version).then(Json::default))?.pick(["subresources", "schema"]);
    let schema = if schema.exists() { schema } else { shared_schema }.get("openAPIV3Schema");
    let has_subresource =
        [subresources, shared_subresources].iter().any(|subresources| subresources.get("status").exists());
    if has_subresource { Some(true) } else { schema_declares_status(schema) }
}

/// `None` if the schema does not say which fields there are.
pub(crate) fn schema_declares_status(schema: Json<'_>) -> Option<bool> {
    schema.exists().then(|| schema.get("properties").get("status").exists())
}

pub(crate) fn is_definition(object: &Object) -> bool {
    object.id().kind() == "CustomResourceDefinition" && object.id().group() == "apiextensions.k8s.io"
}

/// CustomResourceDefinitions by the group and kind that each defines.
pub(crate) fn definitions<'a>(crds: impl Iterator<Item = &'a Object>) -> HashMap<(String, String), &'a Object> {
    crds.map(|crd| {
        let [group, names] = crd.json().get("spec").pick(["group", "names"]);
        ((group.text().into(), names.get("kind").text().into()), crd)
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_answers_to_what_kubectl_calls_it() {
        let kind = Kind::new("serving.knative.dev/v1", "Service");
        for written in ["Service", "services.serving", "service.serving.knative", "SERVICES.v1.serving.knative.dev"] {
            assert!(kind.is_called(written), "{written}");
        }
        for written in ["services.serv", "services.knative.dev", "services.v2.serving.knative.dev", "services.v1."] {
            assert!(!kind.is_called(written), "{written}");
        }
        assert!(Kind::new("v1", "Service").is_called("svc.v1."));
    }
}

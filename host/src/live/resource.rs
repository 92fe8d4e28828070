//! A kind as an API server serves it.

use super::api::encoded;
use crate::kind::Kind;
use crate::object::split_api_version;
use std::fmt;
use std::hash::{Hash, Hasher};

/// Kubernetes' own groups that end in `.k8s.io`. Others with that ending are made of CRDs.
const OWN_GROUPS: [&str; 18] = [
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "authentication",
    "authorization",
    "certificates",
    "coordination",
    "discovery",
    "events",
    "flowcontrol.apiserver",
    "internal.apiserver",
    "networking",
    "node",
    "rbac.authorization",
    "resource",
    "scheduling",
    "storage",
    "storagemigration",
];

/// Whether a CRD can add a kind to this group. A CRD's group needs a dot.
pub(super) fn is_extensible(group: &str) -> bool {
    group.contains('.') && !group.strip_suffix(".k8s.io").is_some_and(|stem| OWN_GROUPS.contains(&stem))
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Resource {
    pub(super) api_version: String,
    pub(super) kind: String,
    pub(super) plural: String,
    pub(super) singular: String,
    pub(super) short_names: Vec<String>,
    pub(super) categories: Vec<String>,
    pub(super) is_namespaced: bool,
    pub(super) has_status_subresource: bool,
    /// False for views that are computed on request, such as pod metrics.
    pub(super) can_be_watched: bool,
}

impl Resource {
    pub(super) fn group(&self) -> &str {
        split_api_version(&self.api_version).0
    }

    pub(super) fn version(&self) -> &str {
        split_api_version(&self.api_version).1
    }

    /// The path of its objects in a namespace; an empty one means all.
    pub(super) fn path(&self, namespace: &str) -> String {
        let (root, plural) = (path_of(&self.api_version), encoded(&self.plural));
        match namespace {
            "" => format!("{root}/{plural}"),
            _ => format!("{root}/namespaces/{}/{plural}", encoded(namespace)),
        }
    }

    pub(super) fn as_kind(&self) -> Kind {
        let mut kind = Kind { is_live: true, ..Kind::new(&self.api_version, &self.kind) };
        kind.aliases.extend([&self.plural, &self.singular].into_iter().chain(&self.short_names).cloned());
        kind
    }
}

pub(super) fn path_of(api_version: &str) -> String {
    match split_api_version(api_version) {
        ("", version) => format!("/api/{}", encoded(version)),
        (group, version) => format!("/apis/{}/{}", encoded(group), encoded(version)),
    }
}

impl Hash for Resource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.api_version, &self.plural).hash(state);
    }
}

/// As RBAC and CRDs name it: `deployments.apps`.
impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.group() {
            "" => f.write_str(&self.plural),
            group => write!(f, "{}.{group}", self.plural),
        }
    }
}

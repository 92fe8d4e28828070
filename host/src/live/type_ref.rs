//! How a target names a kind, which the cluster need not serve.

use crate::ObjectRef;
use crate::kind::TypeName;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Type {
    /// As for kubectl.
    Written(String),
    Exact {
        api_version: String,
        kind: String,
        /// For a record of what was deployed, whose version the cluster may since have dropped.
        any_version: bool,
    },
}

impl Type {
    pub(super) fn exact(api_version: &str, kind: &str) -> Self {
        Self::Exact { api_version: api_version.into(), kind: kind.into(), any_version: false }
    }

    pub(super) fn recorded(id: &ObjectRef) -> Self {
        Self::exact(id.api_version(), id.kind()).in_any_version()
    }

    pub(super) fn in_any_version(self) -> Self {
        match self {
            Self::Written(written) => {
                let TypeName { name, qualifier } = without_version(&written);
                Self::Written(format!("{name}.{qualifier}").trim_end_matches('.').into())
            }
            Self::Exact { api_version, kind, .. } => Self::Exact { api_version, kind, any_version: true },
        }
    }

    /// What to call an object of this type while the cluster does not know the type.
    pub(super) fn id(&self, namespace: &str, name: &str) -> ObjectRef {
        match self {
            Self::Written(written) => ObjectRef::new("", written, namespace, name),
            Self::Exact { api_version, kind, .. } => ObjectRef::new(api_version, kind, namespace, name),
        }
    }
}

/// A guess, for a type that the cluster does not serve as it is written: a group could begin with `v1.` too.
pub(super) fn without_version(written: &str) -> TypeName {
    let TypeName { name, qualifier } = TypeName::new(written);
    let is_version = |word: &str| word.strip_prefix('v').is_some_and(|it| it.starts_with(char::is_numeric));
    let group = qualifier.split_once('.').filter(|(first, _)| is_version(first)).map_or(&*qualifier, |it| it.1);
    TypeName { name, qualifier: group.into() }
}

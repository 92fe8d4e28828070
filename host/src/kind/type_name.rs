//! A type as kubectl takes it: `deploy`, `deployments.apps`, `Deployment.v1.apps`, `services.serving`.

use crate::object::split_api_version;

/// In lower case, since case plays no part.
pub(crate) struct TypeName {
    /// A kind, or its plural, singular or short name.
    pub(crate) name: String,
    /// Nothing, a group, a version and a group, or the first labels of a group.
    pub(crate) qualifier: String,
}

/// How well a qualifier names a group, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Whole,
    Prefix,
}

impl TypeName {
    pub(crate) fn new(written: &str) -> Self {
        let (name, qualifier) = written.split_once('.').unwrap_or((written, ""));
        Self { name: name.to_lowercase(), qualifier: qualifier.to_lowercase() }
    }

    pub(crate) fn is_among<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> bool {
        names.into_iter().any(|name| name.eq_ignore_ascii_case(&self.name))
    }

    /// `None` if the qualifier rules out this `apiVersion`.
    pub(crate) fn fit(&self, api_version: &str) -> Option<Fit> {
        let (group, version) = split_api_version(api_version);
        let qualifier = self.qualifier.as_str();
        if ["", group].contains(&qualifier) || qualifier.split_once('.') == Some((version, group)) {
            return Some(Fit::Whole);
        }
        group.strip_prefix(qualifier)?.starts_with('.').then_some(Fit::Prefix)
    }
}

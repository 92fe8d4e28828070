//! The kinds that a cluster serves, found by what users call them.

use super::resource::{Resource, is_extensible};
use super::type_ref::{Type, without_version};
use crate::kind::TypeName;
use crate::object::split_api_version;
use std::collections::HashSet;
use std::sync::Arc;
use tokio::time::Instant;

pub(super) struct Catalog {
    pub(super) asked_at: Instant,
    /// In the server's order of preference, for groups and for their versions.
    pub(super) resources: Vec<Arc<Resource>>,
    /// The `apiVersion`s whose server does not answer.
    pub(super) broken: Vec<String>,
}

/// Why a type was not found, in a sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Absence {
    /// Its CRD may still come.
    NotYet(String),
    /// The server of its group does not answer.
    Broken(String),
    Never(String),
}

impl Catalog {
    pub(super) fn new(asked_at: Instant) -> Self {
        Self { asked_at, resources: Vec::new(), broken: Vec::new() }
    }

    pub(super) fn exact(&self, api_version: &str, kind: &str) -> Option<&Arc<Resource>> {
        self.resources.iter().find(|resource| resource.kind == kind && resource.api_version == api_version)
    }

    fn in_any_version(&self, group: &str, kind: &str) -> Option<&Arc<Resource>> {
        self.resources.iter().find(|resource| resource.kind == kind && resource.group() == group)
    }

    /// Each kind once, in its preferred version.
    pub(super) fn preferred(&self) -> impl Iterator<Item = &Arc<Resource>> {
        let mut seen = HashSet::new();
        self.resources.iter().filter(move |&resource| seen.insert((resource.group(), &resource.kind)))
    }

    /// The kinds of a category such as `all`, unless a kind has that name.
    pub(super) fn category(&self, name: &str) -> Vec<Type> {
        let members = self.preferred().filter(|resource| resource.categories.iter().any(|category| category == name));
        let types = members.map(|resource| Type::exact(&resource.api_version, &resource.kind));
        if self.called(name).is_some() { Vec::new() } else { types.collect() }
    }

    pub(super) fn find(&self, wanted: &Type) -> Result<Arc<Resource>, Absence> {
        match wanted {
            Type::Written(written) => self.called(written).cloned().ok_or_else(|| self.nothing_called(written)),
            Type::Exact { api_version, kind, any_version } => {
                let other = || self.in_any_version(split_api_version(api_version).0, kind).filter(|_| *any_version);
                self.exact(api_version, kind).or_else(other).cloned().ok_or_else(|| self.no_kind(api_version, kind))
            }
        }
    }

    /// A whole group beats the start of one, and then a full name beats a short one.
    fn called(&self, written: &str) -> Option<&Arc<Resource>> {
        let written = TypeName::new(written);
        let closeness = |resource: &Resource| {
            let (fit, is_full) = (written.fit(&resource.api_version)?, written.is_among(full_names(resource)));
            (is_full || written.is_among(&resource.short_names)).then_some((fit, !is_full))
        };
        let candidates = self.resources.iter().filter_map(|resource| Some((closeness(resource)?, resource)));
        candidates.min_by(|(a, _), (b, _)| a.cmp(b)).map(|(_, resource)| resource)
    }

    fn nothing_called(&self, written: &str) -> Absence {
        let wanted = without_version(written);
        if let Some(absence) = self.broken_api(|api| !wanted.qualifier.is_empty() && wanted.fit(api).is_some()) {
            return absence;
        }
        let alike = self.alike(&wanted.name);
        let suggestion = alike.map_or(String::new(), |resource| format!("; did you mean {resource}?"));
        let sentence = format!("the cluster has no type {written:?}{suggestion}");
        let may_come = match &*wanted.qualifier {
            "" => alike.is_none_or(|resource| is_extensible(resource.group())),
            group => is_extensible(group),
        };
        if may_come { Absence::NotYet(sentence) } else { Absence::Never(sentence) }
    }

    fn no_kind(&self, api_version: &str, kind: &str) -> Absence {
        let group = split_api_version(api_version).0;
        if let Some(absence) = self.broken_api(|api| split_api_version(api).0 == group) {
            return absence;
        }
        let alike = self.in_any_version(group, kind).or_else(|| self.alike(kind));
        let suggestion = alike.map_or(String::new(), |it| format!("; did you mean {} {}?", it.api_version, it.kind));
        let sentence = format!("the cluster has no kind {api_version} {kind}{suggestion}");
        if is_extensible(group) { Absence::NotYet(sentence) } else { Absence::Never(sentence) }
    }

    fn broken_api(&self, is_it: impl Fn(&str) -> bool) -> Option<Absence> {
        let broken = self.broken.iter().find(|api_version| is_it(api_version))?;
        Some(Absence::Broken(format!("the cluster's API {broken} does not answer; see its APIService")))
    }

    /// Whether a type with its group is one slip of the keyboard away from one that is served.
    pub(super) fn has_lookalike(&self, written: &str) -> bool {
        let written = crate::text::clip(written, 400).to_lowercase();
        self.resources.iter().any(|resource| {
            let mut names = full_names(resource).map(|name| format!("{}.{}", name.to_lowercase(), resource.group()));
            names.any(|name| strsim::damerau_levenshtein(&written, &name) <= 1)
        })
    }

    /// The kind whose name is at most one slip of the keyboard away.
    fn alike(&self, name: &str) -> Option<&Arc<Resource>> {
        let name = crate::text::clip(name, 100).to_lowercase();
        let distance = |full: &String| strsim::damerau_levenshtein(&name, &full.to_lowercase());
        let scored = self.resources.iter().filter_map(|it| Some((full_names(it).map(distance).min()?, it)));
        let (distance, resource) = scored.min_by_key(|(distance, _)| *distance)?;
        (distance <= usize::from(name.len() > 3)).then_some(resource)
    }
}

fn full_names(resource: &Resource) -> impl Iterator<Item = &String> {
    [&resource.plural, &resource.singular, &resource.kind].into_iter().filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn catalog() -> Catalog {
        let resources = [
            ("v1", "Service", "svc"),
            ("apps/v1", "Deployment", "deploy"),
            ("serving.knative.dev/v1", "Service", "ksvc"),
            ("acme.example/v2", "Widget", "gadget"),
            ("acme.example/v1", "Widget", "gadget"),
            ("acme.example/v1", "Gadget", "gd"),
        ];
        let resources = resources.map(|(api_version, kind, short)| Resource {
            api_version: api_version.into(),
            kind: kind.into(),
            plural: kind.to_lowercase() + "s",
            short_names: vec![short.into()],
            ..Resource::default()
        });
        let broken = vec!["metrics.k8s.io/v1beta1".into()];
        Catalog { resources: resources.map(Arc::new).into(), broken, ..Catalog::new(Instant::now()) }
    }

    fn find(wanted: Type) -> String {
        match catalog().find(&wanted) {
            Ok(found) => format!("{} {}", found.api_version, found.kind),
            Err(absence) => format!("{absence:?}"),
        }
    }

    #[test]
    fn types_are_found_as_kubectl_finds_them() {
        for (written, expected) in [
            ("Service", "v1 Service"),
            ("services.serving", "serving.knative.dev/v1 Service"),
            ("deploy.apps", "apps/v1 Deployment"),
            ("widgets", "acme.example/v2 Widget"),
            ("widget.v1.acme.example", "acme.example/v1 Widget"),
            ("gadget", "acme.example/v1 Gadget"),
        ] {
            assert_eq!(find(Type::Written(written.into())), expected);
        }
    }

    #[test]
    fn only_what_a_crd_could_add_is_waited_for() {
        for (wanted, absence, hint) in [
            (Type::exact("v1", "Deployment"), "Never", "did you mean apps/v1 Deployment?"),
            (Type::exact("networking.k8s.io/v1", "Widget"), "Never", ""),
            (Type::exact("gateway.networking.k8s.io/v1", "Gateway"), "NotYet", ""),
            (Type::exact("acme.example/v3", "Widget"), "NotYet", "did you mean acme.example/v2 Widget?"),
            (Type::exact("metrics.k8s.io/v1beta1", "PodMetrics"), "Broken", ""),
            (Type::Written("pods.metrics".into()), "Broken", ""),
            (Type::Written("pods.biometrics.k8s.io".into()), "NotYet", ""),
            (Type::Written("deploymnet".into()), "Never", "did you mean deployments.apps?"),
            (Type::Written("sprockets.v1.apps".into()), "Never", ""),
            (Type::Written("certificate".into()), "NotYet", ""),
        ] {
            let found = find(wanted);
            assert!(found.starts_with(absence) && found.contains(hint), "{found}");
        }
    }
}

//! What to judge in a cluster.

mod file;

use super::Cluster;
use super::expiry::Expiry;
use super::type_ref::Type;
use crate::import::Import;
use crate::lookup::LabelSelector;
use crate::{Error, Object, ObjectRef, Result};
use std::sync::Arc;

/// Some objects of a cluster, which need not exist yet.
///
/// A *type* is written as for kubectl: `deploy`, `Deployment`, `certificates.cert-manager.io`.
///
/// ```
/// use kubehale::Target;
///
/// let targets = [Target::named("deploy", "web"), Target::selected("jobs", "app=shop")?.in_namespace("batch")];
/// # Ok::<(), kubehale::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Target {
    pub(super) what: What,
    /// `None` for the client's default; empty for all.
    namespace: Option<String>,
    pub(super) is_confined: bool,
    pub(super) is_non_empty: bool,
    except: Option<ObjectRef>,
    asked_at: Option<String>,
    /// The health checks of the file that asks for it.
    pub(crate) expressions: Option<Arc<Import>>,
}

#[derive(Debug, Clone)]
pub(super) enum What {
    Named(Type, String, Expiry),
    Selected(Type, LabelSelector),
    HelmRelease(String),
    ZarfPackage(String),
    /// A Flux Kustomization, with the objects that it waits for; `None` for its live inventory.
    Kustomization(ObjectRef, Option<Vec<ObjectRef>>),
    Sweep {
        include_owned: bool,
    },
}

impl Target {
    fn new(what: What) -> Self {
        Self {
            what,
            namespace: None,
            is_confined: false,
            is_non_empty: false,
            except: None,
            asked_at: None,
            expressions: None,
        }
    }

    /// One object.
    pub fn object(id: &ObjectRef) -> Self {
        Self::new(What::Named(Type::exact(id.api_version(), id.kind()), id.name().into(), Expiry::Never))
            .in_own_namespace(id)
    }

    /// The object that was applied from this manifest. If the manifest gives it a time to live and it
    /// is gone already, its last event tells how it ended.
    pub fn manifest(manifest: &Object) -> Self {
        let id = manifest.id();
        let of_type = Type::exact(id.api_version(), id.kind());
        Self::new(What::Named(of_type, id.name().into(), Expiry::of(manifest))).in_own_namespace(id)
    }

    /// One object of a type.
    pub fn named(of_type: &str, name: &str) -> Self {
        Self::new(What::Named(Type::Written(of_type.into()), name.into(), Expiry::Never))
    }

    /// The objects of a type that a label selector picks; an empty one picks all.
    ///
    /// # Errors
    /// If the selector is malformed.
    pub fn selected(of_type: &str, selector: &str) -> Result<Self> {
        Self::selection(Type::Written(of_type.into()), selector)
    }

    /// Like [`selected`](Self::selected), for a kind as a manifest names it.
    ///
    /// # Errors
    /// If the selector is malformed.
    pub fn selected_of_kind(api_version: &str, kind: &str, selector: &str) -> Result<Self> {
        Self::selection(Type::exact(api_version, kind), selector)
    }

    fn selection(of_type: Type, selector: &str) -> Result<Self> {
        Ok(Self::new(What::Selected(of_type, LabelSelector::parse(selector).map_err(Error::input)?)))
    }

    /// The objects of a Helm release's latest revision, without its hooks.
    pub fn helm_release(name: &str) -> Self {
        Self::new(What::HelmRelease(name.into()))
    }

    /// All that a Zarf package has deployed, and the `healthChecks` of its deployed components.
    pub fn zarf_package(name: &str) -> Self {
        Self::new(What::ZarfPackage(name.into()))
    }

    /// Every object in the namespace of a kind that has health. Unless `include_owned`, an object
    /// is left to its controller where that is of such a kind.
    pub fn sweep(include_owned: bool) -> Self {
        Self::new(What::Sweep { include_owned })
    }

    /// Looks in this namespace, and not in the client's default one.
    pub fn in_namespace(self, namespace: &str) -> Self {
        Self { namespace: Some(namespace.into()).filter(|it: &String| !it.is_empty()), ..self }
    }

    /// Looks in every namespace. That is an error for a target that names a namespaced object.
    pub fn in_all_namespaces(self) -> Self {
        Self { namespace: Some(String::new()), ..self }
    }

    /// Judges nothing outside the target's namespace, whatever a release lists. For judging on
    /// behalf of someone who may see only that namespace.
    pub fn confined(self) -> Self {
        Self { is_confined: true, ..self }
    }

    /// Makes a selector that matches nothing a `missing` outcome with the name `*`, so that other
    /// targets cannot pass without it.
    pub fn non_empty(self) -> Self {
        Self { is_non_empty: true, ..self }
    }

    /// Leaves out one object: the one that will show the verdict. A Helm release that holds it
    /// is not held up by being pending, since Helm may be waiting for that very object.
    pub fn except(self, id: ObjectRef) -> Self {
        Self { except: Some(id), ..self }
    }

    /// Names the place that asks for it, such as a field of your own resource. An error that is about
    /// this target then begins with `place: `.
    pub fn asked_at(self, place: &str) -> Self {
        Self { asked_at: Some(place.into()), ..self }
    }

    pub(super) fn namespace_in<'a>(&'a self, cluster: &'a Cluster) -> &'a str {
        self.namespace.as_deref().unwrap_or(cluster.default_namespace())
    }

    /// The only namespace that it may see.
    pub(super) fn confinement<'a>(&'a self, cluster: &'a Cluster) -> Option<&'a str> {
        self.is_confined.then(|| self.namespace_in(cluster))
    }

    /// Whether `id`, which is in `namespace` unless it names its own, is left out.
    pub(super) fn excepts(&self, namespace: &str, id: &ObjectRef) -> bool {
        self.except.as_ref().is_some_and(|it| {
            let namespace = if id.namespace().is_empty() { namespace } else { id.namespace() };
            (it.group(), it.kind(), it.name()) == (id.group(), id.kind(), id.name())
                && ["", namespace].contains(&it.namespace())
        })
    }

    /// The error with the place that asks for this target in front.
    pub(super) fn blame(&self, error: Error) -> Error {
        self.asked_at.iter().fold(error, Error::at)
    }

    fn in_own_namespace(self, id: &ObjectRef) -> Self {
        self.in_namespace(id.namespace())
    }
}

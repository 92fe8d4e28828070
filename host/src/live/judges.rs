//! Binds a cluster's kinds to rules, from what their CRDs and schemas say.

use super::mirror::{Unseen, is_same};
use super::resource::{Resource, is_extensible};
use super::view::{Ask, View};
use crate::judge::Judge;
use crate::kind::Kind;
use crate::{Checker, Error, Object, Result};
use std::collections::HashMap;
use std::sync::Arc;

pub(super) const CRD: (&str, &str) = ("apiextensions.k8s.io/v1", "CustomResourceDefinition");

/// A rule, and the version of a kind that it is to be shown.
#[derive(Clone)]
pub(super) struct Bound {
    pub(super) resource: Arc<Resource>,
    pub(super) judge: Arc<Judge>,
    /// Whether its verdict can tell anything of what its objects own.
    pub(super) may_have_status: bool,
}

pub(super) struct Judges {
    pub(super) checker: Checker,
    by_resource: HashMap<Arc<Resource>, (Kind, Arc<Judge>)>,
    without_health: HashMap<Arc<Resource>, bool>,
    /// Whether each kind's published schema has a status; `None` if that could not be read.
    pub(super) schemas: HashMap<Arc<Resource>, Option<bool>>,
    /// The kinds whose schema the last round lacked.
    pub(super) wanted_schemas: Vec<Arc<Resource>>,
}

impl Judges {
    pub(super) fn new(checker: Checker) -> Self {
        let (by_resource, without_health, schemas, wanted_schemas) = Default::default();
        Self { checker, by_resource, without_health, schemas, wanted_schemas }
    }

    pub(super) fn bind(&mut self, view: &View, resource: &Arc<Resource>) -> Result<Result<Bound, Unseen>> {
        let bound = self.bind_as_it_is(view, resource)?;
        let Some(version) = bound.as_ref().ok().and_then(|bound| bound.judge.wanted_version()) else {
            return Ok(bound);
        };
        let api_version = format!("{}/{version}", resource.group());
        let Some(resource) = view.catalog().exact(api_version.trim_start_matches('/'), &resource.kind).cloned() else {
            view.doubt_catalog();
            return Err(Error::rule(format_args!(
                "the rule for {resource} reads version {version}, which the cluster does not serve; \
                 bind a rule for {}, or upgrade the CRD",
                resource.version()
            )));
        };
        self.bind_as_it_is(view, &resource)
    }

    fn bind_as_it_is(&mut self, view: &View, resource: &Arc<Resource>) -> Result<Result<Bound, Unseen>> {
        let known = self.by_resource.get(resource).cloned();
        let kind = match self.describe(view, resource, known.as_ref().map(|(kind, _)| kind)) {
            Ok(kind) => kind,
            Err(unseen) => return Ok(Err(unseen)),
        };
        let may_have_status = kind.reports_status != Some(false);
        let judge = match known.filter(|(known, _)| is_unchanged(known, &kind)) {
            Some((_, judge)) => judge,
            None => {
                let judge = Arc::new(self.checker.judge_for(&kind)?);
                self.by_resource.insert(Arc::clone(resource), (kind, Arc::clone(&judge)));
                judge
            }
        };
        Ok(Ok(Bound { resource: Arc::clone(resource), judge, may_have_status }))
    }

    fn describe(&mut self, view: &View, resource: &Arc<Resource>, known: Option<&Kind>) -> Result<Kind, Unseen> {
        let mut kind = resource.as_kind();
        if !is_extensible(resource.group()) {
            return Ok(Kind { reports_status: Some(resource.has_status_subresource), ..kind });
        }
        match (definition(view, resource), known) {
            // A CRD can be a megabyte to read through.
            (Ok(Some(crd)), Some(known)) if known.crd.as_ref().is_some_and(|it| is_same(it, &crd)) => {
                return Ok(known.clone());
            }
            (Ok(Some(crd)), _) => return Ok(kind.defined_by(&crd)),
            (Ok(None), _) => {}
            (Err(Unseen::Forbidden(right)), _) => kind.crd_unreadable = Some(format!("not allowed to {right}")),
            (Err(unseen), _) => return Err(unseen),
        }
        kind.reports_status = match self.schemas.get(resource) {
            _ if resource.has_status_subresource => Some(true),
            Some(Some(has_status)) => Some(*has_status),
            // A new kind's schema is published a moment after the kind.
            Some(None) => {
                view.doubt_catalog();
                None
            }
            None => {
                self.wanted_schemas.push(Arc::clone(resource));
                return Err(Unseen::Loading);
            }
        };
        Ok(kind)
    }

    /// Whether a sweep can pass over the kind, without loading any rule.
    pub(super) fn has_no_health(&mut self, resource: &Arc<Resource>) -> Result<bool> {
        if !self.without_health.contains_key(resource) {
            let candidates = self.checker.which(resource.group(), Some(resource.version()), &resource.kind)?;
            let has_none = candidates.first().is_some_and(|winner| winner.module() == "builtin:always-healthy");
            self.without_health.insert(Arc::clone(resource), has_none);
        }
        Ok(self.without_health[resource])
    }
}

/// `None` for a kind that an aggregated API serves.
fn definition(view: &View, resource: &Resource) -> Result<Option<Object>, Unseen> {
    let Some(crds) = view.catalog().exact(CRD.0, CRD.1).cloned() else { return Ok(None) };
    Ok(view.read(&Ask::alone(&crds, "", &resource.to_string()))?.objects.pop())
}

fn is_unchanged(old: &Kind, new: &Kind) -> bool {
    let has_same_crd = match (&old.crd, &new.crd) {
        (Some(old), Some(new)) => is_same(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    has_same_crd && old.reports_status == new.reports_status && old.crd_unreadable == new.crd_unreadable
}

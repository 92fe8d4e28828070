//! The objects that a selector or a sweep finds.

use super::{Round, key};
use crate::live::judges::Bound;
use crate::live::mirror::{Unseen, is_being_deleted};
use crate::live::plan::Selected;
use crate::live::resource::{Resource, is_extensible};
use crate::live::target::What;
use crate::live::view::{Ask, Found};
use crate::live::{Goal, forbidden, verdicts};
use crate::lookup::Which;
use crate::object::split_api_version;
use crate::{Object, ObjectRef, Result};
use std::collections::HashSet;
use std::sync::Arc;

/// Stands in a report for the name of objects that cannot be listed.
const ANY_NAME: &str = "*";

impl Round<'_> {
    pub(super) fn add_selected(&mut self, selected: &Selected<'_>) -> Result<()> {
        let Some(of_type) = &selected.of_type else { return self.sweep(selected) };
        match self.find(of_type) {
            Ok(resource) => return self.add_of_kind(selected, &resource, |_| true),
            Err(absence) => {
                self.refuse_hopeless(of_type, &absence)?;
                self.add_unjudged(None, verdicts::absent(of_type.id(selected.namespace, ANY_NAME), &absence));
            }
        }
        Ok(())
    }

    fn read_selected(&self, selected: &Selected<'_>, resource: &Arc<Resource>, is_bare: bool) -> Result<Found, Unseen> {
        let which = Which::Labelled(selected.selector.clone());
        self.view.read(&Ask::new(resource, selected.namespace, which).metadata_only(is_bare))
    }

    fn add_of_kind(
        &mut self,
        selected: &Selected<'_>,
        resource: &Arc<Resource>,
        is_wanted: impl Fn(&Object) -> bool,
    ) -> Result<()> {
        let (target, namespace) = (selected.target, if resource.is_namespaced { selected.namespace } else { "" });
        let any = ObjectRef::new(&resource.api_version, &resource.kind, namespace, ANY_NAME);
        if let Some(home) = target.confinement(&self.view.cluster).filter(|home| *home != namespace) {
            self.add_unjudged(Some(resource), verdicts::out_of_reach(any, home, false));
            return Ok(());
        }
        let read = self.bind(resource)?.and_then(|bound| {
            let is_bare = bound.as_ref().is_none_or(|bound| bound.judge.is_always_healthy());
            Ok((self.read_selected(selected, bound.as_ref().map_or(resource, |it| &it.resource), is_bare)?, bound))
        });
        match read {
            Ok((mut found, bound)) => {
                let is_wanted = |it: &Object| is_wanted(it) && !target.excepts(it.id().namespace(), it.id());
                found.objects.retain(is_wanted);
                found.departed.retain(is_wanted);
                self.add_all(resource, bound.as_ref(), &found);
                if target.is_non_empty && selected.of_type.is_some() && found.objects.is_empty() {
                    self.add_unjudged(Some(resource), verdicts::unmatched(any, &selected.selector));
                }
            }
            Err(Unseen::Forbidden(right)) => return Err(forbidden(&right)),
            Err(unseen) => self.add_unjudged(Some(resource), verdicts::unseen(any, &unseen)),
        }
        Ok(())
    }

    fn add_all(&mut self, resource: &Resource, bound: Option<&Bound>, found: &Found) {
        if let Some(mut outlived) = self.kept.outlived.take() {
            for departed in &found.departed {
                match self.last_verdict(bound, departed) {
                    Some(finished) => outlived.insert(key(departed.id()), finished),
                    None => outlived.remove(&key(departed.id())),
                };
            }
            if !outlived.is_empty() {
                found
                    .objects
                    .iter()
                    .filter(|it| !is_being_deleted(it))
                    .for_each(|it| _ = outlived.remove(&key(it.id())));
            }
            self.kept.outlived = Some(outlived);
        }
        for object in &found.objects {
            match self.kept.outlived.as_ref().and_then(|outlived| outlived.get(&key(object.id()))) {
                Some(finished) => self.add(finished.clone(), None),
                None => self.add_object(resource, bound, object),
            }
        }
    }

    fn sweep(&mut self, selected: &Selected<'_>) -> Result<()> {
        let catalog = self.view.catalog();
        self.findings.report.skipped.extend(catalog.broken.iter().cloned());
        let (mut swept, mut occupied) = (HashSet::new(), Vec::new());
        for resource in catalog.preferred().filter(|resource| resource.is_namespaced && resource.can_be_watched) {
            if self.kept.judges.has_no_health(resource)? {
                continue;
            }
            // Most kinds have no objects here, and then neither their CRD nor their rule is needed.
            match self.read_selected(selected, resource, false) {
                Err(Unseen::Forbidden(_)) => self.findings.report.skipped.push(resource.to_string()),
                Err(Unseen::NotServed) if is_extensible(resource.group()) => {
                    self.findings.report.skipped.push(resource.to_string());
                }
                read => {
                    swept.insert((resource.group(), &*resource.kind));
                    let is_empty = read.is_ok_and(|found| found.objects.is_empty() && found.departed.is_empty());
                    occupied.extend((!is_empty).then_some(resource));
                }
            }
        }
        if !self.view.has_loaded() {
            return Ok(());
        }
        for &resource in &occupied {
            if self.bind(resource)?.is_ok_and(|bound| bound.is_some_and(|bound| !bound.may_have_status)) {
                swept.remove(&(resource.group(), &*resource.kind));
            }
        }
        // An owner is deleted before what it owns, so its being gone says nothing of that.
        let include_owned =
            self.kept.goal == Goal::Deleted || matches!(selected.target.what, What::Sweep { include_owned: true });
        let is_wanted = |object: &Object| {
            let mut owners = object.metadata().get("ownerReferences").items();
            include_owned
                || !owners.any(|owner| {
                    let [controller, api_version, kind] = owner.pick(["controller", "apiVersion", "kind"]);
                    controller.scalar() == "true"
                        && swept.contains(&(split_api_version(&api_version.text()).0, &*kind.text()))
                })
        };
        occupied.into_iter().try_for_each(|resource| self.add_of_kind(selected, resource, is_wanted))
    }
}

//! The objects that are wanted by name.

use super::{Round, key};
use crate::live::expiry::Expiry;
use crate::live::judges::Bound;
use crate::live::mirror::{Unseen, is_being_deleted};
use crate::live::plan::{Entry, Named};
use crate::live::resource::Resource;
use crate::live::type_ref::Type;
use crate::live::view::{Ask, Found};
use crate::live::{Goal, forbidden, verdicts};
use crate::lookup::Which;
use crate::{Error, ObjectRef, Result};
use std::sync::Arc;

impl<'a> Round<'a> {
    pub(super) fn count_demand(&mut self, entries: &'a [Entry<'_>]) {
        for entry in entries {
            let (of_type, namespace, names) = match entry {
                Entry::Named(named) => (Some(&*named.of_type), &*named.namespace, 1),
                Entry::Selected(selected) => (selected.of_type.as_ref(), selected.namespace, 2),
                Entry::Record(_) => continue,
            };
            if let Some(resource) = of_type.and_then(|of_type| self.find(of_type).ok()) {
                let namespace = if resource.is_namespaced { namespace } else { "" };
                *self.demand.entry((resource, namespace)).or_default() += names;
            }
        }
    }

    pub(super) fn add_named(&mut self, named: &Named<'_>) -> Result<()> {
        let Named { target, of_type, namespace, name, .. } = named;
        let resource = match self.find(of_type) {
            Ok(resource) => resource,
            Err(absence) => {
                self.refuse_hopeless(of_type, &absence)?;
                self.add_unjudged(None, verdicts::absent(of_type.id(namespace, name), &absence));
                return Ok(());
            }
        };
        let namespace = if resource.is_namespaced { &**namespace } else { "" };
        let id = ObjectRef::new(&resource.api_version, &resource.kind, namespace, name);
        check_name(&resource, &id)?;
        if target.excepts(namespace, &id) {
            return Ok(());
        }
        if let Some(home) = target.confinement(&self.view.cluster).filter(|home| *home != namespace) {
            let is_listed = matches!(**of_type, Type::Exact { any_version: true, .. });
            self.add_unjudged(Some(&resource), verdicts::out_of_reach(id, home, is_listed));
            return Ok(());
        }
        let read =
            self.bind(&resource)?.and_then(|bound| Ok((self.read_named(&resource, bound.as_ref(), &id)?, bound)));
        match read {
            Ok((found, bound)) => self.add_found(&resource, bound.as_ref(), id, found, named.expiry),
            Err(Unseen::Forbidden(right)) => return Err(forbidden(&right)),
            Err(unseen) => self.add_unjudged(Some(&resource), verdicts::unseen(id, &unseen)),
        }
        Ok(())
    }

    fn read_named(&self, resource: &Arc<Resource>, bound: Option<&Bound>, id: &ObjectRef) -> Result<Found, Unseen> {
        let is_alone = self.demand.get(&(Arc::clone(resource), id.namespace())) == Some(&1);
        let resource = bound.map_or(resource, |bound| &bound.resource);
        let ask = match is_alone {
            true => Ask::alone(resource, id.namespace(), id.name()),
            false => Ask::new(resource, id.namespace(), Which::Named(id.name().into())),
        };
        self.view.read(&ask.metadata_only(bound.is_none_or(|bound| bound.judge.is_always_healthy())))
    }

    fn add_found(&mut self, resource: &Resource, bound: Option<&Bound>, id: ObjectRef, found: Found, expiry: Expiry) {
        let (key, object) = (key(&id), found.objects.first());
        if object.is_some_and(|object| !is_being_deleted(object)) {
            self.kept.departed.remove(&key);
        } else if let Some(departed) = found.departed.last() {
            let verdict = self.last_verdict(bound, departed);
            self.kept.departed.insert(key.clone(), verdict);
        }
        match (self.kept.departed.get(&key), object) {
            (Some(Some(finished)), _) => self.add(finished.clone(), None),
            (_, Some(object)) => self.add_object(resource, bound, object),
            (None, None) if self.kept.goal == Goal::Healthy => {
                let outcome = expiry.verdict(self.view, &id).unwrap_or_else(|unseen| match unseen {
                    Unseen::Forbidden(right) => {
                        self.lacking_rights.insert(right);
                        expiry.unwitnessed(&id)
                    }
                    _ => verdicts::unseen(id, &unseen),
                });
                self.add_unjudged(Some(resource), outcome);
            }
            (_, None) => self.add_unjudged(Some(resource), verdicts::missing(id)),
        }
    }
}

/// Refuses what the API server would refuse on every try.
fn check_name(resource: &Resource, id: &ObjectRef) -> Result<()> {
    let is_malformed = |part: &str| matches!(part, "." | "..") || part.contains(['/', '%']);
    let problem = match (id.namespace(), id.name()) {
        (_, "") => format!("a {} has no name, so it cannot be found in the cluster; use a selector", id.kind()),
        ("", name) if resource.is_namespaced => format!("{resource}/{name} is in one namespace; say which"),
        (namespace, name) if is_malformed(namespace) || is_malformed(name) => format!("no object can be called {id}"),
        _ => return Ok(()),
    };
    Err(Error::input(problem))
}

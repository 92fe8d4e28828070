//! Turns targets into what there is to judge right now, by reading releases and inventories.

use super::expiry::Expiry;
use super::helm::{self, Release};
use super::mirror::{Unseen, is_same};
use super::source::Narrowing;
use super::target::{Target, What};
use super::type_ref::Type;
use super::view::{Ask, View};
use super::{Goal, flux, forbidden, verdicts, zarf};
use crate::lookup::LabelSelector;
use crate::{Error, Object, ObjectRef, Outcome, Result, Status};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

pub(super) enum Entry<'a> {
    Named(Named<'a>),
    Selected(Selected<'a>),
    /// The verdict on a release or a package itself.
    Record(Outcome),
}

pub(super) struct Named<'a> {
    pub(super) target: &'a Target,
    pub(super) of_type: Cow<'a, Type>,
    pub(super) namespace: Cow<'a, str>,
    pub(super) name: Cow<'a, str>,
    pub(super) expiry: Expiry,
}

pub(super) struct Selected<'a> {
    pub(super) target: &'a Target,
    /// `None` for a sweep.
    pub(super) of_type: Option<Type>,
    pub(super) namespace: &'a str,
    pub(super) selector: LabelSelector,
}

/// The latest record of each release, and what it says. Unpacking one takes milliseconds.
pub(super) type Releases = HashMap<ObjectRef, (Object, Arc<Release>)>;

pub(super) struct Planner<'a, 'r> {
    pub(super) view: &'a View,
    pub(super) goal: Goal,
    pub(super) revision: Option<&'r str>,
    pub(super) releases: &'r mut Releases,
    pub(super) entries: Vec<Entry<'a>>,
}

impl<'a> Planner<'a, '_> {
    pub(super) fn add(&mut self, target: &'a Target) -> Result<()> {
        let namespace = target.namespace_in(&self.view.cluster);
        match &target.what {
            What::Named(of_type, name, expiry) => {
                let (of_type, namespace, name) = (Cow::Borrowed(of_type), namespace.into(), name.into());
                self.entries.push(Entry::Named(Named { target, of_type, namespace, name, expiry: *expiry }));
            }
            What::Selected(of_type, selector) => {
                let category = match of_type {
                    Type::Written(name) => self.view.catalog().category(name),
                    Type::Exact { .. } => Vec::new(),
                };
                for of_type in if category.is_empty() { vec![of_type.clone()] } else { category } {
                    let (of_type, selector) = (Some(of_type), selector.clone());
                    self.entries.push(Entry::Selected(Selected { target, of_type, namespace, selector }));
                }
            }
            What::Sweep { .. } => {
                let selector = LabelSelector::default();
                self.entries.push(Entry::Selected(Selected { target, of_type: None, namespace, selector }));
            }
            What::HelmRelease(name) => self.add_release(target, namespace, name, self.revision)?,
            What::ZarfPackage(name) => self.add_package(target, name)?,
            What::Kustomization(id, checks) => self.add_kustomization(target, namespace, id, checks.as_deref())?,
        }
        Ok(())
    }

    /// An object that a record lists, in `namespace` unless it names its own.
    fn add_listed(&mut self, target: &'a Target, namespace: &str, id: &ObjectRef, expiry: Expiry) {
        let namespace = if id.namespace().is_empty() { namespace } else { id.namespace() }.to_owned().into();
        let (of_type, name) = (Cow::Owned(Type::recorded(id)), id.name().to_owned().into());
        self.entries.push(Entry::Named(Named { target, of_type, namespace, name, expiry }));
    }

    fn add_record(&mut self, id: ObjectRef, (status, reason, message): (Status, &str, String)) {
        self.entries.push(Entry::Record(Outcome::new(id, status, reason, message)));
    }

    /// The records among the objects of a core kind. `None` if they cannot be told now, which is then on record.
    fn records(&mut self, id: &ObjectRef, read: Result<Vec<Object>, Unseen>) -> Result<Option<Vec<Object>>> {
        match read {
            Ok(records) => return Ok(Some(records)),
            Err(Unseen::Forbidden(right)) => return Err(forbidden(&right).at(format_args!("cannot read {id}"))),
            Err(unseen) => self.entries.push(Entry::Record(verdicts::unseen(id.clone(), &unseen))),
        }
        Ok(None)
    }

    fn read_core(&self, kind: &str, namespace: &str, narrowing: Narrowing) -> Result<Vec<Object>, Unseen> {
        let resource = self.view.catalog().exact("v1", kind).cloned().ok_or(Unseen::NotServed)?;
        let ask = match narrowing {
            Narrowing::Name(name) => Ask::alone(&resource, namespace, &name),
            _ => Ask::narrowed(&resource, namespace, narrowing),
        };
        Ok(self.view.read(&ask)?.objects)
    }

    /// Helm keeps its records in Secrets, or in ConfigMaps when told to.
    fn release_records(&self, namespace: &str, selector: String) -> Result<Vec<Object>, Unseen> {
        let read = |kind| self.read_core(kind, namespace, Narrowing::Labels(selector.clone()));
        let secrets = read("Secret");
        if !secrets.as_ref().map_or_else(|unseen| matches!(unseen, Unseen::Forbidden(_)), Vec::is_empty) {
            return secrets;
        }
        match read("ConfigMap") {
            Err(Unseen::Forbidden(_)) => secrets,
            Ok(none) if none.is_empty() => secrets,
            config_maps => config_maps,
        }
    }

    fn add_release(&mut self, target: &'a Target, namespace: &str, name: &str, revision: Option<&str>) -> Result<()> {
        let id = helm::id(namespace, name);
        let selector =
            helm::selector(name).ok_or_else(|| Error::input(format_args!("{name:?} is not a release's name")))?;
        if namespace.is_empty() {
            return Err(Error::input(format_args!("the release {name} is in one namespace; say which")));
        }
        let Some(records) = self.records(&id, self.release_records(namespace, selector))? else { return Ok(()) };
        let history = helm::newest_first(records);
        let Some(record) = history.first() else {
            // An uninstall removes the record first, and then what it listed may linger.
            let last = self.releases.get(&id).filter(|_| self.goal == Goal::Deleted).map(|last| Arc::clone(&last.1));
            self.add_record(id, (Status::Missing, "NotFound", "Helm has no such release".into()));
            last.inspect(|release| self.add_objects_of(target, namespace, release));
            return Ok(());
        };
        if !self.releases.get(&id).is_some_and(|(known, _)| is_same(known, record)) {
            let release = Release::read(record).map_err(|problem| unreadable(record, "a Helm release", &problem))?;
            self.releases.insert(id.clone(), (record.clone(), Arc::new(release.after(&history[1..]))));
        }
        let release = Arc::clone(&self.releases[&id].1);
        if let Some(verdict) = revision.and_then(|wanted| release.differs_from(wanted)) {
            self.add_record(id, verdict);
            return Ok(());
        }
        let awaits_us = release.is_pending() && release.objects.iter().any(|it| target.excepts(namespace, &it.id));
        let speaks_for_itself = !release.is_deployed() || release.objects.is_empty() || self.goal == Goal::Deleted;
        if speaks_for_itself && !awaits_us {
            self.add_record(id, release.verdict());
        }
        self.add_objects_of(target, namespace, &release);
        Ok(())
    }

    fn add_objects_of(&mut self, target: &'a Target, namespace: &str, release: &Release) {
        let goal = self.goal;
        for listed in release.objects.iter().filter(|listed| !(listed.is_kept && goal == Goal::Deleted)) {
            let has_run = listed.expiry == Expiry::Possible && release.is_deployed();
            self.add_listed(target, namespace, &listed.id, if has_run { Expiry::Likely } else { Expiry::Never });
        }
    }

    fn add_package(&mut self, target: &'a Target, name: &str) -> Result<()> {
        let id = zarf::id(name);
        if target.is_confined {
            return Err(Error::input(format_args!("{id} is not confined to one namespace")));
        }
        let read = self.read_core("Secret", zarf::NAMESPACE, Narrowing::Name(zarf::secret_name(name)));
        let Some(records) = self.records(&id, read)? else { return Ok(()) };
        let Some(record) = records.first() else {
            self.add_record(id, (Status::Missing, "NotFound", "Zarf has deployed no such package".into()));
            return Ok(());
        };
        let package = zarf::Package::read(record).map_err(|problem| unreadable(record, "a Zarf package", &problem))?;
        if let Some(wanted) = self.revision.filter(|wanted| *wanted != package.version) {
            let message = format!("waiting for {wanted}; the package is at version {}", package.version);
            self.add_record(id, (Status::Progressing, "AwaitingRevision", message));
            return Ok(());
        }
        let is_bare = self.goal == Goal::Deleted || (package.releases.is_empty() && package.health_checks.is_empty());
        let deployed = is_bare.then(|| (Status::Healthy, "Deployed", "its components are deployed".into()));
        if let Some(verdict) = package.trouble.or(deployed) {
            self.add_record(id, verdict);
        }
        for [namespace, release] in &package.releases {
            self.add_release(target, namespace, release, None)?;
        }
        let namespace = target.namespace_in(&self.view.cluster);
        package.health_checks.iter().for_each(|id| self.add_listed(target, namespace, id, Expiry::Never));
        Ok(())
    }

    fn add_kustomization(
        &mut self,
        target: &'a Target,
        namespace: &str,
        id: &ObjectRef,
        checks: Option<&[ObjectRef]>,
    ) -> Result<()> {
        self.add_listed(target, namespace, &ObjectRef::new(id.api_version(), id.kind(), "", id.name()), Expiry::Never);
        let live = || {
            let resource = self.view.catalog().find(&Type::recorded(id)).ok()?;
            self.view.read(&Ask::alone(&resource, namespace, id.name())).ok()?.objects.pop()
        };
        // Whatever keeps the Kustomization from being read shows in its own verdict.
        let listed = match checks {
            Some(checks) => checks.to_vec(),
            None => live().map_or(Ok(Vec::new()), |it| flux::inventory(&it)).map_err(|it| Error::input(it).at(id))?,
        };
        listed.iter().for_each(|id| self.add_listed(target, namespace, id, Expiry::Never));
        Ok(())
    }
}

fn unreadable(record: &Object, what: &str, problem: &str) -> Error {
    Error::input(format_args!("cannot read {} as {what}: {problem}", record.id()))
}

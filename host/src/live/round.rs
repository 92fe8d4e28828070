//! One round of judging: every target, from what the mirrors hold at this moment.
//!
//! A round never waits. One that meets something still loading is thrown away and repeated.

mod members;
mod selections;

use super::catalog::Absence;
use super::judges::{Bound, Judges};
use super::memo::Memo;
use super::mirror::Unseen;
use super::plan::{Entry, Planner, Releases};
use super::resource::Resource;
use super::target::{Target, What};
use super::type_ref::Type;
use super::view::View;
use super::{Goal, flux};
use crate::kind::Kind;
use crate::{Checker, Error, Object, ObjectRef, Outcome, Report, Result, Status};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use tokio::time::Instant;

/// The kinds whose built-in rule holds its verdict until they report the wanted revision.
const REPORT_A_REVISION: [(&str, &str); 3] = [flux::KUSTOMIZATION, flux::HELM_RELEASE, ("argoproj.io", "Application")];

/// What a round found.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) report: Report,
    /// For each outcome, the object if there is one.
    pub(super) objects: Vec<Option<Object>>,
    /// The outcomes, by position, that tell how far the deploy itself has come.
    pub(super) records: Vec<usize>,
    pub(super) knows_revisions: bool,
    /// When a verdict may change by itself.
    pub(super) due: Option<Instant>,
}

/// What is kept from round to round.
pub(super) struct Judging {
    pub(super) judges: Judges,
    memos: HashMap<ObjectRef, Memo>,
    targets: Arc<[Target]>,
    goal: Goal,
    releases: Releases,
    /// For each named object that has gone, its last verdict if that was a finished one.
    departed: HashMap<ObjectRef, Option<Outcome>>,
    /// The finished verdicts of selected objects that have gone; `None` where those are not kept.
    outlived: Option<BTreeMap<ObjectRef, Outcome>>,
}

impl Judging {
    pub(super) fn new(checker: Checker, targets: Arc<[Target]>, goal: Goal, is_endless: bool) -> Self {
        let (memos, releases, departed) = Default::default();
        let outlived = (!is_endless).then(BTreeMap::new);
        Self { judges: Judges::new(checker), memos, targets, goal, releases, departed, outlived }
    }

    pub(super) fn sweeps(&self) -> bool {
        self.targets.iter().any(|target| matches!(target.what, What::Sweep { .. }))
    }

    /// A lookup of a kind that was not served may now find something, and a schema may be published.
    pub(super) fn forget_what_rests_on_discovery(&mut self) {
        self.memos.clear();
        self.judges.schemas.retain(|_, has_status| has_status.is_some());
    }

    pub(super) fn round(&mut self, view: &Arc<View>) -> Result<Findings> {
        let (targets, checker) = (Arc::clone(&self.targets), self.judges.checker.clone());
        let (goal, revision) = (self.goal, checker.revision());
        let mut planner = Planner { view, goal, revision, releases: &mut self.releases, entries: Vec::new() };
        for target in targets.iter() {
            planner.add(target).map_err(|error| target.blame(error))?;
        }
        let entries = planner.entries;

        let mut round = Round::new(self, view, &checker);
        round.findings.knows_revisions =
            targets.iter().any(|it| matches!(it.what, What::HelmRelease(_) | What::ZarfPackage(_)));
        round.count_demand(&entries);
        for entry in &entries {
            match entry {
                Entry::Named(named) => round.add_named(named).map_err(|error| named.target.blame(error))?,
                Entry::Selected(selected) => {
                    round.add_selected(selected).map_err(|error| selected.target.blame(error))?
                }
                Entry::Record(outcome) => round.add_record(outcome.clone()),
            }
        }
        Ok(round.finish())
    }
}

struct Round<'a> {
    kept: &'a mut Judging,
    view: &'a Arc<View>,
    checker: &'a Checker,
    now: i64,
    findings: Findings,
    /// Whatever version each was asked for in.
    listed: HashSet<ObjectRef>,
    resources: HashMap<Type, Result<Arc<Resource>, Absence>>,
    bound: HashMap<Arc<Resource>, Result<Bound, Unseen>>,
    /// How many names are wanted of each kind in each namespace.
    demand: HashMap<(Arc<Resource>, &'a str), usize>,
    warnings: BTreeSet<String>,
    lacking_rights: BTreeSet<String>,
}

/// Names an object in all its versions.
fn key(id: &ObjectRef) -> ObjectRef {
    ObjectRef::new(id.group(), id.kind(), id.namespace(), id.name())
}

impl<'a> Round<'a> {
    fn new(kept: &'a mut Judging, view: &'a Arc<View>, checker: &'a Checker) -> Self {
        let (findings, listed, resources, bound, demand, warnings, lacking_rights) = Default::default();
        let now = checker.now();
        Self { kept, view, checker, now, findings, listed, resources, bound, demand, warnings, lacking_rights }
    }

    fn find(&mut self, of_type: &Type) -> Result<Arc<Resource>, Absence> {
        if let Some(found) = self.resources.get(of_type) {
            return found.clone();
        }
        let found = match self.kept.goal {
            Goal::Deleted => self.view.find_in_any_version(of_type),
            Goal::Healthy | Goal::Created => self.view.catalog().find(of_type),
        };
        self.resources.insert(of_type.clone(), found.clone());
        found.inspect_err(|_| self.view.doubt_catalog())
    }

    /// An error if a type is not there and waiting cannot be right.
    fn refuse_hopeless(&self, of_type: &Type, absence: &Absence) -> Result<()> {
        match (of_type, absence) {
            (Type::Exact { any_version: true, .. }, _) => Ok(()),
            (_, Absence::Never(why)) => Err(Error::input(why)),
            // Whatever is misspelt is gone already.
            (Type::Written(name), Absence::NotYet(why))
                if self.kept.goal == Goal::Deleted
                    && !self.view.once_knew(of_type)
                    && (!name.contains('.') || self.view.catalog().has_lookalike(name)) =>
            {
                Err(Error::input(format_args!("{why} (a type whose CRD is deleted needs its group, or a manifest)")))
            }
            _ => Ok(()),
        }
    }

    /// `None` if the goal takes no rule.
    fn bind(&mut self, resource: &Arc<Resource>) -> Result<Result<Option<Bound>, Unseen>> {
        if self.kept.goal != Goal::Healthy {
            return Ok(Ok(None));
        }
        if !self.bound.contains_key(resource) {
            let bound = self.kept.judges.bind(self.view, resource)?;
            self.warnings.extend(bound.iter().flat_map(|bound| bound.judge.warnings()).cloned());
            self.bound.insert(Arc::clone(resource), bound);
        }
        Ok(self.bound[resource].clone().map(Some))
    }

    fn add_object(&mut self, resource: &Resource, bound: Option<&Bound>, object: &Object) {
        let Some(Bound { judge, .. }) = bound else {
            return self.add_unjudged(Some(resource), super::verdicts::present(object, self.kept.goal));
        };
        let key = key(object.id());
        if !self.kept.memos.get(&key).is_some_and(|memo| memo.holds(self.view, judge, object)) {
            self.kept.memos.insert(key.clone(), Memo::judge(self.view, judge, object, self.now));
        }
        let memo = &self.kept.memos[&key];
        self.lacking_rights.extend(memo.lacking_rights().cloned());
        self.findings.due = [self.findings.due, memo.due].into_iter().flatten().min();
        self.add(memo.outcome.clone(), Some(object));
    }

    /// The verdict on an object as it last lived, if it had finished by then.
    fn last_verdict(&self, bound: Option<&Bound>, departed: &Object) -> Option<Outcome> {
        let outcome = bound?.judge.judge(departed, None, self.now);
        outcome.is_finished().then_some(outcome)
    }

    /// `--allow` is for objects: a release that is missing or at another revision has none to judge.
    fn add_record(&mut self, outcome: Outcome) {
        let at = self.findings.objects.len();
        self.add_unjudged(None, outcome);
        if let Some(record) = self.findings.report.outcomes.get_mut(at) {
            record.passes &= record.ignored || record.status == Status::Healthy || self.kept.goal == Goal::Deleted;
            self.findings.records.push(at);
        }
    }

    fn add_unjudged(&mut self, resource: Option<&Resource>, outcome: Outcome) {
        let kind = resource.map_or_else(|| Kind::new(outcome.id.api_version(), outcome.id.kind()), Resource::as_kind);
        let mut outcome = self.checker.decide(&kind, outcome);
        if self.kept.goal == Goal::Deleted {
            outcome.passes = outcome.ignored || outcome.status == Status::Missing;
        }
        self.add(outcome, None);
    }

    fn add(&mut self, outcome: Outcome, object: Option<&Object>) {
        if !self.listed.insert(key(&outcome.id)) {
            return;
        }
        let is_held_by_its_rule = REPORT_A_REVISION.contains(&(outcome.id.group(), outcome.id.kind()))
            && outcome.rule().is_none_or(|rule| rule.name() == "operators");
        if is_held_by_its_rule && self.checker.revision().is_some() {
            self.findings.knows_revisions = true;
            self.findings.records.push(self.findings.objects.len());
        }
        self.findings.objects.push(object.cloned());
        self.findings.report.outcomes.push(outcome);
    }

    fn finish(mut self) -> Findings {
        for outcome in self.kept.outlived.clone().into_iter().flat_map(BTreeMap::into_values) {
            self.add(outcome, None);
        }
        if self.view.has_told_all() {
            self.kept.memos.retain(|key, _| self.listed.contains(key));
            self.kept.departed.retain(|key, _| self.listed.contains(key));
        }
        let report = &mut self.findings.report;
        if !self.lacking_rights.is_empty() {
            let rights = Vec::from_iter(self.lacking_rights).join(", ");
            self.warnings
                .insert(format!("not allowed to {rights}, so verdicts do without those, and may miss a cause"));
        }
        if !report.skipped.is_empty() {
            self.warnings.insert(format!("skipped what cannot be listed: {}", report.skipped.join(", ")));
        }
        report.warnings = self.warnings.into_iter().collect();
        self.findings
    }
}

//! The entry point: judges objects by the rules that are bound to their kinds.

#[cfg(feature = "kube")]
pub(crate) mod awaiting;

use crate::binding::{Bindings, Loader};
use crate::judge::Judge;
use crate::kind::{self, Kind};
use crate::lookup::{InputIndex, Related};
use crate::settings::Settings;
use crate::sync::lock;
use crate::{Binding, Candidate, Level, Lookups, Object, ObjectRef, Outcome, Report, Result, Rule};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};

/// Fewer objects are judged sooner than threads are started.
const MIN_OBJECTS_FOR_THREADS: usize = 256;

/// Bounds what objects of made-up kinds can make a long-lived checker remember.
const MAX_REMEMBERED_KINDS: usize = 4096;

/// Judges objects. Cheap to clone, and safe to share between threads.
///
/// Rules are loaded when an object first needs them, so the first call for a kind may compile its
/// rule; later ones take microseconds. Evaluating needs 1 MiB of free stack.
#[derive(Clone)]
pub struct Checker(Arc<Inner>);

struct Inner {
    bindings: Bindings,
    loader: Arc<Loader>,
    settings: Settings,
    /// For objects that come alone, by `apiVersion` and kind.
    judges: Mutex<HashMap<ObjectRef, Arc<Judge>>>,
}

impl Checker {
    pub(crate) fn new(bindings: Bindings, loader: Loader, settings: Settings) -> Self {
        Self(Arc::new(Inner { bindings, loader: Arc::new(loader), settings, judges: Mutex::default() }))
    }

    /// Judges one object by itself, so that its rule's lookups see nothing. Takes JSON text, a
    /// `serde_json::Value`, or anything else that serializes as an object.
    ///
    /// ```
    /// use kubehale::{Checker, Status};
    ///
    /// let checker = Checker::builder().build()?;
    /// let outcome = checker.evaluate(r#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed"}}"#)?;
    /// assert_eq!(outcome.status(), Status::Failed);
    /// # Ok::<(), kubehale::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the input is not an object, or its rule cannot be loaded. A rule that breaks is no error
    /// here, but an `unknown` outcome with [`Outcome::error`].
    pub fn evaluate<T: Serialize + ?Sized>(&self, object: &T) -> Result<Outcome> {
        self.evaluate_object(&Object::new(object)?, None)
    }

    /// Like [`evaluate`](Self::evaluate), with other objects for the rule to look up. That is how a
    /// Deployment's verdict names its crashing Pod.
    ///
    /// ```
    /// use kubehale::{Checker, Lookups, Object, Status};
    ///
    /// # let pods: &[u8] = b"{apiVersion: v1, kind: Pod, metadata: {name: other}}";
    /// # let job = r#"{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "migrate"}}"#;
    /// let pods = Lookups::new(&Object::read("pods.yaml", pods)?);
    /// let outcome = Checker::builder().build()?.evaluate_with(job, &pods)?;
    /// assert_eq!(outcome.status(), Status::Progressing);
    /// # Ok::<(), kubehale::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`evaluate`](Self::evaluate).
    pub fn evaluate_with<T: Serialize + ?Sized>(&self, object: &T, lookups: &Lookups) -> Result<Outcome> {
        self.evaluate_object(&Object::new(object)?, Some(Arc::clone(&lookups.0)))
    }

    fn evaluate_object(&self, object: &Object, related: Option<Arc<dyn Related>>) -> Result<Outcome> {
        let (api_version, kind) = (object.id().api_version(), object.id().kind());
        let key = ObjectRef::new(api_version, kind, "", "");
        let remembered = lock(&self.0.judges).get(&key).cloned();
        let judge = match remembered {
            Some(judge) => judge,
            None => {
                let judge = Arc::new(self.judge_for(&Kind::new(api_version, kind))?);
                let mut judges = lock(&self.0.judges);
                if judges.len() >= MAX_REMEMBERED_KINDS {
                    judges.clear();
                }
                Arc::clone(judges.entry(key).or_insert(judge))
            }
        };
        Ok(judge.judge(object, related, self.now()))
    }

    /// Judges a set of objects, on all cores if it is large. Lookups are answered from the set, and
    /// a CustomResourceDefinition in it tells whether its kind reports a status, and may name its rule.
    ///
    /// # Errors
    /// If a rule that the objects need cannot be loaded; then nothing is judged.
    pub fn evaluate_all(&self, objects: &[Object]) -> Result<Report> {
        let input = Arc::new(InputIndex::new(objects));
        let crds = input.kinds().filter(|(first, _)| kind::is_definition(first)).flat_map(|(_, crds)| crds);
        let definitions = kind::definitions(crds);
        let judges = input.kinds().map(|(first, _)| {
            let id = first.id();
            let crd = definitions.get(&(id.group().to_owned(), id.kind().to_owned()));
            self.judge_for(&crd.into_iter().fold(Kind::new(id.api_version(), id.kind()), |it, crd| it.defined_by(crd)))
        });
        let (judges, now) = (judges.collect::<Result<Vec<_>>>()?, self.now());
        let judge = |related: &mut Arc<dyn Related>, object: &Object| {
            let at = input.position(object.id().api_version(), object.id().kind()).expect("it is in the input");
            judges[at].judge(object, Some(Arc::clone(related)), now)
        };
        // With a handle for each run of objects, the cores do not contend for one count of references.
        let handle = || Arc::new(Arc::clone(&input)) as Arc<dyn Related>;
        let outcomes = if objects.len() < MIN_OBJECTS_FOR_THREADS {
            let mut related = handle();
            objects.iter().map(|object| judge(&mut related, object)).collect()
        } else {
            let outcomes = objects.par_iter().with_max_len(MIN_OBJECTS_FOR_THREADS).map_init(handle, judge).collect();
            // It holds a reference to each object, and the caller need not wait while they are let go.
            rayon::spawn(move || drop(input));
            outcomes
        };
        let warnings: BTreeSet<&String> = judges.iter().flat_map(Judge::warnings).collect();
        Ok(Report { outcomes, warnings: warnings.into_iter().cloned().collect(), ..Report::default() })
    }

    /// The rules that match a kind: first the one that judges it, then those that it beats.
    /// The core group is `""`.
    pub fn which(&self, group: &str, version: Option<&str>, kind: &str) -> Result<Vec<Candidate>> {
        let Inner { bindings, loader, .. } = &*self.0;
        let ranking = bindings.ranking(loader, group, version, kind)?;
        ranking.iter().map(|ranked| Candidate::new(&ranked.bound, &ranked.pattern, loader)).collect()
    }

    /// As [`which`](Self::which), with the rule that the kind's CRD names.
    pub(crate) fn which_kind(&self, kind: &Kind) -> Result<Vec<Candidate>> {
        let Inner { bindings, loader, .. } = &*self.0;
        let ranking = bindings.ranking_for(loader, kind)?;
        let candidates = ranking.iter().map(|ranked| Candidate::new(&ranked.bound, &ranked.pattern, loader));
        let mut candidates = candidates.collect::<Result<Vec<_>>>()?;
        candidates[0].skipped = bindings.choose(loader, kind)?.skipped;
        Ok(candidates)
    }

    /// Every rule with each pattern that it is bound to, by level.
    pub fn rules(&self) -> Result<Vec<Candidate>> {
        let Inner { bindings, loader, .. } = &*self.0;
        let mut candidates = Vec::new();
        for bound in bindings.iter() {
            for pattern in bound.matches(loader)? {
                candidates.push(Candidate::new(bound, pattern, loader)?);
            }
        }
        Ok(candidates)
    }

    /// Reads a rule as [`Binding::module`] names it, without compiling it.
    pub fn read_rule(&self, module: &str) -> Result<Rule> {
        Binding::module(module)?.source.load(&self.0.loader)
    }

    /// Compiles a rule ahead of its use.
    ///
    /// # Errors
    /// If it does not fit the rule interface.
    pub fn compile(&self, rule: &Rule) -> Result<()> {
        self.0.loader.sandbox()?.check(rule)
    }

    /// Fetches and compiles every rule that was bound or configured, which otherwise waits until an
    /// object needs it. For finding a bad config before it takes the place of a good one.
    ///
    /// # Errors
    /// If a rule cannot be loaded or refuses its params, or two are bound to one pattern.
    pub fn load_rules(&self) -> Result<()> {
        let Inner { bindings, loader, .. } = &*self.0;
        for bound in bindings.iter().filter(|bound| bound.level < Level::Builtin) {
            bound.program(loader, self.now())?;
            for pattern in bound.matches(loader)? {
                bindings.ranking(loader, pattern.group(), pattern.version(), pattern.kind())?;
            }
        }
        Ok(())
    }

    pub(crate) fn judge_for(&self, kind: &Kind) -> Result<Judge> {
        let _span = tracing::debug_span!("load_rule", api_version = kind.api_version, kind = kind.name).entered();
        let Inner { bindings, loader, settings, .. } = &*self.0;
        let mut choice = bindings.choose(loader, kind)?;
        if settings.checks_generation.unwrap_or(kind.is_live) {
            choice.winner.bound = choice.winner.bound.checking_generation();
        }
        let near_miss = bindings.near_miss(loader, kind, choice.winner.bound.level)?;
        let mut judge = Judge::new(loader, choice, kind, settings, self.now())?;
        judge.warnings.extend(near_miss);
        Ok(judge)
    }

    /// Decides whether an outcome that no rule gave passes.
    pub(crate) fn decide(&self, kind: &Kind, outcome: Outcome) -> Outcome {
        self.0.settings.policy.for_kind(kind).decide(outcome, false)
    }

    pub(crate) fn revision(&self) -> Option<&str> {
        self.0.settings.revision.as_deref()
    }

    /// Seconds since the Unix epoch.
    pub(crate) fn now(&self) -> i64 {
        match self.0.settings.now.unwrap_or_else(SystemTime::now).duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_secs() as i64,
            Err(before) => -(before.duration().as_secs() as i64),
        }
    }
}

impl std::fmt::Debug for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker").field("settings", &self.0.settings).finish_non_exhaustive()
    }
}

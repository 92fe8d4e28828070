//! All that judging the objects of one kind takes, worked out once.

use crate::binding::{Bound, Choice, Loader, Ranked};
use crate::kind::Kind;
use crate::lookup::Related;
use crate::policy::Policy;
use crate::rule::Projection;
use crate::sandbox::Surroundings;
use crate::settings::Settings;
use crate::{Error, KindMatch, Level, Object, Outcome, Result, RuleInfo, Status};
use std::sync::Arc;

pub(crate) struct Judge {
    loader: Arc<Loader>,
    bound: Arc<Bound>,
    rule: Arc<RuleInfo>,
    projection: Projection,
    /// The version that the rule is for, if the objects are in another.
    other_version: Option<String>,
    reports_status: Option<bool>,
    policy: Policy,
    keep_logs: bool,
    pub(crate) warnings: Vec<String>,
}

impl Judge {
    /// Loads the rule, so that whatever is wrong with it is known before anything is judged.
    pub(crate) fn new(
        loader: &Arc<Loader>,
        choice: Choice,
        kind: &Kind,
        settings: &Settings,
        now: i64,
    ) -> Result<Self> {
        let Choice { winner, skipped, warns } = choice;
        let warning = skipped.clone().filter(|_| warns);
        if settings.requires_rule {
            require_rule(&winner, warning.as_deref(), kind)?;
        }
        let other_version = wanted_version(&winner, kind, loader)?;
        let bound = winner.bound;
        bound.program(loader, now)?;
        let rule = bound.rule(loader)?;
        Ok(Self {
            loader: Arc::clone(loader),
            rule: Arc::new(RuleInfo { name: rule.name().into(), digest: rule.digest(), skipped }),
            projection: rule
                .manifest()
                .filter(|_| !bound.binding.ignores_reads)
                .map_or_else(Projection::everything, |manifest| manifest.projection(kind.group(), &kind.name)),
            other_version,
            reports_status: kind.reports_status,
            policy: settings.policy.for_kind(kind),
            keep_logs: settings.keep_logs,
            warnings: warning.into_iter().collect(),
            bound,
        })
    }

    /// What the user should be told once for this kind.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The version that the rule names, if the kind is in another.
    pub(crate) fn wanted_version(&self) -> Option<&str> {
        self.other_version.as_deref()
    }

    pub(crate) fn is_always_healthy(&self) -> bool {
        self.bound.binding.source.is_builtin("always-healthy")
    }

    pub(crate) fn judge(&self, object: &Object, related: Option<Arc<dyn Related>>, now: i64) -> Outcome {
        let _span = tracing::trace_span!("evaluate", object = %object.id(), rule = self.rule.name).entered();
        let mut outcome = self.run(object, related, now);
        outcome.rule = Some(Arc::clone(&self.rule));
        if !self.keep_logs {
            outcome.logs = Vec::new();
        }
        self.policy.decide(outcome, object.asks_to_be_ignored())
    }

    fn run(&self, object: &Object, related: Option<Arc<dyn Related>>, now: i64) -> Outcome {
        let id = object.id().clone();
        if let Some(version) = self.wanted_version() {
            let message = format!(
                "the rule {} reads version {version}, and the object is {}; get it in that version",
                self.rule.name,
                id.api_version()
            );
            return Outcome::new(id, Status::Unknown, "VersionMismatch", message);
        }
        let (Ok(sandbox), Ok(program)) = (self.loader.sandbox(), self.bound.program(&self.loader, now)) else {
            unreachable!("both were loaded when this judge was made");
        };
        let program = match program {
            Ok(program) => program,
            Err(broke) => return Outcome::broken(id, broke.clone()),
        };
        let json = self.projection.apply(object, self.bound.binding.secrets);
        let related = related.map(|related| (id.clone(), related));
        let mut run =
            sandbox.evaluate(program, json, Surroundings { now, reports_status: self.reports_status, related });
        run.verdict = run.verdict.map_err(|error| self.bound.binding.scripts.placed(error));
        Outcome::of_run(id, run)
    }
}

fn require_rule(winner: &Ranked, warning: Option<&str>, kind: &Kind) -> Result<()> {
    let kind = KindMatch::new(kind.group(), &kind.name);
    match warning {
        Some(warning) => Err(Error::rule(format_args!("a rule is required, but {warning}"))),
        None if winner.bound.level == Level::Generic => Err(Error::rule(format_args!(
            "a rule is required, but only the generic one matches {kind}; bind a rule to it in kubehale.yaml"
        ))),
        None => Ok(()),
    }
}

/// Of the versions that the winner names in place of the kind's, one that the CRD serves if there is one.
fn wanted_version(winner: &Ranked, kind: &Kind, loader: &Loader) -> Result<Option<String>> {
    if !winner.fit.names_another_version() {
        return Ok(None);
    }
    let mut patterns = winner.bound.matches(loader)?;
    patterns.retain(|pattern| pattern.covers(kind.group(), &kind.name));
    let versions = kind.crd.iter().flat_map(|crd| crd.json().get("spec").get("versions").items());
    let mut served =
        versions.filter(|entry| entry.get("served").scalar() != "false").map(|entry| entry.get("name").text());
    let served = served.find(|version| patterns.iter().any(|pattern| pattern.accepts_version(version)));
    Ok(served.as_deref().or(winner.pattern.version()).map(Into::into))
}

//! All that judging the objects of one kind takes, worked out once.

use crate::binding::{Bound, Loader, Ranked};
use crate::kind::Kind;
use crate::lookup::Related;
use crate::policy::Policy;
use crate::rule::{Projection, redact_secret};
use crate::sandbox::Surroundings;
use crate::{Object, Outcome, Result, RuleInfo, Status};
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
}

impl Judge {
    /// Loads the rule, so that whatever is wrong with it is known before anything is judged.
    pub(crate) fn new(
        loader: &Arc<Loader>,
        winner: Ranked,
        kind: &Kind,
        policy: &Policy,
        keep_logs: bool,
        now: i64,
    ) -> Result<Self> {
        let Ranked { bound, pattern, fit } = winner;
        bound.program(loader, now)?;
        let rule = bound.rule(loader)?;
        Ok(Self {
            loader: Arc::clone(loader),
            rule: Arc::new(RuleInfo { name: rule.name().into(), digest: rule.digest() }),
            projection: rule
                .manifest()
                .filter(|_| !bound.binding.ignores_reads)
                .map_or_else(Projection::everything, |manifest| manifest.projection(kind.group(), &kind.name)),
            other_version: pattern.version().filter(|_| fit.names_another_version()).map(Into::into),
            reports_status: kind.reports_status,
            policy: policy.for_kind(kind),
            keep_logs,
            bound,
        })
    }

    pub(crate) fn judge(&self, object: &Object, related: Option<Arc<dyn Related>>, now: i64) -> Outcome {
        let mut outcome = self.run(object, related, now);
        outcome.rule = Some(Arc::clone(&self.rule));
        if !self.keep_logs {
            outcome.logs = Vec::new();
        }
        self.policy.decide(outcome, object.asks_to_be_ignored())
    }

    fn run(&self, object: &Object, related: Option<Arc<dyn Related>>, now: i64) -> Outcome {
        let id = object.id().clone();
        if let Some(version) = &self.other_version {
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
        let json = self.projection.apply(&redact_secret(object, self.bound.binding.secrets));
        let related = related.map(|related| (id.clone(), related));
        Outcome::of_run(
            id,
            sandbox.evaluate(program, json, Surroundings { now, reports_status: self.reports_status, related }),
        )
    }
}

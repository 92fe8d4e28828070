//! Runs cases in the sandbox.

use super::case::Case;
use super::expectation::Answer;
use super::mistakes;
use crate::cli::output;
use anyhow::{Context, Result};
use kubehale::{Binding, Checker, ErrorKind, Object, Outcome, Rule};
use std::collections::BTreeMap;

/// What came of one case.
pub struct Trial<'a> {
    pub case: &'a Case,
    /// `None` if the rule was never shown the object.
    pub outcome: Option<Outcome>,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}

impl Trial<'_> {
    pub fn passes(&self) -> bool {
        self.failures.is_empty()
    }
}

/// The trials are in the order of the cases.
pub fn run_all<'a>(rule: &Rule, cases: &'a [Case]) -> Result<Vec<Trial<'a>>> {
    // A checker has one clock and one set of params, and must load the rule; cases share it if they can.
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, case) in cases.iter().enumerate() {
        groups.entry((case.now, case.params.to_string())).or_default().push(at);
    }
    let mut trials = BTreeMap::new();
    for group in groups.values() {
        let bench = Bench::new(rule, &cases[group[0]])?;
        for &at in group {
            trials.insert(at, bench.try_case(&cases[at]).with_context(|| cases[at].place.clone())?);
        }
    }
    Ok(trials.into_values().collect())
}

struct Bench<'r> {
    rule: &'r Rule,
    as_shipped: Checker,
    ignoring_reads: Checker,
}

impl<'r> Bench<'r> {
    fn new(rule: &'r Rule, case: &Case) -> Result<Self> {
        let binding = Binding::new(rule.clone()).params(&case.params)?;
        let builder = Checker::builder().user_cache().on_compile(output::compiling).keep_logs(true).now(case.now);
        let checker = |binding| builder.clone().bind(binding).build();
        Ok(Self { rule, as_shipped: checker(binding.clone())?, ignoring_reads: checker(binding.ignore_reads(true))? })
    }

    fn try_case<'a>(&self, case: &'a Case) -> Result<Trial<'a>> {
        let unjudged = |failures| Trial { case, outcome: None, failures, warnings: Vec::new() };
        let outcome = match judge(&self.as_shipped, &case.object, case) {
            Err(refusal) if refusal.kind() == ErrorKind::Config => {
                return Ok(unjudged(case.expect.differences(&Answer::refusal(refusal.to_string()))));
            }
            outcome => outcome?,
        };
        if outcome.rule().is_none_or(|judge| judge.digest() != self.rule.digest()) {
            let (api_version, kind) = (case.object.id().api_version(), case.object.id().kind());
            return Ok(unjudged(vec![format!("the manifest's `match` does not cover {api_version} {kind}")]));
        }

        let answer = Answer::of(&outcome);
        let mut failures = case.expect.differences(&answer);
        if let Some(change) = answer.change_to(&Answer::of(&judge(&self.ignoring_reads, &case.object, case)?)) {
            failures.push(format!("the rule uses a field that the manifest's `reads` hides: shown all, {change}"));
        }
        let warnings = match failures.is_empty() && outcome.error().is_none() {
            true => mistakes::look_for(&case.object, &outcome, &|altered| judge(&self.as_shipped, altered, case))?,
            false => Vec::new(),
        };
        Ok(Trial { case, outcome: Some(outcome), failures, warnings })
    }
}

fn judge(checker: &Checker, object: &Object, case: &Case) -> kubehale::Result<Outcome> {
    let objects: Vec<Object> = [object].into_iter().chain(&case.related).cloned().collect();
    Ok(checker.evaluate_all(&objects)?.outcomes()[0].clone())
}

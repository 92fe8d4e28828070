//! Decides from each snapshot whether a wait is over.

use crate::live::driver::Snapshot;
use crate::live::round::Findings;
use crate::{ObjectRef, Outcome, Status};
use std::collections::HashMap;
use std::time::Duration;
use tokio::time::Instant;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Terms {
    pub(super) is_once: bool,
    pub(super) fails_fast: bool,
    pub(super) allows_empty: bool,
    pub(super) stable_for: Duration,
    pub(super) degraded_for: Option<Duration>,
}

pub(super) enum Call {
    End,
    /// All pass, but on the word of watches, and any of those may be silent or behind. List anew.
    Confirm,
    /// Ask again at the next snapshot, or at this moment.
    GoOn {
        until: Option<Instant>,
    },
}

pub(super) struct Referee {
    terms: Terms,
    /// When the lists were asked for that a pass may rest on.
    confirming: Option<Instant>,
    passing_since: Option<Instant>,
    degraded_since: HashMap<ObjectRef, Instant>,
}

impl Referee {
    pub(super) fn new(terms: Terms, listed_anew_at: Instant) -> Self {
        Self { terms, confirming: Some(listed_anew_at), passing_since: None, degraded_since: HashMap::new() }
    }

    pub(super) fn confirm_by(&mut self, listed_anew_at: Instant) -> Instant {
        *self.confirming.insert(listed_anew_at)
    }

    pub(super) fn call(&mut self, snapshot: &Snapshot) -> Call {
        let Snapshot { findings, tally, listed_after } = snapshot;
        let (report, now) = (&findings.report, Instant::now());
        // An older snapshot says nothing of the lists that are on their way.
        let confirming = self.confirming.take_if(|asked_at| *listed_after >= Some(*asked_at));
        if self.terms.is_once {
            return if tally.trouble.is_none() { Call::End } else { Call::GoOn { until: None } };
        }
        let gives_up_at = self.gives_up_at(findings, now);
        if gives_up_at.is_some_and(|moment| moment <= now) {
            return Call::End;
        }
        let has_objects = self.terms.allows_empty || !report.outcomes().is_empty();
        if !(has_objects && report.passes() && tally.trouble.is_none()) {
            self.passing_since = None;
            return Call::GoOn { until: gives_up_at };
        }

        let since = self.passing_since.unwrap_or(now);
        let since = *self.passing_since.insert(tally.interrupted_at.map_or(since, |moment| moment.max(since)));
        match since + self.terms.stable_for {
            stable_at if stable_at > now => Call::GoOn { until: Some(stable_at) },
            _ if confirming.is_some() => Call::End,
            _ if self.confirming.is_some() => Call::GoOn { until: None },
            _ => Call::Confirm,
        }
    }

    /// The moment from which more waiting is pointless.
    fn gives_up_at(&mut self, findings: &Findings, now: Instant) -> Option<Instant> {
        let blocking: Vec<&Outcome> = of_this_deploy(findings).filter(|outcome| !outcome.passes()).collect();
        if self.terms.fails_fast && blocking.iter().any(|outcome| outcome.status() == Status::Failed) {
            return Some(now);
        }
        let patience = self.terms.degraded_for?;
        let degraded = blocking.iter().filter(|outcome| matches!(outcome.status(), Status::Degraded | Status::Failed));
        let since = |id| self.degraded_since.get(id).copied().unwrap_or(now);
        self.degraded_since = degraded.map(|outcome| (outcome.id().clone(), since(outcome.id()))).collect();
        self.degraded_since.values().min().map(|since| *since + patience)
    }
}

/// While Helm or Flux is still at work, the other objects may be as the last deploy left them.
fn of_this_deploy(findings: &Findings) -> impl Iterator<Item = &Outcome> {
    let outcomes = findings.report.outcomes();
    let is_at_work = |at: &usize| matches!(outcomes[*at].status(), Status::Progressing | Status::Missing);
    let is_settled = !findings.records.iter().any(is_at_work);
    let counted = outcomes.iter().enumerate().filter(move |(at, _)| is_settled || findings.records.contains(at));
    counted.map(|(_, outcome)| outcome)
}

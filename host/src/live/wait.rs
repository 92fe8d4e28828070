//! Waits until targets pass, or until waiting is pointless.

mod referee;

use super::driver::Driver;
use super::round::Findings;
use super::{Cluster, Goal, Target, events};
use crate::report::CutShort;
use crate::{Checker, Error, ErrorKind, Report, Result};
use futures::future::{BoxFuture, FutureExt, pending};
use futures::stream::StreamExt;
use referee::{Call, Referee, Terms};
use std::time::Duration;
use tokio::time::{Instant, sleep_until, timeout};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

/// How long past its timeout a wait may take for a last look, and for a first if it has had none.
const LAST_LOOK: Duration = Duration::from_secs(2);
const FIRST_LOOK: Duration = Duration::from_secs(15);

const PATIENCE_FOR_EVENTS: Duration = Duration::from_secs(2);

/// As good as for ever, and safe to add to a moment.
const MAX_DURATION: Duration = Duration::from_secs(10 * 365 * 86_400);

type OnChange = Box<dyn FnMut(&Report) + Send>;

/// A wait that starts when it is awaited; made by [`Checker::wait`].
///
/// It gives a report however it ends: see [`Report::passes`] and [`Report::timed_out`]. It is an
/// error only if it could not run: no cluster, a forbidden or impossible target, a rule not loaded.
#[must_use = "a wait does nothing until it is awaited"]
pub struct Wait {
    checker: Checker,
    cluster: Cluster,
    targets: Vec<Target>,
    goal: Goal,
    timeout: Duration,
    terms: Terms,
    on_change: Option<OnChange>,
    interruption: BoxFuture<'static, ()>,
}

impl Wait {
    pub(super) fn new(checker: Checker, cluster: Cluster, targets: Vec<Target>) -> Self {
        let terms = Terms { fails_fast: true, ..Terms::default() };
        let (timeout, interruption) = (DEFAULT_TIMEOUT, pending().boxed());
        Self { checker, cluster, targets, goal: Goal::Healthy, timeout, terms, on_change: None, interruption }
    }

    /// Ends with the first report that nothing stands in the way of.
    pub(super) fn once(mut self) -> Self {
        self.terms.is_once = true;
        self.timeout(Duration::from_secs(30))
    }

    /// Gives up after this long; five minutes unless set.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(MAX_DURATION), ..self }
    }

    /// Passes only when all targets have passed together for this long.
    pub fn stable_for(mut self, duration: Duration) -> Self {
        self.terms.stable_for = duration.min(MAX_DURATION);
        self
    }

    /// Gives up when a target has been degraded for this long.
    pub fn degraded_for(mut self, duration: Duration) -> Self {
        self.terms.degraded_for = Some(duration.min(MAX_DURATION));
        self
    }

    /// Whether a failed target ends the wait at once, as it does unless set.
    pub fn fail_fast(mut self, fails_fast: bool) -> Self {
        self.terms.fails_fast = fails_fast;
        self
    }

    /// Passes when there is no object to judge, instead of waiting for one.
    pub fn allow_empty(mut self, allows_empty: bool) -> Self {
        self.terms.allows_empty = allows_empty;
        self
    }

    /// Waits for the targets to be gone, and not for their health.
    pub fn for_deletion(self) -> Self {
        Self { goal: Goal::Deleted, ..self }
    }

    /// Waits for the targets to exist, and not for their health.
    pub fn for_creation(self) -> Self {
        Self { goal: Goal::Created, ..self }
    }

    /// Shows each report that differs from the one before, while the wait goes on. It must not block.
    pub fn on_change(self, show: impl FnMut(&Report) + Send + 'static) -> Self {
        Self { on_change: Some(Box::new(show)), ..self }
    }

    /// Ends the wait when this happens, with a report that does not pass and says what was pending.
    pub fn interrupt_on(self, event: impl Future<Output = ()> + Send + 'static) -> Self {
        Self { interruption: event.boxed(), ..self }
    }

    #[tracing::instrument(name = "wait", level = "debug", skip_all, fields(targets = self.targets.len()))]
    async fn run(mut self) -> Result<Report> {
        let (mut findings, is_reachable) = self.until_decided().await?;
        if findings.report.passes() && self.checker.revision().is_some() && !findings.knows_revisions {
            return Err(Error::input(
                "no target reports a revision, so an earlier deploy could pass for this one; name a Helm release, \
                 or a Flux or Argo CD object that its built-in rule judges",
            ));
        }
        if is_reachable {
            _ = timeout(PATIENCE_FOR_EVENTS, events::explain(&self.cluster, &mut findings.report, &findings.objects))
                .await;
        }
        Ok(findings.report)
    }

    async fn until_decided(&mut self) -> Result<(Findings, bool)> {
        let targets = std::mem::take(&mut self.targets);
        let (control, mut snapshots) =
            Driver::new(self.checker.clone(), self.cluster.clone(), targets, self.goal, false).start();
        let terms = Terms { allows_empty: self.terms.allows_empty || self.goal == Goal::Deleted, ..self.terms };
        let mut referee = Referee::new(terms, control.list_anew());
        let (deadline, mut last_look) = (Instant::now() + self.timeout, None);
        let (mut latest, mut shown, mut alarm) = (None, None, None);
        let cut_short = loop {
            let end = match (&latest, last_look) {
                (None, _) => deadline + FIRST_LOOK,
                (Some(_), None) => deadline,
                (Some(_), Some(began)) => began + LAST_LOOK,
            };
            tokio::select! {
                biased;
                () = &mut self.interruption => break Some(CutShort::Interrupted),
                () = sleep_until(end) => match (&latest, last_look) {
                    // A watch may have gone silent, and then only a list can tell that all is well.
                    (Some(_), None) => last_look = Some(referee.confirm_by(control.list_anew())),
                    _ => break Some(CutShort::TimedOut),
                },
                Some(snapshot) = snapshots.next() => latest = Some(snapshot?),
                () = sleep_until(alarm.unwrap_or(end)), if alarm.is_some() => {}
            }
            let Some(snapshot) = &latest else { continue };
            alarm = match referee.call(snapshot) {
                Call::End => break None,
                _ if last_look.is_some() && snapshot.listed_after >= last_look => break Some(CutShort::TimedOut),
                Call::Confirm => {
                    referee.confirm_by(control.list_anew());
                    None
                }
                Call::GoOn { until } => until,
            };
            let report = &snapshot.findings.report;
            if let Some(show) = &mut self.on_change
                && !shown.as_ref().is_some_and(|shown| report.says_the_same_as(shown))
            {
                show(shown.insert(report.clone()));
            }
        };

        let unanswered = |why: &str| Err(Error::new(ErrorKind::Cluster, why));
        let (mut findings, trouble) = match latest {
            Some(snapshot) => (snapshot.findings, snapshot.tally.trouble),
            None if cut_short == Some(CutShort::TimedOut) => {
                return unanswered(
                    "nothing was judged in time: the API server, or the registry of a rule, does not answer",
                );
            }
            None => {
                return Ok((
                    Findings { report: Report { cut_short, ..Report::default() }, ..Findings::default() },
                    false,
                ));
            }
        };
        if let Some(trouble) = trouble.as_ref().filter(|_| terms.is_once && cut_short.is_some()) {
            return unanswered(trouble);
        }
        findings.report.cut_short = cut_short;
        Ok((findings, trouble.is_none()))
    }
}

impl IntoFuture for Wait {
    type Output = Result<Report>;
    type IntoFuture = BoxFuture<'static, Result<Report>>;

    fn into_future(self) -> Self::IntoFuture {
        self.run().boxed()
    }
}

impl std::fmt::Debug for Wait {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Wait").field("targets", &self.targets).field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

//! The verdicts on one generation of a check.

use crate::check::Check;
use crate::status::{self, Verdict};
use futures::stream::{self, BoxStream, StreamExt};
use kubehale::{Checker, Cluster, Monitor, Report, Status, Target};
use std::time::Duration;
use tokio::sync::watch;

/// The pace of direct looks while they disagree with the watches.
const FIRST_DOUBT: Duration = Duration::from_millis(500);
const LAST_DOUBT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Judge {
    rules: watch::Receiver<Checker>,
    watched: Cluster,
    /// Shares no watch with the other, so a look lists only what it is about and interrupts nothing.
    direct: Cluster,
}

impl Judge {
    pub fn new(client: &kube::Client, rules: watch::Receiver<Checker>) -> Self {
        Self {
            rules,
            watched: Cluster::new(client.clone()).watch_all_namespaces(),
            direct: Cluster::new(client.clone()),
        }
    }

    /// The stream never ends, and loses nothing when a call of `next` is dropped.
    pub fn verdicts(&self, check: &Check) -> BoxStream<'static, Verdict> {
        let generation = check.generation;
        let targets = match check.targets() {
            Ok(targets) => targets,
            Err(problem) => {
                let verdict = Verdict::invalid(generation, format_args!("{problem:#}"));
                return stream::iter([verdict]).chain(stream::pending()).boxed();
            }
        };
        let mut judge = self.clone();
        let monitor = judge.rules.borrow_and_update().monitor(self.watched.clone(), targets.clone());
        let is_confirmed =
            check.status["observedGeneration"] == generation && status::condition(&check.status, "Ready") == Some(true);
        let judging = Judging { judge, monitor, targets, generation, is_confirmed, doubted: None };
        stream::unfold(judging, |mut judging| async move { Some((judging.next().await, judging)) }).boxed()
    }
}

/// Right after a deploy the watches may still show the one before. So the first verdict of a generation
/// that opens or shuts a gate is checked against what the API server lists now.
struct Judging {
    judge: Judge,
    monitor: Monitor,
    targets: Vec<Target>,
    generation: i64,
    is_confirmed: bool,
    /// The watches' verdict that a direct look did not bear out, and the time until the next.
    doubted: Option<(Verdict, Duration)>,
}

impl Judging {
    async fn next(&mut self) -> Verdict {
        let (watched, pause) = self.watched().await;
        // An error does not rest on any object.
        if self.is_confirmed || !(watched.is_ready() || watched.is_stalled()) || watched.report.outcomes().is_empty() {
            return watched;
        }
        let checker = self.judge.rules.borrow().clone();
        let direct =
            Verdict::new(self.generation, checker.check(self.judge.direct.clone(), self.targets.clone()).await);
        self.is_confirmed = bears_out(&direct.report, &watched.report);
        if self.is_confirmed {
            return watched;
        }
        self.doubted = Some((watched, pause));
        direct
    }

    async fn watched(&mut self) -> (Verdict, Duration) {
        let doubted = self.doubted.take();
        let mut again = std::pin::pin!(async move {
            let Some((verdict, pause)) = doubted else { return std::future::pending().await };
            tokio::time::sleep(pause).await;
            (verdict, (pause * 2).min(LAST_DOUBT))
        });
        loop {
            tokio::select! {
                Some(judged) = self.monitor.next() => return (Verdict::new(self.generation, judged), FIRST_DOUBT),
                Ok(()) = self.judge.rules.changed() => self.monitor.use_checker(&self.judge.rules.borrow_and_update()),
                doubted = &mut again => return doubted,
            }
        }
    }
}

/// Whether both tell the same of what passes and what has failed. Only the watches remember a finished
/// object that has since been cleaned up.
fn bears_out(direct: &Report, watched: &Report) -> bool {
    let finished: Vec<_> = watched.outcomes().iter().filter(|it| it.is_finished()).collect();
    let gates = |report: &Report| {
        let outcomes = report.outcomes().iter().map(|outcome| match outcome.status() {
            Status::Missing => finished.iter().copied().find(|it| it.id() == outcome.id()).unwrap_or(outcome),
            _ => outcome,
        });
        outcomes.filter(|it| !it.passes()).map(|it| it.status() == Status::Failed).max()
    };
    !direct.outcomes().is_empty() && gates(direct) == gates(watched)
}

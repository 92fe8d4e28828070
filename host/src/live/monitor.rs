//! Follows the health of targets for as long as it is polled.

use super::driver::{Control, Driver, Snapshot};
use super::{Cluster, Goal, Target};
use crate::{Checker, Report, Result};
use futures::stream::{self, BoxStream, Stream, StreamExt};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use tokio::task::JoinSet;
use tracing::Instrument;

/// A stream with a report on its targets each time that a verdict changes; made by [`Checker::monitor`].
///
/// It never ends. An error, such as a forbidden target, is followed by a report once its cause is
/// gone. While the cluster cannot be reached, what rests on it is `unknown`. Changes that come
/// faster than they are taken are merged. Dropping it ends the watches that nothing else uses.
#[must_use = "streams do nothing unless polled"]
pub struct Monitor {
    control: Arc<Control>,
    snapshots: BoxStream<'static, Result<Snapshot>>,
    last: Option<Report>,
}

impl Monitor {
    pub(super) fn new(checker: Checker, cluster: Cluster, targets: Vec<Target>) -> Self {
        let (control, snapshots) = Driver::new(checker, cluster, targets, Goal::Healthy, true).start();
        Self { control, snapshots: in_tasks(snapshots), last: None }
    }

    /// Judges with other rules from now on. The watches go on.
    pub fn use_checker(&self, checker: &Checker) {
        self.control.use_checker(checker.clone());
    }
}

/// Works out each item in a task of its own. Half way to one, a driver may hold the cluster's discovery or
/// a judging thread, and a monitor that is no longer polled would keep those from all others.
fn in_tasks<S: Stream<Item: Send + 'static> + Unpin + Send + 'static>(items: S) -> BoxStream<'static, S::Item> {
    let step = |mut items: S| async move {
        // Dropping a set ends its tasks.
        let mut task = JoinSet::new();
        let next = async move {
            let item = items.next().await?;
            Some((item, items))
        };
        task.spawn(next.in_current_span());
        match task.join_next().await? {
            Ok(next) => next,
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            // The runtime is shutting down.
            Err(_) => std::future::pending().await,
        }
    };
    stream::unfold(items, step).boxed()
}

impl Stream for Monitor {
    type Item = Result<Report>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        loop {
            let next = ready!(self.snapshots.poll_next_unpin(context)).map(|next| next.map(|it| it.findings.report));
            let report = next.as_ref().and_then(|next| next.as_ref().ok());
            if !report.zip(self.last.as_ref()).is_some_and(|(report, last)| report.says_the_same_as(last)) {
                self.last = report.cloned();
                return Poll::Ready(next);
            }
        }
    }
}

impl std::fmt::Debug for Monitor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}

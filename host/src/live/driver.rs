//! Runs a round whenever something has changed, and fetches what rounds cannot wait for.

use super::discovery::schema_has_status;
use super::judges::Judges;
use super::round::{Findings, Judging};
use super::view::{Tally, View};
use super::{Cluster, Goal, Target};
use crate::sync::lock;
use crate::{Checker, Result};
use futures::stream::{self, BoxStream, StreamExt};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until, timeout_at};

/// Discovery cannot be watched, so while a kind is awaited it is asked for at this growing pace.
const FIRST_REDISCOVERY: Duration = Duration::from_millis(250);
const LAST_REDISCOVERY: Duration = Duration::from_secs(4);
const REDISCOVERY_FOR_SWEEPS: Duration = Duration::from_secs(30);

const RETRY_AFTER_ERROR: Duration = Duration::from_secs(5);

/// After a round, changes gather for as long as it took, but no longer than this.
const MAX_REST: Duration = Duration::from_millis(10);

/// The result of a round in which nothing was still loading.
#[derive(Debug)]
pub(super) struct Snapshot {
    pub(super) findings: Findings,
    pub(super) tally: Tally,
    /// Unless there is trouble, all that it rests on was listed at this moment or later.
    pub(super) listed_after: Option<Instant>,
}

/// Steers a driver from outside.
#[derive(Default)]
pub(super) struct Control {
    wake: Arc<Notify>,
    not_before: Mutex<Option<Instant>>,
    next_checker: Mutex<Option<Checker>>,
}

impl Control {
    /// Has everything listed anew, and gives the moment that later snapshots will show for it.
    pub(super) fn list_anew(&self) -> Instant {
        let now = *lock(&self.not_before).insert(Instant::now());
        self.wake.notify_one();
        now
    }

    pub(super) fn use_checker(&self, checker: Checker) {
        *lock(&self.next_checker) = Some(checker);
        self.wake.notify_one();
    }
}

pub(super) struct Driver {
    cluster: Cluster,
    control: Arc<Control>,
    judging: Arc<Mutex<Judging>>,
    view: Option<Arc<View>>,
    /// The bounds of the next round's start; it comes between them when something changes.
    earliest: Instant,
    latest: Option<Instant>,
    rediscover_at: Option<Instant>,
    rediscovery_pace: Duration,
}

impl Driver {
    pub(super) fn new(checker: Checker, cluster: Cluster, targets: Vec<Target>, goal: Goal, is_endless: bool) -> Self {
        Self {
            cluster,
            control: Arc::default(),
            judging: Arc::new(Mutex::new(Judging::new(checker, targets.into(), goal, is_endless))),
            view: None,
            earliest: Instant::now(),
            latest: Some(Instant::now()),
            rediscover_at: None,
            rediscovery_pace: FIRST_REDISCOVERY,
        }
    }

    /// The stream never ends, not even after an error.
    pub(super) fn start(self) -> (Arc<Control>, BoxStream<'static, Result<Snapshot>>) {
        let control = Arc::clone(&self.control);
        let snapshots = stream::unfold(self, |mut driver| async move {
            let next = driver.next().await;
            if next.is_err() {
                driver.latest = Some(Instant::now() + RETRY_AFTER_ERROR);
            }
            Some((next, driver))
        });
        (control, snapshots.boxed())
    }

    async fn next(&mut self) -> Result<Snapshot> {
        loop {
            self.until_needed().await;
            let not_before = *lock(&self.control.not_before);
            let view = self.view(not_before).await?;
            let began = Instant::now();
            let (found, mut tally, sweeps) = self.round(&view, not_before).await;

            let needs_catalog = tally.doubts_catalog || sweeps;
            let is_catalog_old = Some(view.catalog().asked_at) < not_before;
            if needs_catalog && (is_catalog_old || self.rediscover_at.is_some_and(|at| at <= began)) {
                let since = not_before.max(self.rediscover_at.map(|at| at.min(began) - FIRST_REDISCOVERY));
                self.rediscover_at = None;
                match self.cluster.catalog(since).await {
                    Ok(catalog) => {
                        view.set_catalog(catalog);
                        lock(&self.judging).forget_what_rests_on_discovery();
                        self.latest = Some(began);
                        continue;
                    }
                    Err(error) => tally.trouble = Some(error.to_string()),
                }
            }
            self.plan_rediscovery(tally.doubts_catalog, sweeps);
            self.latest = [self.rediscover_at, found.as_ref().ok().and_then(|it| it.due)].into_iter().flatten().min();

            let findings = found?;
            if self.fetch_schemas().await {
                self.latest = Some(began);
            } else if !tally.is_loading {
                self.earliest = Instant::now() + began.elapsed().min(MAX_REST);
                return Ok(Snapshot { findings, tally, listed_after: not_before });
            }
        }
    }

    async fn until_needed(&self) {
        match self.latest {
            Some(latest) if latest <= Instant::now() => return,
            Some(latest) => _ = timeout_at(latest, self.control.wake.notified()).await,
            None => self.control.wake.notified().await,
        }
        // The timer counts in milliseconds, and a shorter rest is not worth one.
        if self.earliest > Instant::now() + Duration::from_millis(1) {
            sleep_until(self.earliest).await;
        }
    }

    async fn view(&mut self, not_before: Option<Instant>) -> Result<Arc<View>> {
        if let Some(view) = &self.view {
            return Ok(Arc::clone(view));
        }
        let catalog = self.cluster.catalog(not_before).await?;
        let view = View::new(self.cluster.clone(), catalog, Arc::clone(&self.control.wake));
        Ok(Arc::clone(self.view.insert(Arc::new(view))))
    }

    async fn round(&self, view: &Arc<View>, not_before: Option<Instant>) -> (Result<Findings>, Tally, bool) {
        let (view, judging) = (Arc::clone(view), Arc::clone(&self.judging));
        let checker = lock(&self.control.next_checker).take();
        let round = move || {
            let _span = tracing::debug_span!("round").entered();
            let mut judging = lock(&judging);
            if let Some(checker) = checker {
                judging.judges = Judges::new(checker);
            }
            view.begin_round(not_before);
            let found = judging.round(&view).inspect_err(|_| view.forget_departed());
            let tally = view.end_round(found.is_ok() && judging.judges.wanted_schemas.is_empty());
            (found, tally, judging.sweeps())
        };
        self.cluster.judging(round).await
    }

    fn plan_rediscovery(&mut self, doubts_catalog: bool, sweeps: bool) {
        let now = Instant::now();
        if !doubts_catalog {
            self.rediscovery_pace = FIRST_REDISCOVERY;
            self.rediscover_at = self.rediscover_at.or(Some(now + REDISCOVERY_FOR_SWEEPS)).filter(|_| sweeps);
        } else if self.rediscover_at.is_none_or(|at| at > now + LAST_REDISCOVERY) {
            self.rediscover_at = Some(now + self.rediscovery_pace);
            self.rediscovery_pace = (self.rediscovery_pace * 3 / 2).min(LAST_REDISCOVERY);
        }
    }

    /// Whether the round had asked for any.
    async fn fetch_schemas(&self) -> bool {
        let wanted = std::mem::take(&mut lock(&self.judging).judges.wanted_schemas);
        for resource in &wanted {
            let has_status = schema_has_status(self.cluster.api(), resource).await;
            lock(&self.judging).judges.schemas.insert(Arc::clone(resource), has_status);
        }
        !wanted.is_empty()
    }
}

//! Keeps the status of one check up to date.

use crate::check::{self, Check};
use crate::events::Events;
use crate::metrics::Metrics;
use crate::problem::{self, AS_THE_CHART_DOES};
use crate::status::Verdict;
use crate::verdicts::Judge;
use futures::StreamExt;
use kube::api::{Api, DynamicObject, Patch, PatchParams};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, sleep_until, timeout};

const MAX_WRITES_AT_ONCE: usize = 16;
const PATIENCE: Duration = Duration::from_secs(10);
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LAST_RETRY: Duration = Duration::from_secs(8);

/// What the followers of all checks share.
pub struct Followers {
    client: kube::Client,
    judge: Judge,
    events: Events,
    metrics: Arc<Metrics>,
    turns: Semaphore,
}

impl Followers {
    pub fn new(client: kube::Client, judge: Judge, metrics: Arc<Metrics>) -> Self {
        Self {
            events: Events::start(client.clone()),
            client,
            judge,
            metrics,
            turns: Semaphore::new(MAX_WRITES_AT_ONCE),
        }
    }

    /// Runs until the sender of the check's versions is dropped.
    pub async fn follow(self: Arc<Self>, mut versions: watch::Receiver<Arc<Check>>) {
        let mut check = Arc::clone(&versions.borrow_and_update());
        let (mut verdicts, mut verdict) = (self.judge.verdicts(&check), None);
        // The last generation's verdicts, kept so that its watches go on until the new one has taken them over.
        let mut retired = None;
        // The versions that this task has written over, and that the watch may still deliver.
        let mut overwritten: Vec<String> = Vec::new();
        let (mut retry_at, mut pause) = (None, FIRST_RETRY);
        loop {
            tokio::select! {
                biased;
                changed = versions.changed() => {
                    if changed.is_err() {
                        return;
                    }
                    let seen = Arc::clone(&versions.borrow_and_update());
                    if overwritten.contains(&seen.version) {
                        continue;
                    }
                    overwritten.clear();
                    if seen.generation != check.generation {
                        let old = std::mem::replace(&mut verdicts, self.judge.verdicts(&seen));
                        (retired, verdict) = (retired.or(Some(old)), None);
                    }
                    check = seen;
                }
                Some(next) = verdicts.next() => (retired, verdict) = (None, Some(next)),
                () = sleep_until(retry_at.unwrap_or_else(Instant::now)), if retry_at.is_some() => {}
            }
            retry_at = None;
            let Some(verdict) = &verdict else { continue };
            let Some(patch) = verdict.patch_for(&check.status) else { continue };
            match self.write(&check, verdict, patch).await {
                Some(written) => {
                    overwritten.extend((written.version != check.version).then(|| check.version.clone()));
                    (check, pause) = (Arc::new(written), FIRST_RETRY);
                }
                None => (retry_at, pause) = (Some(Instant::now() + pause), (pause * 2).min(LAST_RETRY)),
            }
        }
    }

    /// Writes only to the very version that was judged. So a replica cannot write to a check that has
    /// meanwhile been changed, made anew or moved to another shard.
    async fn write(&self, check: &Check, verdict: &Verdict, status: Value) -> Option<Check> {
        let (id, resource) = (&check.id, check::resource(check.id.kind()));
        let api: Api<DynamicObject> = match id.namespace() {
            "" => Api::all_with(self.client.clone(), &resource),
            namespace => Api::namespaced_with(self.client.clone(), namespace, &resource),
        };
        let patch = Patch::Merge(json!({"metadata": {"resourceVersion": check.version}, "status": status}));
        let params = PatchParams { field_manager: Some(crate::NAME.into()), ..PatchParams::default() };
        let _turn = self.turns.acquire().await;
        let problem = match timeout(PATIENCE, api.patch_status(id.name(), &params, &patch)).await {
            Ok(Ok(written)) => {
                self.metrics.count_write("written");
                self.events.announce(check, verdict);
                return Some(Check::new(id.kind(), written));
            }
            Ok(Err(kube::Error::Api(refusal))) if matches!(refusal.code, 404 | 409) => {
                self.metrics.count_write("outdated");
                return None;
            }
            Ok(Err(error)) => problem::describe(&error, AS_THE_CHART_DOES),
            Err(_) => "the API server does not answer".into(),
        };
        self.metrics.count_write("failed");
        tracing::warn!(check = %id, problem, "cannot write the status");
        None
    }
}

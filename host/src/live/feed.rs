//! Keeps a mirror up to date: lists, then watches, and lists again whenever the watch cannot be trusted.

use super::api::{Api, Failure, patience};
use super::mirror::{Mirror, Unseen};
use super::source::{Listing, Narrowing, Source, version_of};
use crate::json::Json;
use crate::sync::lock;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until};

/// The server ends each watch after this long, so one that stays silent for longer is dead.
const WATCH_DURATION: Duration = Duration::from_secs(15);
const WATCH_SILENCE: Duration = Duration::from_secs(20);

/// Most runs end with their first lists, and then need no watch. None of its events is lost meanwhile.
const FIRST_WATCH_DELAY: Duration = Duration::from_millis(100);

/// The least time between two lists that nobody asked for, and so the pace without the right to watch.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// How long a refusal is believed before the same is tried again.
const REFUSAL_MEMORY: Duration = Duration::from_secs(30);

/// An API server that is starting refuses everyone until it has read its roles.
const REFUSALS_WHILE_STARTING: u32 = 8;

/// A mirror, and the task that fills it for as long as this exists.
pub(super) struct Feed {
    pub(super) mirror: Arc<Mutex<Mirror>>,
    not_before: watch::Sender<Instant>,
    task: JoinHandle<()>,
}

impl Feed {
    pub(super) fn start(runtime: &Handle, api: Arc<Api>, source: Source) -> Self {
        let mirror = Arc::new(Mutex::new(Mirror::new()));
        let (not_before, asked) = watch::channel(Instant::now());
        let filler = Filler { api, source, mirror: Arc::clone(&mirror), no_list_until: None, no_watch_until: None };
        Self { mirror, not_before, task: runtime.spawn(filler.run(asked)) }
    }

    /// Asks for a list that begins at this moment or later.
    pub(super) fn list_after(&self, moment: Instant) {
        self.not_before.send_if_modified(|asked| std::mem::replace(asked, moment.max(*asked)) < moment);
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.task.abort();
    }
}

struct Filler {
    api: Arc<Api>,
    source: Source,
    mirror: Arc<Mutex<Mirror>>,
    no_list_until: Option<Instant>,
    no_watch_until: Option<Instant>,
}

fn is_over(until: Option<Instant>) -> bool {
    until.is_none_or(|until| until <= Instant::now())
}

/// Some servers answer a verb that a kind lacks with 405.
fn is_denied(failure: &Failure) -> bool {
    matches!(failure.code(), Some(403 | 405))
}

impl Filler {
    async fn run(mut self, mut not_before: watch::Receiver<Instant>) {
        let (mut failures, mut was_allowed) = (0, false);
        loop {
            let began = Instant::now();
            let version = match self.list(failures).await {
                Ok(Listing { objects, version }) => {
                    lock(&self.mirror).replace(objects, began, None);
                    was_allowed = true;
                    Some(version)
                }
                Err(failure) if failure.code() == Some(404) => {
                    lock(&self.mirror).replace(Vec::new(), began, Some(Unseen::NotServed));
                    None
                }
                Err(failure) if is_denied(&failure) && !(was_allowed && failures < REFUSALS_WHILE_STARTING) => {
                    lock(&self.mirror).set_unseen(Unseen::Forbidden(self.source.right()));
                    sleep(REFUSAL_MEMORY).await;
                    continue;
                }
                Err(failure) => {
                    lock(&self.mirror).set_unseen(Unseen::Failing(failure.to_string()));
                    sleep(failure.backoff(failures)).await;
                    failures += 1;
                    continue;
                }
            };
            failures = 0;
            tokio::select! {
                () = self.follow(version, began) => {}
                _ = async { not_before.wait_for(|moment| *moment > began).await.map(drop) } => {}
            }
        }
    }

    async fn list(&mut self, failures: u32) -> Result<Listing, Failure> {
        let Narrowing::Name(name) = &self.source.narrowing else {
            return self.source.list(&self.api, patience(failures)).await;
        };
        if is_over(self.no_list_until) {
            match self.source.list(&self.api, patience(failures)).await {
                Err(failure) if is_denied(&failure) => self.no_list_until = Some(Instant::now() + REFUSAL_MEMORY),
                listed => return listed,
            }
        }
        let got = self.source.get(&self.api, name, patience(failures)).await;
        self.no_list_until = self.no_list_until.filter(|_| got.is_ok());
        got
    }

    /// Applies changes from `version` on, and returns when it is time to list again.
    async fn follow(&mut self, version: Option<String>, listed_at: Instant) {
        if let Some(version) = version.filter(|_| self.source.resource.can_be_watched && is_over(self.no_watch_until)) {
            sleep(FIRST_WATCH_DELAY).await;
            let Err(failure) = self.watch(version).await;
            tracing::debug!(resource = %self.source.resource, %failure, "the watch ended");
            if is_denied(&failure) {
                self.no_watch_until = Some(Instant::now() + REFUSAL_MEMORY);
            } else {
                lock(&self.mirror).has_lost_its_watch = true;
                if failure.code().is_some_and(|code| code != 410) {
                    sleep(failure.backoff(0)).await;
                }
            }
        }
        sleep_until(listed_at + POLL_INTERVAL).await;
    }

    async fn watch(&self, mut version: String) -> Result<std::convert::Infallible, Failure> {
        loop {
            let opened_at = Instant::now();
            let mut events = self.source.watch(&self.api, &version, WATCH_DURATION).await?;
            while let Some(event) = events.next(WATCH_SILENCE).await? {
                let [change, object] = Json(&event).pick(["type", "object"]);
                match &*change.text() {
                    "ADDED" | "MODIFIED" => self.source.object(object).map(|it| lock(&self.mirror).put(it))?,
                    "DELETED" => self.source.object(object).map(|it| lock(&self.mirror).remove(&it))?,
                    "BOOKMARK" => {}
                    _ => return Err(Failure::of_event(object)),
                }
                version = version_of(object);
            }
            sleep_until(opened_at + POLL_INTERVAL).await;
        }
    }
}

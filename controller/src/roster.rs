//! Watches the checks of this shard, and keeps one follower for each.

use crate::check::{self, Check, KINDS};
use crate::follower::Followers;
use crate::metrics::Metrics;
use crate::problem::{self, AS_THE_CHART_DOES};
use crate::verdicts::Judge;
use anyhow::anyhow;
use futures::StreamExt;
use kube::api::{Api, DynamicObject};
use kube::runtime::watcher::{self, Event};
use kubehale::{Checker, ObjectRef};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;
use tokio::task::JoinSet;

const WATCH_SECONDS: u32 = 30;
const PAGE: u32 = 100;
const RETRY: Duration = Duration::from_secs(2);

/// Runs until it is dropped. It ends by itself only if a follower has panicked, since that check's
/// status would stay as it is for ever.
pub async fn serve(
    client: kube::Client,
    selector: &str,
    rules: watch::Receiver<Checker>,
    metrics: Arc<Metrics>,
) -> anyhow::Error {
    let followers = Arc::new(Followers::new(client.clone(), Judge::new(&client, rules), Arc::clone(&metrics)));
    let [namespaced, cluster_wide] = KINDS.map(|kind| {
        let (followers, metrics) = (Arc::clone(&followers), Arc::clone(&metrics));
        let roster = Roster { kind, followers, metrics, members: HashMap::new(), tasks: JoinSet::new() };
        roster.run(Api::all_with(client.clone(), &check::resource(kind)), selector)
    });
    tokio::select! {
        error = namespaced => error,
        error = cluster_wide => error,
    }
}

struct Roster {
    kind: &'static str,
    followers: Arc<Followers>,
    metrics: Arc<Metrics>,
    members: HashMap<ObjectRef, Member>,
    tasks: JoinSet<()>,
}

struct Member {
    versions: watch::Sender<Arc<Check>>,
    /// False from the start of a list until it has named the check.
    is_listed: bool,
}

impl Roster {
    async fn run(mut self, api: Api<DynamicObject>, selector: &str) -> anyhow::Error {
        let config = watcher::Config::default().labels(selector).timeout(WATCH_SECONDS).page_size(PAGE);
        let mut events = watcher::watcher(api, config).boxed();
        loop {
            tokio::select! {
                Some(event) = events.next() => match event {
                    Ok(event) => self.apply(event),
                    Err(error) => {
                        let problem = problem::describe(&error, AS_THE_CHART_DOES);
                        tracing::warn!(kind = self.kind, problem, "cannot watch the checks");
                        tokio::time::sleep(RETRY).await;
                    }
                },
                Some(ended) = self.tasks.join_next() => if let Err(panic) = ended {
                    return anyhow!("a check can no longer be followed: {panic}");
                },
            }
        }
    }

    fn apply(&mut self, event: Event<DynamicObject>) {
        match event {
            Event::Init => self.members.values_mut().for_each(|member| member.is_listed = false),
            Event::InitApply(object) | Event::Apply(object) => self.put(Arc::new(Check::new(self.kind, object))),
            Event::Delete(object) => {
                let id = Check::new(self.kind, object).id;
                self.members.remove(&id);
                self.metrics.forget(&id);
            }
            Event::InitDone => {
                self.members.extract_if(|_, member| !member.is_listed).for_each(|(id, _)| self.metrics.forget(&id));
                self.metrics.set_listed(self.kind, true);
            }
        }
    }

    fn put(&mut self, check: Arc<Check>) {
        self.metrics.show(&check);
        if let Some(member) = self.members.get_mut(&check.id).filter(|it| it.versions.borrow().uid == check.uid) {
            member.is_listed = true;
            member.versions.send_replace(check);
            return;
        }
        let (id, (versions, receiver)) = (check.id.clone(), watch::channel(check));
        self.tasks.spawn(Arc::clone(&self.followers).follow(receiver));
        self.members.insert(id, Member { versions, is_listed: true });
    }
}

impl Drop for Roster {
    fn drop(&mut self) {
        self.members.keys().for_each(|id| self.metrics.forget(id));
        self.metrics.set_listed(self.kind, false);
    }
}

//! A connection to a cluster, with what its users share.

use super::api::Api;
use super::catalog::Catalog;
use super::discovery::discover;
use super::feed::Feed;
use super::source::Source;
use crate::checker::awaiting::off_the_runtime;
use crate::sync::lock;
use crate::{Error, ErrorKind, Result};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::Instant;

/// A cluster to judge objects in. Cheap to clone.
///
/// All that runs on clones of one `Cluster` shares its discovery and its watches, and a watch ends
/// with its last user. For a single call, pass the [`kube::Client`] itself.
#[derive(Clone)]
pub struct Cluster {
    shared: Arc<Shared>,
    pub(super) watches_all_namespaces: bool,
}

struct Shared {
    api: Arc<Api>,
    catalog: tokio::sync::Mutex<Option<Arc<Catalog>>>,
    feeds: Mutex<HashMap<Source, Weak<Feed>>>,
    judging_threads: Arc<Semaphore>,
}

impl Cluster {
    /// Makes no request yet. A target with no namespace of its own is in the client's default one.
    pub fn new(client: kube::Client) -> Self {
        // More than there are cores, so that a few slow rules do not hold up all others.
        let threads = std::thread::available_parallelism().map_or(1, usize::from) * 2 + 4;
        let shared = Shared {
            api: Arc::new(Api::new(client)),
            catalog: Default::default(),
            feeds: Mutex::default(),
            judging_threads: Arc::new(Semaphore::new(threads)),
        };
        Self { shared: Arc::new(shared), watches_all_namespaces: false }
    }

    /// Watches each kind once for all namespaces, where that is allowed, and not once in each.
    /// For a controller with targets in many namespaces this saves connections and costs memory.
    #[must_use]
    pub fn watch_all_namespaces(self) -> Self {
        Self { watches_all_namespaces: true, ..self }
    }

    pub(super) fn api(&self) -> &Api {
        &self.shared.api
    }

    pub(super) fn default_namespace(&self) -> &str {
        self.shared.api.client.default_namespace()
    }

    /// The kinds that the cluster served at some moment since `not_before`; at any, without one.
    pub(super) async fn catalog(&self, not_before: Option<Instant>) -> Result<Arc<Catalog>> {
        let mut held = self.shared.catalog.lock().await;
        if let Some(catalog) = held.as_ref().filter(|catalog| Some(catalog.asked_at) >= not_before) {
            return Ok(Arc::clone(catalog));
        }
        let catalog = discover(self.api()).await.map_err(|failure| Error::new(ErrorKind::Cluster, failure))?;
        Ok(Arc::clone(held.insert(Arc::new(catalog))))
    }

    pub(super) fn feed(&self, runtime: &Handle, source: &Source) -> Arc<Feed> {
        let mut feeds = lock(&self.shared.feeds);
        feeds.get(source).and_then(Weak::upgrade).unwrap_or_else(|| {
            let feed = Arc::new(Feed::start(runtime, Arc::clone(&self.shared.api), source.clone()));
            feeds.retain(|_, feed| feed.strong_count() > 0);
            feeds.insert(source.clone(), Arc::downgrade(&feed));
            feed
        })
    }

    /// Runs what may fetch, compile or run a rule off the runtime's own threads.
    pub(super) async fn judging<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let turn = Arc::clone(&self.shared.judging_threads).acquire_owned().await;
        off_the_runtime(move || (work(), turn).0).await
    }
}

impl From<kube::Client> for Cluster {
    fn from(client: kube::Client) -> Self {
        Self::new(client)
    }
}

impl std::fmt::Debug for Cluster {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cluster").field("default_namespace", &self.default_namespace()).finish_non_exhaustive()
    }
}

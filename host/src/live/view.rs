//! One monitor's window on a cluster. Reading never waits: it starts what is needed, and says so.

use super::Cluster;
use super::catalog::{Absence, Catalog};
use super::feed::Feed;
use super::mirror::{Interest, Reader, Unseen};
use super::resource::Resource;
use super::source::{Narrowing, Source};
use super::type_ref::Type;
use crate::Object;
use crate::lookup::{LabelSelector, Which};
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::Instant;

/// A question about some objects of one kind.
#[derive(Debug, Clone)]
pub(super) struct Ask {
    resource: Arc<Resource>,
    interest: Interest,
    narrowing: Narrowing,
    metadata_only: bool,
}

impl Ask {
    pub(super) fn new(resource: &Arc<Resource>, namespace: &str, which: Which) -> Self {
        let namespace = if resource.is_namespaced { namespace.into() } else { String::new() };
        let interest = Interest { namespace, which };
        Self { resource: Arc::clone(resource), interest, narrowing: Narrowing::None, metadata_only: false }
    }

    /// One object, with a watch of its own: no other of its kind is wanted.
    pub(super) fn alone(resource: &Arc<Resource>, namespace: &str, name: &str) -> Self {
        Self { narrowing: Narrowing::Name(name.into()), ..Self::new(resource, namespace, Which::Named(name.into())) }
    }

    /// All that the server finds for this narrowing.
    pub(super) fn narrowed(resource: &Arc<Resource>, namespace: &str, narrowing: Narrowing) -> Self {
        Self { narrowing, ..Self::new(resource, namespace, Which::Labelled(LabelSelector::default())) }
    }

    pub(super) fn metadata_only(self, metadata_only: bool) -> Self {
        Self { metadata_only, ..self }
    }

    /// The sources that can answer, from the most shared to the one that needs the fewest rights.
    fn sources(&self, all_namespaces: bool) -> impl Iterator<Item = Source> {
        let source = |namespace: &str, narrowing| Source {
            resource: Arc::clone(&self.resource),
            namespace: namespace.into(),
            narrowing,
            metadata_only: self.metadata_only,
        };
        let Interest { namespace, which } = &self.interest;
        let is_plain = matches!(self.narrowing, Narrowing::None | Narrowing::Name(_));
        let widest = (all_namespaces && is_plain && !namespace.is_empty()).then(|| source("", Narrowing::None));
        let by_name = match (which, &self.narrowing) {
            (Which::Named(name), Narrowing::None) => Some(source(namespace, Narrowing::Name(name.clone()))),
            _ => None,
        };
        [widest, Some(source(namespace, self.narrowing.clone())), by_name].into_iter().flatten()
    }
}

#[derive(Debug, Default)]
pub(super) struct Found {
    /// By namespace and name.
    pub(super) objects: Vec<Object>,
    /// See [`Reader::departed`].
    pub(super) departed: Vec<Object>,
}

/// What the reads of one round came to.
#[derive(Debug, Clone, Default)]
pub(super) struct Tally {
    pub(super) is_loading: bool,
    /// Why some request fails.
    pub(super) trouble: Option<String>,
    /// Whether a kind was sought in vain, so that the catalog may be out of date.
    pub(super) doubts_catalog: bool,
    pub(super) interrupted_at: Option<Instant>,
}

struct Subscription {
    feed: Arc<Feed>,
    reader: Arc<Mutex<Reader>>,
}

pub(super) struct View {
    pub(super) cluster: Cluster,
    wake: Arc<Notify>,
    runtime: Handle,
    first_catalog: Arc<Catalog>,
    state: Mutex<State>,
}

struct State {
    catalog: Arc<Catalog>,
    round: u64,
    not_before: Option<Instant>,
    tally: Tally,
    subscriptions: HashMap<Source, Subscription>,
}

impl View {
    pub(super) fn new(cluster: Cluster, catalog: Arc<Catalog>, wake: Arc<Notify>) -> Self {
        let (first_catalog, (tally, subscriptions)) = (Arc::clone(&catalog), Default::default());
        let state = Mutex::new(State { catalog, round: 0, not_before: None, tally, subscriptions });
        Self { cluster, wake, runtime: Handle::current(), first_catalog, state }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub(super) fn catalog(&self) -> Arc<Catalog> {
        Arc::clone(&self.state().catalog)
    }

    pub(super) fn set_catalog(&self, catalog: Arc<Catalog>) {
        self.state().catalog = catalog;
    }

    /// Whether the cluster served this type when the view was opened.
    pub(super) fn once_knew(&self, of_type: &Type) -> bool {
        self.first_catalog.find(of_type).is_ok()
    }

    /// Where objects of this type may be left. One that is there in another version is not gone, and
    /// neither is one whose API has stopped answering, so a name keeps to the kind that it first meant.
    pub(super) fn find_in_any_version(&self, of_type: &Type) -> Result<Arc<Resource>, Absence> {
        let first = self.first_catalog.find(of_type);
        let meant = first.map_or_else(|_| of_type.clone(), |it| Type::exact(&it.api_version, &it.kind));
        let catalog = self.catalog();
        catalog.find(&meant).or_else(|_| catalog.find(&meant.in_any_version()))
    }

    /// Whether nothing that this round has read so far was still loading.
    pub(super) fn has_loaded(&self) -> bool {
        !self.state().tally.is_loading
    }

    /// Whether every read of this round so far was answered.
    pub(super) fn has_told_all(&self) -> bool {
        self.has_loaded() && self.state().tally.trouble.is_none()
    }

    pub(super) fn doubt_catalog(&self) {
        self.state().tally.doubts_catalog = true;
    }

    /// Until the round ends, objects that were listed before `not_before` count as loading.
    pub(super) fn begin_round(&self, not_before: Option<Instant>) {
        let mut state = self.state();
        (state.round, state.not_before, state.tally) = (state.round + 1, not_before, Tally::default());
    }

    /// Lets go of all that a whole round did not ask for.
    pub(super) fn end_round(&self, is_whole: bool) -> Tally {
        let is_whole = is_whole && self.has_told_all();
        let State { round, tally, subscriptions, .. } = &mut *self.state();
        if is_whole {
            subscriptions.retain(|_, subscription| {
                let mut reader = lock(&subscription.reader);
                reader.interests.retain(|_, asked_in| asked_in == round);
                reader.departed.retain(|(_, departed_in)| departed_in == round);
                reader.round == *round
            });
        }
        tally.clone()
    }

    /// A monitor may fail for days, and no round of it is then whole.
    pub(super) fn forget_departed(&self) {
        self.state().subscriptions.values().for_each(|subscription| lock(&subscription.reader).departed.clear());
    }

    pub(super) fn read(&self, ask: &Ask) -> Result<Found, Unseen> {
        let mut state = self.state();
        let mut read = Err(Unseen::Loading);
        for source in ask.sources(self.cluster.watches_all_namespaces) {
            read = self.read_from(&mut state, source, &ask.interest);
            if !matches!(read, Err(Unseen::Forbidden(_))) {
                break;
            }
        }
        match &read {
            Err(Unseen::Loading) => state.tally.is_loading = true,
            Err(Unseen::Failing(trouble)) => state.tally.trouble = Some(trouble.clone()),
            Err(Unseen::NotServed) => state.tally.doubts_catalog = true,
            Ok(_) | Err(Unseen::Forbidden(_)) => {}
        }
        read
    }

    fn read_from(&self, state: &mut State, source: Source, interest: &Interest) -> Result<Found, Unseen> {
        let Subscription { feed, reader } = state.subscriptions.entry(source).or_insert_with_key(|source| {
            let (wake, (interests, departed)) = (Arc::clone(&self.wake), Default::default());
            let reader = Arc::new(Mutex::new(Reader { wake, round: 0, interests, departed }));
            let feed = self.cluster.feed(&self.runtime, source);
            lock(&feed.mirror).add_reader(&reader);
            Subscription { feed, reader }
        });
        // The interest is noted under the same lock as the answer, so no change falls between them.
        let mut mirror = lock(&feed.mirror);
        let mut reader = lock(reader);
        reader.round = state.round;
        reader.interests.insert(interest.clone(), state.round);
        state.tally.interrupted_at = state.tally.interrupted_at.max(mirror.interrupted_at);

        let is_answered = matches!(mirror.unseen, None | Some(Unseen::NotServed));
        if let Some(moment) = state.not_before.filter(|moment| is_answered && mirror.listed_at < Some(*moment)) {
            feed.list_after(moment);
            return Err(Unseen::Loading);
        }
        mirror.unseen.clone().map_or(Ok(()), Err)?;
        let departed = reader.departed.iter().map(|(object, _)| object);
        let departed = departed.filter(|object| interest.covers(object, &[])).cloned().collect();
        if let Which::Named(name) = &interest.which {
            return Ok(Found {
                objects: mirror.get(&interest.namespace, name).into_iter().cloned().collect(),
                departed,
            });
        }
        let indexes = mirror.indexes(&interest.namespace);
        drop((reader, mirror));
        Ok(Found { objects: indexes.iter().flat_map(|index| index.find(&interest.which)).collect(), departed })
    }
}

//! What is known of a source's objects, and who wants to hear of changes to them.

use crate::Object;
use crate::lookup::{Index, Which};
use crate::sync::lock;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, Weak};
use tokio::sync::Notify;
use tokio::time::Instant;

/// Why objects cannot be told.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Unseen {
    Loading,
    /// The last try failed so, and another will follow.
    Failing(String),
    /// The right that is lacking.
    Forbidden(String),
    /// The server answers 404 for the kind, though discovery listed it.
    NotServed,
}

/// Some objects of one namespace; of all, if that is empty.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Interest {
    pub(super) namespace: String,
    pub(super) which: Which,
}

impl Interest {
    /// `owners` are the object's, worked out once for all interests.
    pub(super) fn covers(&self, object: &Object, owners: &[String]) -> bool {
        (self.namespace.is_empty() || self.namespace == object.id().namespace())
            && match &self.which {
                Which::Named(name) => name == object.id().name(),
                Which::OwnedBy(uid) => owners.contains(uid),
                Which::Labelled(selector) => selector.matches(object.metadata().get("labels")),
            }
    }
}

/// One reader of a mirror. What it holds is marked with the round of judging that it belongs to.
pub(super) struct Reader {
    pub(super) wake: Arc<Notify>,
    pub(super) round: u64,
    pub(super) interests: HashMap<Interest, u64>,
    /// What [`departing`] gave for each change. A Job with a TTL may finish and go between two rounds.
    pub(super) departed: Vec<(Object, u64)>,
}

#[derive(Default)]
struct Bucket {
    by_name: BTreeMap<String, Object>,
    index: Option<Arc<Index>>,
}

pub(super) struct Mirror {
    pub(super) unseen: Option<Unseen>,
    /// When the last list that was answered began.
    pub(super) listed_at: Option<Instant>,
    /// From the breaking of a watch until the next list.
    pub(super) has_lost_its_watch: bool,
    /// When a list last showed that a broken watch had missed changes.
    pub(super) interrupted_at: Option<Instant>,
    namespaces: BTreeMap<String, Bucket>,
    readers: Vec<Weak<Mutex<Reader>>>,
}

impl Mirror {
    pub(super) fn new() -> Self {
        let (namespaces, readers) = Default::default();
        Self {
            unseen: Some(Unseen::Loading),
            listed_at: None,
            has_lost_its_watch: false,
            interrupted_at: None,
            namespaces,
            readers,
        }
    }

    pub(super) fn add_reader(&mut self, reader: &Arc<Mutex<Reader>>) {
        self.readers.retain(|reader| reader.strong_count() > 0);
        self.readers.push(Arc::downgrade(reader));
    }

    pub(super) fn get(&self, namespace: &str, name: &str) -> Option<&Object> {
        self.namespaces.get(namespace)?.by_name.get(name)
    }

    /// An index for each namespace that is asked for. Searching them needs no lock.
    pub(super) fn indexes(&mut self, namespace: &str) -> Vec<Arc<Index>> {
        let index = |Bucket { by_name, index }: &mut Bucket| {
            Arc::clone(index.get_or_insert_with(|| Arc::new(Index::new(by_name.values().cloned().collect()))))
        };
        match namespace {
            "" => self.namespaces.values_mut().map(index).collect(),
            _ => self.namespaces.get_mut(namespace).map(index).into_iter().collect(),
        }
    }

    pub(super) fn set_unseen(&mut self, unseen: Unseen) {
        if self.unseen.as_ref() != Some(&unseen) {
            self.unseen = Some(unseen);
            self.wake_all();
        }
    }

    /// Takes the whole of a list in place of what was known.
    pub(super) fn replace(&mut self, objects: Vec<Object>, listed_at: Instant, unseen: Option<Unseen>) {
        let (before, mut has_changed) = (std::mem::take(&mut self.namespaces), false);
        for object in objects {
            let old = before.get(object.id().namespace()).and_then(|bucket| bucket.by_name.get(object.id().name()));
            // Verdicts are kept for as long as their object is the same allocation.
            let unchanged = old.filter(|old| old.as_json() == object.as_json());
            has_changed |= unchanged.is_none();
            if is_being_deleted(&object) {
                self.tell(old, Some(&object));
            }
            self.insert(unchanged.cloned().unwrap_or(object));
        }
        for old in before.values().flat_map(|bucket| bucket.by_name.values()) {
            if self.get(old.id().namespace(), old.id().name()).is_none() {
                has_changed = true;
                self.tell(Some(old), None);
            }
        }
        if std::mem::take(&mut self.has_lost_its_watch) && has_changed {
            self.interrupted_at = Some(Instant::now());
        }
        (self.unseen, self.listed_at) = (unseen, Some(listed_at));
        self.wake_all();
    }

    pub(super) fn put(&mut self, object: Object) {
        let old = self.insert(object.clone());
        self.tell(old.as_ref(), Some(&object));
    }

    pub(super) fn remove(&mut self, object: &Object) {
        let Some(bucket) = self.namespaces.get_mut(object.id().namespace()) else { return };
        bucket.index = None;
        let old = bucket.by_name.remove(object.id().name());
        if bucket.by_name.is_empty() {
            self.namespaces.remove(object.id().namespace());
        }
        self.tell(old.as_ref(), None);
    }

    fn insert(&mut self, object: Object) -> Option<Object> {
        let bucket = self.namespaces.entry(object.id().namespace().into()).or_default();
        bucket.index = None;
        bucket.by_name.insert(object.id().name().into(), object)
    }

    fn tell(&self, old: Option<&Object>, new: Option<&Object>) {
        let versions: Vec<_> = [old, new].into_iter().flatten().map(|it| (it, it.owner_uids())).collect();
        let departed = departing(old, new);
        for reader in self.readers.iter().filter_map(Weak::upgrade) {
            let mut reader = lock(&reader);
            let is_covered = |interest: &Interest| versions.iter().any(|(it, owners)| interest.covers(it, owners));
            if reader.interests.keys().any(is_covered) {
                let round = reader.round;
                reader.departed.extend(departed.map(|object| (object.clone(), round)));
                reader.wake.notify_one();
            }
        }
    }

    fn wake_all(&self) {
        self.readers.iter().filter_map(Weak::upgrade).for_each(|reader| lock(&reader).wake.notify_one());
    }
}

pub(super) fn is_being_deleted(object: &Object) -> bool {
    object.metadata().get("deletionTimestamp").exists()
}

/// Whether two objects are one version of one object, as a mirror hands them out.
pub(super) fn is_same(a: &Object, b: &Object) -> bool {
    std::ptr::eq(a.as_json(), b.as_json())
}

/// If this change is the first sign of an object's deletion, that object as it last lived.
fn departing<'a>(old: Option<&'a Object>, new: Option<&'a Object>) -> Option<&'a Object> {
    let uid = |object: &'a Object| object.metadata().get("uid").text();
    match (old, new) {
        (_, Some(new)) if !is_being_deleted(new) => None,
        (Some(old), _) if new.is_none_or(|new| uid(new) == uid(old)) => (!is_being_deleted(old)).then_some(old),
        // It was never seen alive, and must not inherit the verdict of an earlier object of its name.
        _ => new,
    }
}

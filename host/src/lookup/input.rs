//! Answers lookups from the objects that are being judged.

use super::{Index, Query, Related};
use crate::Object;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::OnceLock;

/// Fewer objects are sorted into their kinds sooner than they are handed to another thread.
const OBJECTS_PER_PART: usize = 4096;

/// The input by kind. What finds an object within a kind is prepared when it is first needed.
#[derive(Default)]
pub(crate) struct InputIndex {
    /// In the order of their first objects.
    kinds: Vec<OfKind>,
    /// Positions in `kinds`, by kind and then by `apiVersion`.
    positions: HashMap<String, HashMap<String, usize>>,
}

#[derive(Default)]
struct OfKind {
    /// Never empty, nor is any part.
    parts: Vec<Vec<Object>>,
    by_namespace: OnceLock<HashMap<String, InNamespace>>,
}

#[derive(Default)]
struct InNamespace {
    /// Which part, and where in it.
    places: Vec<(u32, u32)>,
    index: OnceLock<Index>,
}

impl InputIndex {
    pub(crate) fn new(objects: &[Object]) -> Self {
        let parts = match objects.len() <= OBJECTS_PER_PART {
            true => vec![by_kind(objects)],
            false => objects.par_chunks(OBJECTS_PER_PART).map(by_kind).collect(),
        };
        let Self { mut kinds, mut positions } = Self::default();
        for part in parts.into_iter().flatten() {
            let id = part[0].id();
            let at = *entry(&mut positions, id.kind()).entry(id.api_version().into()).or_insert(kinds.len());
            kinds.resize_with(kinds.len().max(at + 1), OfKind::default);
            kinds[at].parts.push(part);
        }
        Self { kinds, positions }
    }

    /// For each `apiVersion` and kind, its first object and all of them, in the order of the input.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (&Object, impl Iterator<Item = &Object>)> {
        self.kinds.iter().map(|kind| (&kind.parts[0][0], kind.parts.iter().flatten()))
    }

    /// Where a kind is among [`kinds`](Self::kinds).
    pub(crate) fn position(&self, api_version: &str, kind: &str) -> Option<usize> {
        self.positions.get(kind)?.get(api_version).copied()
    }
}

fn by_kind(objects: &[Object]) -> Vec<Vec<Object>> {
    let (mut kinds, mut positions) = (Vec::new(), HashMap::new());
    for object in objects {
        let at = *positions.entry((object.id().api_version(), object.id().kind())).or_insert(kinds.len());
        kinds.resize_with(kinds.len().max(at + 1), Vec::new);
        kinds[at].push(object.clone());
    }
    kinds
}

/// Like `HashMap::entry`, but copies the key only when it is new.
fn entry<'a, V: Default>(map: &'a mut HashMap<String, V>, key: &str) -> &'a mut V {
    if !map.contains_key(key) {
        map.insert(key.to_owned(), V::default());
    }
    map.get_mut(key).expect("it was just added")
}

impl OfKind {
    fn namespaces(&self) -> &HashMap<String, InNamespace> {
        self.by_namespace.get_or_init(|| {
            let mut namespaces: HashMap<String, InNamespace> = HashMap::new();
            for (part, objects) in (0..).zip(&self.parts) {
                for (at, object) in (0..).zip(objects) {
                    entry(&mut namespaces, object.id().namespace()).places.push((part, at));
                }
            }
            namespaces
        })
    }

    fn index<'a>(&self, namespace: &'a InNamespace) -> &'a Index {
        let objects = namespace.places.iter().map(|&(part, at)| self.parts[part as usize][at as usize].clone());
        namespace.index.get_or_init(|| Index::new(objects.collect()))
    }
}

impl Related for InputIndex {
    fn lookup(&self, query: &Query<'_>) -> Option<Vec<Object>> {
        let of_kind = &self.kinds[self.position(query.api_version, query.kind)?];
        let namespaces = of_kind.namespaces();
        // With no cluster to ask, a kind is cluster-scoped if none of its objects has a namespace.
        let is_cluster_scoped = namespaces.len() == 1 && namespaces.contains_key("");
        match namespaces.get(if is_cluster_scoped { "" } else { query.namespace }) {
            Some(namespace) => Some(of_kind.index(namespace).find(query.which)),
            None => (!query.namespace.is_empty()).then(Vec::new),
        }
    }
}

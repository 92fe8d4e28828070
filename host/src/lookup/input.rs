//! Answers lookups from the objects that are being judged.

use super::{Index, Query, Related};
use crate::Object;
use std::collections::HashMap;
use std::sync::OnceLock;

/// The input by kind, then by `apiVersion`.
pub(crate) struct InputIndex(HashMap<String, HashMap<String, OfKind>>);

#[derive(Default)]
struct OfKind {
    objects: Vec<Object>,
    by_namespace: OnceLock<HashMap<String, Index>>,
}

impl InputIndex {
    pub(crate) fn new(objects: &[Object]) -> Self {
        let mut kinds: HashMap<String, HashMap<String, OfKind>> = HashMap::new();
        for object in objects {
            entry(entry(&mut kinds, object.id().kind()), object.id().api_version()).objects.push(object.clone());
        }
        Self(kinds)
    }
}

/// Like `HashMap::entry`, but copies the key only when it is new.
fn entry<'a, V: Default>(map: &'a mut HashMap<String, V>, key: &str) -> &'a mut V {
    if !map.contains_key(key) {
        map.insert(key.to_owned(), V::default());
    }
    map.get_mut(key).expect("it was just added")
}

impl Related for InputIndex {
    fn lookup(&self, query: &Query<'_>) -> Option<Vec<Object>> {
        let of_kind = self.0.get(query.kind)?.get(query.api_version)?;
        let by_namespace = of_kind.by_namespace.get_or_init(|| {
            let mut namespaces: HashMap<String, Vec<Object>> = HashMap::new();
            for object in &of_kind.objects {
                entry(&mut namespaces, object.id().namespace()).push(object.clone());
            }
            namespaces.into_iter().map(|(namespace, objects)| (namespace, Index::new(objects))).collect()
        });
        // With no cluster to ask, a kind is cluster-scoped if none of its objects has a namespace.
        let is_cluster_scoped = by_namespace.len() == 1 && by_namespace.contains_key("");
        match by_namespace.get(if is_cluster_scoped { "" } else { query.namespace }) {
            Some(index) => Some(index.find(query.which)),
            None => (!query.namespace.is_empty()).then(Vec::new),
        }
    }
}

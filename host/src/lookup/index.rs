//! The objects of one kind in one namespace, searchable without going through them all.

use super::{LabelSelector, Which};
use crate::Object;
use std::collections::HashMap;
use std::sync::OnceLock;

/// Positions in `objects`, ascending, for each key.
type Positions = HashMap<String, Vec<u32>>;

/// Each way of searching is prepared when it is first used.
pub(crate) struct Index {
    /// Sorted by name.
    objects: Vec<Object>,
    by_owner: OnceLock<Positions>,
    by_label: OnceLock<Positions>,
}

impl Index {
    pub(crate) fn new(mut objects: Vec<Object>) -> Self {
        objects.sort_by(|a, b| a.id().name().cmp(b.id().name()));
        Self { objects, by_owner: OnceLock::new(), by_label: OnceLock::new() }
    }

    pub(crate) fn find(&self, which: &Which) -> Vec<Object> {
        match which {
            Which::Named(name) => {
                let from = self.objects.partition_point(|object| object.id().name() < name.as_str());
                self.objects[from..].iter().take_while(|object| object.id().name() == name).cloned().collect()
            }
            Which::OwnedBy(uid) => {
                let by_owner = self.by_owner.get_or_init(|| self.positions(Object::owner_uids));
                by_owner.get(uid).into_iter().flatten().map(|at| self.objects[*at as usize].clone()).collect()
            }
            Which::Labelled(selector) => {
                let candidates = self.candidates(selector).into_iter().map(|at| &self.objects[at as usize]);
                candidates.filter(|object| selector.matches(object.metadata().get("labels"))).cloned().collect()
            }
        }
    }

    /// The objects with the rarest of the labels that the selector requires.
    fn candidates(&self, selector: &LabelSelector) -> Vec<u32> {
        let by_label = self.by_label.get_or_init(|| {
            self.positions(|object| {
                let labels = object.metadata().get("labels").members();
                labels.map(|label| format!("{}={}", label.key(), label.value().scalar())).collect()
            })
        });
        let lists = selector.required_labels().map(|(key, values)| {
            values.iter().filter_map(|value| by_label.get(&format!("{key}={value}"))).collect::<Vec<_>>()
        });
        let Some(rarest) = lists.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>()) else {
            return (0..self.objects.len() as u32).collect();
        };
        let mut positions: Vec<u32> = rarest.into_iter().flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    fn positions(&self, keys_of: impl Fn(&Object) -> Vec<String>) -> Positions {
        let mut positions = Positions::new();
        for (at, object) in (0..).zip(&self.objects) {
            for key in keys_of(object) {
                let list = positions.entry(key).or_default();
                list.extend((list.last() != Some(&at)).then_some(at));
            }
        }
        positions
    }
}

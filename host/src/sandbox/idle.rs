//! Instances that wait to be reused.

use super::instance::Instance;
use crate::sync::lock;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// They hold slots of the pool, so this is well below its size.
const MAX_IDLE: usize = 48;

const SHELVES: usize = 16;

/// Each thread has a shelf of its own, as far as they go, so that the cores share no lock and no instance.
#[derive(Default)]
pub(super) struct Idle {
    shelves: [Shelf; SHELVES],
    /// Each reusable instance holds a clone. That counts them with no write when one is taken or put back.
    census: Arc<()>,
}

/// The most recently used is last. It has cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
struct Shelf(Mutex<VecDeque<Reusable>>);

pub(super) struct Reusable {
    pub(super) instance: Instance,
    _counted: Arc<()>,
}

impl Idle {
    pub(super) fn adopt(&self, instance: Instance) -> Reusable {
        Reusable { instance, _counted: Arc::clone(&self.census) }
    }

    pub(super) fn take(&self, fits: impl Fn(&Instance) -> bool) -> Option<Reusable> {
        [self.own_shelf()].into_iter().chain(&self.shelves).find_map(|shelf| {
            let mut shelf = lock(&shelf.0);
            let at = shelf.iter().rposition(|waiting| fits(&waiting.instance))?;
            shelf.remove(at)
        })
    }

    pub(super) fn put(&self, used: Reusable) {
        if !used.instance.is_reusable() {
            return;
        }
        lock(&self.own_shelf().0).push_back(used);
        let length = |shelf: &&Shelf| lock(&shelf.0).len();
        if Arc::strong_count(&self.census) > MAX_IDLE
            && self.shelves.iter().map(|shelf| length(&shelf)).sum::<usize>() > MAX_IDLE
            && let Some(fullest) = self.shelves.iter().max_by_key(length)
        {
            lock(&fullest.0).pop_front();
        }
    }

    fn own_shelf(&self) -> &Shelf {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static SHELF: usize = THREADS.fetch_add(1, Ordering::Relaxed) % SHELVES);
        &self.shelves[SHELF.with(|at| *at)]
    }
}

//! What the controller tells of itself.

use crate::check::{Check, KINDS};
use crate::status::{self, CONDITIONS};
use kubehale::ObjectRef;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The values are the names of objects, and so need no escaping.
type ConditionLabels = [(&'static str, String); 4];

pub struct Metrics {
    registry: Registry,
    pub leader: Gauge,
    pub config_valid: Gauge,
    conditions: Family<ConditionLabels, Gauge>,
    writes: Family<[(&'static str, &'static str); 1], Counter>,
    is_standing_by: AtomicBool,
    /// For each of [`KINDS`].
    is_listed: [AtomicBool; 2],
}

impl Metrics {
    pub fn new() -> Self {
        let (leader, config_valid, conditions, writes, is_standing_by, is_listed) = Default::default();
        let registry = Registry::with_prefix("kubehale");
        let mut it = Self { registry, leader, config_valid, conditions, writes, is_standing_by, is_listed };
        it.registry.register("leader", "Whether this replica holds the Lease", it.leader.clone());
        it.registry.register("config_valid", "Whether the latest config is in use", it.config_valid.clone());
        it.registry.register("check_condition", "1 for True, 0 for False, -1 for Unknown", it.conditions.clone());
        it.registry.register("status_writes", "Tries to write a check's status", it.writes.clone());
        it
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }

    /// Whether it serves its checks, or could at once.
    pub fn is_ready(&self) -> bool {
        self.is_standing_by.load(Relaxed) || self.is_listed.iter().all(|is_listed| is_listed.load(Relaxed))
    }

    pub fn set_standing_by(&self, is_standing_by: bool) {
        self.is_standing_by.store(is_standing_by, Relaxed);
    }

    pub fn set_listed(&self, kind: &str, is_listed: bool) {
        self.is_listed[usize::from(kind != KINDS[0])].store(is_listed, Relaxed);
    }

    pub fn count_write(&self, result: &'static str) {
        self.writes.get_or_create(&[("result", result)]).inc();
    }

    pub fn show(&self, check: &Check) {
        for name in CONDITIONS {
            let value = status::condition(&check.status, name).map_or(-1, i64::from);
            self.conditions.get_or_create(&labels(&check.id, name)).set(value);
        }
    }

    pub fn forget(&self, id: &ObjectRef) {
        for name in CONDITIONS {
            self.conditions.remove(&labels(id, name));
        }
    }
}

fn labels(id: &ObjectRef, condition: &str) -> ConditionLabels {
    [("kind", id.kind()), ("namespace", id.namespace()), ("name", id.name()), ("type", condition)]
        .map(|(label, value)| (label, value.into()))
}

//! The workloads that an object owns. Many operators report success as soon as they have applied one.

use crate::pattern::entries;
use crate::prelude::*;

/// What a kind that uses [`owns`] must declare.
pub const WORKLOADS: &[Lookup] = &[
    Lookup {
        group: "apps",
        kind: "DaemonSet",
        reads: "spec.selector|status.currentNumberScheduled|status.desiredNumberScheduled|status.numberAvailable|\
                status.updatedNumberScheduled",
    },
    Lookup { group: "apps", kind: "Deployment", reads: REPLICATED },
    Lookup { group: "apps", kind: "StatefulSet", reads: REPLICATED },
    pods::LOOKUP,
];

const REPLICATED: &str = "spec.replicas|spec.selector|status.readyReplicas|status.replicas|status.updatedReplicas";

const REPLICAS: Replicas =
    replicas("spec.replicas", "status.readyReplicas").updated("status.updatedReplicas").total("status.replicas");

const DAEMONS: Replicas = replicas("status.desiredNumberScheduled", "status.numberAvailable")
    .updated("status.updatedNumberScheduled")
    .total("status.currentNumberScheduled");

/// Made by [`owns`].
pub struct Owns(&'static str);

/// `healthy` once every owned workload of these `apps/v1` kinds has rolled out. If none is seen, it says nothing.
pub const fn owns(kinds: &'static str) -> Owns {
    Owns(kinds)
}

impl Convention for Owns {
    #[inline(never)]
    fn check(&self, object: &Object) -> Option<Verdict> {
        let uid = Some(object.uid()).filter(|uid| !uid.is_empty())?;
        let mut rolled_out = None;
        for workload in entries(self.0).filter_map(|kind| lookup("apps/v1", kind, Select::OwnedBy(uid))).flatten() {
            let verdict = rollout(&workload);
            if verdict.status != Healthy {
                // Only the first is explained, which bounds the lookups.
                return Some(explained(verdict, &workload));
            }
            rolled_out = Some(verdict.serving(false));
        }
        rolled_out
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

fn rollout(workload: &Object) -> Verdict {
    match (workload.observed_generation().unwrap_or(0), workload.generation().unwrap_or(0)) {
        (observed, generation) if observed < generation => Verdict::stale(observed, generation),
        _ if workload.kind() == "DaemonSet" => DAEMONS.judge(workload),
        _ => REPLICAS.judge(workload),
    }
}

fn explained(mut verdict: Verdict, workload: &Object) -> Verdict {
    verdict.message = format!("{} {}: {}", workload.kind(), workload.name(), verdict.message);
    let labels = workload.at("spec.selector.matchLabels").entries();
    let selector = labels.map(|(key, value)| [key, "=", value.text()].concat()).collect::<Vec<_>>().join(",");
    if selector.is_empty() { verdict } else { pods::explain(verdict, Select::Labelled(&selector)) }
}

//! Telling a Deployment's current pods from those of older revisions. In doubt, no pod is current.

use crate::findings::{Findings, is_active};
use crate::owned;
use crate::workload::Counts;
use kubehale_sdk::{Json, Object, Select, lookup};
use std::collections::BTreeMap;

const REVISION: &str = "deployment.kubernetes.io/revision";

#[derive(Default)]
pub struct Revision {
    pub findings: Findings,
    /// Its ReplicaSet was seen, and has all the pods that the Deployment wants or is not the one that
    /// the `Progressing` condition names. The controller keeps that message until the reason changes.
    pub is_blameless: bool,
}

/// The active pods of one ReplicaSet.
#[derive(Default)]
struct Siblings {
    count: i64,
    runs_template: bool,
    findings: Findings,
}

impl Revision {
    /// `progress` is the message of the `Progressing` condition.
    pub fn current(deployment: &Object, counts: Counts, progress: &str) -> Self {
        // Under Recreate the annotation names the old revision until all its pods have gone.
        if counts.updated <= 0 {
            return Self::default();
        }
        match replica_set(deployment) {
            Some(set) => Self {
                findings: Findings::of(owned::pods(&set)),
                is_blameless: set.at("status.availableReplicas").count() >= counts.desired
                    || named_set(progress).is_some_and(|named| named != set.name()),
            },
            None => Self { findings: from_pods(deployment, counts, progress).unwrap_or_default(), is_blameless: false },
        }
    }
}

fn replica_set(deployment: &Object) -> Option<Object> {
    let revision = deployment.annotation(REVISION)?;
    owned::objects(deployment, "apps/v1", "ReplicaSet").find(|set| set.annotation(REVISION) == Some(revision))
}

/// With no ReplicaSet to see, the current pods are those that run the template's images and
/// that the status either names or accounts for.
fn from_pods(deployment: &Object, counts: Counts, progress: &str) -> Option<Findings> {
    let template = deployment.at("spec.template.spec");
    let mut sets: BTreeMap<String, Siblings> = BTreeMap::new();
    for pod in lookup("v1", "Pod", Select::Labelled(&owned::selector(deployment)))?.filter(is_active) {
        let Some(set) = set_of(&pod, deployment) else { continue };
        let siblings = sets.entry(set.to_owned()).or_default();
        siblings.count += 1;
        siblings.runs_template = siblings.runs_template || runs(&pod, template);
        siblings.findings.examine(&pod);
    }
    if let Some(named) = named_set(progress) {
        return sets.remove(named).filter(|set| set.runs_template).map(|set| set.findings);
    }
    let no_old_pods = counts.existing == counts.updated && sets.len() == 1;
    let all_seen = sets.values().map(|set| set.count).sum::<i64>() == counts.existing;
    let mut candidates = sets.into_values().filter(|set| set.runs_template);
    let only = candidates.next().filter(|_| candidates.next().is_none())?;
    (no_old_pods || (all_seen && only.count == counts.updated)).then_some(only.findings)
}

/// The pod's ReplicaSet, if it is one of this Deployment's: those are named `DEPLOYMENT-HASH`.
fn set_of<'a>(pod: &'a Object, deployment: &Object) -> Option<&'a str> {
    owned::owner_name(pod, "ReplicaSet")
        .filter(|set| set.rsplit_once('-').is_some_and(|(owner, _)| owner == deployment.name()))
}

/// The name in `ReplicaSet "web-7d9c" is progressing.` or `Created new replica set "web-7d9c"`.
fn named_set(progress: &str) -> Option<&str> {
    let (before, rest) = progress.split_once('"')?;
    (before.ends_with("ReplicaSet ") || before.ends_with("replica set ")).then(|| rest.split('"').next())?
}

/// Whether the pod has every image of the template; admission may have added others.
fn runs(pod: &Object, template: Json<'_>) -> bool {
    ["containers", "initContainers"].into_iter().all(|list| {
        let present = pod.json().get("spec").get(list).items();
        let has = |image: &str| present.clone().any(|container| container.get("image").text() == image);
        template.get(list).items().all(|container| has(container.get("image").text()))
    })
}

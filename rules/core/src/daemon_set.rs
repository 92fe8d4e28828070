//! DaemonSet.

use crate::findings::Findings;
use crate::workload::{Counts, is_observed, max_unavailable, updates_on_delete};
use crate::{not_reported, owned};
use kubehale_sdk::{Object, Verdict};

pub fn judge(set: &Object) -> Verdict {
    let counts = counts(set);
    if !is_observed(set, counts) {
        return not_reported();
    }
    let Some(waiting) = counts.unfinished() else {
        return match counts.desired {
            0 => Verdict::healthy().reason("NoMatchingNodes").message("no node is meant to run its pod"),
            _ => counts.finished(),
        };
    };
    let template = template_generation(set);
    let is_current = |pod: &Object| {
        let made_from = pod.label("pod-template-generation").and_then(|label| label.parse::<i64>().ok());
        match (made_from, template) {
            (Some(made_from), Some(template)) => made_from == template,
            // The template's generation never runs ahead of the object's.
            (Some(_), None) if made_from == set.generation() => true,
            _ => counts.updated > 0 && counts.updated >= counts.existing,
        }
    };
    let serving = counts.serves(max_unavailable(set, counts.desired));
    Findings::of(owned::pods(set).filter(is_current)).worsen(waiting).serving(serving)
}

fn counts(set: &Object) -> Counts {
    let status = set.json().get("status");
    let (desired, available) = (status.get("desiredNumberScheduled").count(), status.get("numberAvailable").count());
    Counts {
        desired,
        existing: status.get("currentNumberScheduled").count(),
        updated: status.get("updatedNumberScheduled").count(),
        to_update: if updates_on_delete(set) { 0 } else { desired },
        ready: status.get("numberReady").as_i64().unwrap_or(available),
        available,
    }
}

/// The API server counts changes of the template, and the controller labels each pod with that
/// count. It tells old pods from new without a lookup of ControllerRevisions.
fn template_generation(set: &Object) -> Option<i64> {
    let annotated = set.annotation("deprecated.daemonset.template.generation").and_then(|count| count.parse().ok());
    annotated.or_else(|| set.at("spec.templateGeneration").as_i64())
}

//! Prometheus Operator: `monitoring.coreos.com/v1` and `v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "monitoring.coreos.com";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Alertmanager|Prometheus|PrometheusAgent|ThanosRuler", &Logic(server))
        .reads("spec.mode|spec.replicas|spec.shards")
        .looks_up(WORKLOADS),
    // These have a status only behind a feature gate, and then only once a server selects them.
    kind(
        GROUP,
        "AlertmanagerConfig|PodMonitor|Probe|PrometheusRule|ScrapeConfig|ServiceMonitor",
        &(Quiet, Veto(rejected)),
    ),
];

fn server(server: &Object) -> Verdict {
    // The operator counts only the pods of StatefulSets.
    if server.at("spec.mode").text() == "DaemonSet" {
        return (ready("Reconciled").optional(), owns("DaemonSet")).judge(server);
    }
    (ready("Reconciled").progressing("NotFound"), Logic(available), Logic(counts), owns("StatefulSet")).judge(server)
}

/// `Available` counts ready pods of any revision. It is `Degraded` while only some are ready.
fn available(server: &Object) -> Verdict {
    let Some(available) = server.condition("Available") else { return not_reported("the condition Available") };
    // The message is that of the pods' conditions: these are scheduled, and still starting.
    let starting = available.message.is_empty() || one_of("*containers with * status*", available.message);
    let otherwise = if starting { Progressing } else { Degraded };
    let verdict = ready("Available").progressing("*StatefulSetNotFound*").otherwise(otherwise).judge(server);
    verdict.serving(one_of("True|Degraded", available.status))
}

fn counts(server: &Object) -> Verdict {
    let wanted = |path| server.at(path).as_i64().unwrap_or(1);
    let count = |key| server.at("status").get(key).count();
    let wanted = wanted("spec.replicas").saturating_mul(wanted("spec.shards").max(1));
    tally(wanted, count("availableReplicas"), count("updatedReplicas"), count("replicas"))
}

fn rejected(config: &Object) -> Option<Verdict> {
    let bindings = config.at("status.bindings").items();
    bindings.filter_map(|binding| ready("Accepted").check_in(config, binding.get("conditions"))).reduce(worse)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    fn up(kind: &str) -> Sample {
        object(&format!("monitoring.coreos.com/v1 {kind}"))
            .set("spec.replicas", 2)
            .set("status", json!({"replicas": 2, "availableReplicas": 2, "updatedReplicas": 2}))
            .when("Available=True; Reconciled=True")
    }

    #[test]
    fn server() {
        for kind in ["Alertmanager", "Prometheus", "ThanosRuler"] {
            let it = up(kind);
            it.is(Healthy);
            it.when("Available=True@1; Reconciled=True@1").is(Progressing);
            it.when("Available=True; Reconciled=False/ReconciliationFailed: no secret").is(Degraded).says("no secret");
            it.when("Available=Degraded/SomePodsNotReady; Reconciled=True").is(Progressing).serving(true);
            it.when("Available=False/StatefulSetNotFound: not found; Reconciled=True").is(Progressing);
            it.when("Available=False/NoPodReady: containers with unready status; Reconciled=True").is(Progressing);
            it.when("Available=False/NoPodReady: 0/3 nodes are available; Reconciled=True").is(Degraded);
            it.set("spec.paused", true).is(Suspended);
        }
    }

    #[test]
    fn old_pods_are_not_health() {
        let it = up("Prometheus");
        it.set("status.updatedReplicas", 0).is(Progressing).says("0 of 2 replicas updated").serving(true);
        it.set("spec.shards", 2).is(Progressing);
        it.beside(&workload("StatefulSet", 2, 2)).is(Healthy);
        it.beside(&workload("StatefulSet", 2, 2).set("status.observedGeneration", 1)).is(Progressing);
        it.beside(&workload("StatefulSet", 2, 0)).is(Progressing).says("StatefulSet web: 0 of 2");
        it.beside(&workload("StatefulSet", 1, 1)).beside(&crashing_pod()).is(Degraded).says("CrashLoopBackOff");
        it.beside(&workload("StatefulSet", 0, 0).set("metadata.ownerReferences.0.uid", "other")).is(Healthy);
    }

    #[test]
    fn agent_on_every_node() {
        let it = object("monitoring.coreos.com/v1alpha1 PrometheusAgent").set("spec.mode", "DaemonSet");
        it.is(Progressing);
        it.beside(&workload("DaemonSet", 2, 1)).is(Progressing);
        it.beside(&workload("DaemonSet", 2, 2)).is(Healthy);
    }

    #[test]
    fn configuration() {
        let it = object("monitoring.coreos.com/v1 ServiceMonitor");
        let bound = |text| it.set("status.bindings", json!([{"conditions": conditions(text)}]));
        it.is(Healthy);
        bound("Accepted=True").is(Healthy);
        bound("Accepted=True@1").is(Progressing);
        bound("Accepted=False/InvalidConfiguration: bad relabeling").is(Degraded).says("bad relabeling");
    }
}

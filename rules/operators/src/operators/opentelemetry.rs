//! OpenTelemetry Operator: `opentelemetry.io/v1beta1` and `v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "opentelemetry.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "OpenTelemetryCollector", &(UNMANAGED, Logic(collector), owns("Deployment|StatefulSet|DaemonSet")))
        .reads("spec.mode|spec.replicas")
        .looks_up(WORKLOADS),
    // Their status says nothing of their pods.
    kind(GROUP, "OpAMPBridge|TargetAllocator", &(UNMANAGED, owns("Deployment"))).looks_up(WORKLOADS),
    kind(GROUP, "Instrumentation", &Quiet),
];

const UNMANAGED: Phase = phase("spec.managementState").suspended("unmanaged").optional();

fn collector(collector: &Object) -> Verdict {
    let mode = collector.at("spec.mode").text();
    // A sidecar is only a template for other pods.
    if mode == "sidecar" {
        return match collector.at("status.version").is_empty() {
            true => not_reported("status.version"),
            false => Verdict::healthy().reason("Sidecar"),
        };
    }
    let counts = collector.at("status.scale.statusReplicas").text().split_once('/');
    let Some((Ok(ready), Ok(total))) = counts.map(|(ready, total)| (ready.parse::<i64>(), total.parse::<i64>())) else {
        return not_reported("status.scale.statusReplicas");
    };
    let asked = if mode == "daemonset" { 0 } else { collector.at("spec.replicas").as_i64().unwrap_or(1) };
    let wanted = asked.max(total);
    tally(wanted, ready, wanted, total)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn collector() {
        let (it, counts) = (object("opentelemetry.io/v1beta1 OpenTelemetryCollector"), "status.scale.statusReplicas");
        it.set("spec.replicas", 2).each_word(counts, &[("2/2", Healthy), ("|0/0|1/1|1/2|2/3|a/b", Progressing)]);
        it.set("spec.mode", "daemonset").each_word(counts, &[("0/0|5/5", Healthy), ("4/5", Progressing)]);
        it.set("spec.mode", "sidecar").each_word("status.version", &[("0.130.0", Healthy), ("", Progressing)]);
        it.set(counts, "2/2").beside(&workload("Deployment", 2, 0)).is(Progressing);
        it.set("spec.managementState", "unmanaged").is(Suspended);
    }
}

//! Fluent Operator: `fluentbit.fluent.io/v1alpha2` and `fluentd.fluent.io/v1alpha1`.

use crate::prelude::*;

const BIT: &str = "fluentbit.fluent.io";
const DAEMON: &str = "fluentd.fluent.io";

pub const KINDS: &[Kind] = &[
    // Their status is empty, so only their workloads tell.
    kind(BIT, "Collector|FluentBit", &WORKLOAD).looks_up(WORKLOADS),
    kind(
        BIT,
        "ClusterFilter|ClusterFluentBitConfig|ClusterInput|ClusterMultilineParser|ClusterOutput|ClusterParser|\
         Filter|FluentBitConfig|MultilineParser|Output|Parser",
        &Quiet,
    ),
    kind(DAEMON, "Fluentd", &(REJECTED, WORKLOAD)).looks_up(WORKLOADS),
    kind(DAEMON, "ClusterFluentdConfig|FluentdConfig", &(Quiet, REJECTED)),
    kind(DAEMON, "ClusterFilter|ClusterInput|ClusterOutput|Filter|Input|Output", &Quiet),
];

const WORKLOAD: Owns = owns("DaemonSet|StatefulSet");
const REJECTED: Phase = phase("status.state").message("status.messages").degraded("invalid|inactive").optional();

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn agent() {
        let it = object("fluentbit.fluent.io/v1alpha2 FluentBit");
        it.is(Progressing);
        it.beside(&workload("DaemonSet", 2, 1)).is(Progressing);
        it.beside(&workload("DaemonSet", 2, 2)).is(Healthy);
    }

    #[test]
    fn configuration() {
        object("fluentbit.fluent.io/v1alpha2 ClusterOutput").is(Healthy);
        let it = object("fluentd.fluent.io/v1alpha1 FluentdConfig");
        it.each_word("status.state", &[("valid", Healthy), ("invalid", Degraded)]);
    }
}

//! Cluster API: `cluster.x-k8s.io/v1beta1` and `v1beta2`.

use crate::prelude::*;

const GROUP: &str = "cluster.x-k8s.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Cluster", &(CLUSTER_API, PHASE.healthy("Provisioned").progressing("Pending|Provisioning"))),
    kind(GROUP, "Machine", &(CLUSTER_API, PHASE.healthy("Running").progressing("Pending|Provision*|Updating"))),
];

const PHASE: Phase = phase("status.phase").failed("Failed").terminating("Deleting|Deleted");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn v1beta1() {
        let it = object("cluster.x-k8s.io/v1beta1 Cluster").phase("Provisioned");
        let not_ready = |text, severity| it.when(text).set("status.conditions.0.severity", severity);
        it.when("Ready=True").is(Healthy);
        it.when("Ready=True").phase("Provisioning").is(Progressing);
        it.when("Ready=True").annotated("cluster.x-k8s.io/paused", "").is(Suspended);
        it.set("status.failureMessage", "no such region").is(Failed).says("no such region");
        not_ready("Ready=False/Cloning", "Info").is(Progressing);
        not_ready("Ready=False/ScalingUp", "Warning").is(Progressing);
        not_ready("Ready=False/VCenterUnreachable", "Error").is(Degraded);
    }

    #[test]
    fn v1beta2() {
        let it = object("cluster.x-k8s.io/v1beta2 Cluster").phase("Provisioned");
        it.when("Available=False/NotAvailable").is(Progressing);
        let up = it.set("status.initialization.controlPlaneInitialized", true);
        up.when("Available=True; RollingOut=False; Paused=False").is(Healthy);
        up.when("Available=True; RollingOut=True").is(Progressing).serving(true);
        up.when("Available=False/NotAvailable; ScalingUp=True").is(Progressing);
        up.when("Available=False/NotAvailable").is(Degraded);
        let machine = object("cluster.x-k8s.io/v1beta2 Machine");
        machine.phase("Provisioned").when("Available=False/NotReady").is(Progressing);
        machine.phase("Running").when("Available=False/WaitingForMinReadySeconds").is(Progressing);
        machine.phase("Running").when("Available=False/NotReady").is(Degraded);
    }
}

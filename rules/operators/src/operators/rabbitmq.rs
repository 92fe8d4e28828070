//! RabbitMQ's cluster and messaging topology operators: `rabbitmq.com/v1beta1` and `v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    // The generation is recorded only on success, so an error must outrank it.
    kind("rabbitmq.com", "RabbitmqCluster", &(Veto(paused), ready("ReconcileSuccess").optional(), Current(CLUSTER)))
        .checks(Checks::ALL.skip_generation())
        .looks_up(WORKLOADS),
    kind(
        "rabbitmq.com",
        "Binding|Exchange|Federation|OperatorPolicy|Permission|Policy|Queue|SchemaReplication|Shovel|SuperStream|\
         TopicPermission|User|Vhost",
        &ready("Ready"),
    ),
];

const CLUSTER: Shared = &(
    ready("AllReplicasReady").otherwise(Progressing).suspended("ScaledToZero"),
    ready("ClusterAvailable").otherwise(Progressing).serving(),
    ready("ReconcileSuccess"),
    owns("StatefulSet"),
);

fn paused(cluster: &Object) -> Option<Verdict> {
    const LABEL: &str = "rabbitmq.com/pauseReconciliation";
    (cluster.label(LABEL) == Some("true"))
        .then(|| Verdict::suspended().reason("Paused").message(["has the label ", LABEL].concat()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let it = object("rabbitmq.com/v1beta1 RabbitmqCluster");
        let up = it.when("AllReplicasReady=True; ClusterAvailable=True; NoWarnings=False; ReconcileSuccess=True");
        up.is(Healthy);
        up.set("status.observedGeneration", 1).is(Progressing);
        up.beside(&workload("StatefulSet", 2, 1)).is(Progressing);
        up.set("metadata.labels", json!({"rabbitmq.com/pauseReconciliation": "true"})).is(Suspended);
        it.when("AllReplicasReady=False/NotAllPodsReady; ClusterAvailable=True; ReconcileSuccess=True")
            .is(Progressing)
            .serving(true);
        it.when("ReconcileSuccess=False/TLSError: no secret")
            .set("status.observedGeneration", 1)
            .is(Degraded)
            .says("no secret");
    }

    #[test]
    fn topology() {
        let it = object("rabbitmq.com/v1beta1 Queue");
        it.when("Ready=True/SuccessfulCreateOrUpdate").is(Healthy);
        it.when("Ready=False/FailedCreateOrUpdate").is(Degraded);
    }
}

//! Pravega's ZooKeeper Operator: `zookeeper.pravega.io/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] =
    &[kind("zookeeper.pravega.io", "ZookeeperCluster", CLUSTER).reads("spec.replicas").looks_up(WORKLOADS)];

const CLUSTER: Shared = &(
    Logic(members),
    alarm("Error", Degraded),
    alarm("Upgrading", Progressing),
    ready("PodsReady").optional().otherwise(Progressing),
    agrees("spec.image.tag", "status.currentVersion"),
    owns("StatefulSet"),
);

fn members(cluster: &Object) -> Verdict {
    let total = cluster.at("status.replicas").count();
    let wanted = cluster.at("spec.replicas").as_i64().unwrap_or(total).max(1);
    tally(wanted, cluster.at("status.readyReplicas").count(), wanted, total)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let it = object("zookeeper.pravega.io/v1beta1 ZookeeperCluster");
        it.is(Progressing);
        let up = it.set("spec.replicas", 3).set("status", json!({"replicas": 3, "readyReplicas": 3}));
        up.when("PodsReady=True; Upgrading=False; Error=False").is(Healthy);
        up.set("spec.replicas", 5).is(Progressing).says("3 of 5");
        up.when("Upgrading=True").is(Progressing);
        up.when("Error=True/UpgradeFailed: deadline").is(Degraded).says("deadline");
    }
}

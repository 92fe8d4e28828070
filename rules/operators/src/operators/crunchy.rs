//! Crunchy Data's PGO: `postgres-operator.crunchydata.com/v1beta1` and `v1`.

use crate::prelude::*;

const GROUP: &str = "postgres-operator.crunchydata.com";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "PostgresCluster", CLUSTER).reads("spec.instances.replicas").needs_observed_generation(),
    kind(GROUP, "PGUpgrade", &Run(Logic(upgrade))),
    kind(GROUP, "PGAdmin", &owns("StatefulSet")).looks_up(WORKLOADS),
];

const CLUSTER: Shared = &(
    phase("spec.shutdown").suspended("true").optional(),
    Logic(instances),
    ready("ProxyAvailable|PGBackRestRepoHostReady").optional().otherwise(Progressing),
    alarm("PersistentVolumeResizing", Progressing),
);

fn instances(cluster: &Object) -> Verdict {
    let wanted = cluster.at("spec.instances").items().map(|set| set.get("replicas").as_i64().unwrap_or(1));
    let sum = |key| cluster.at("status.instances").items().map(|set| set.get(key).count()).fold(0, i64::saturating_add);
    tally(wanted.fold(0, i64::saturating_add).max(1), sum("readyReplicas"), sum("updatedReplicas"), sum("replicas"))
}

fn upgrade(upgrade: &Object) -> Verdict {
    if upgrade.condition("Succeeded").is_some() {
        return ready("Succeeded").otherwise(Failed).judge(upgrade);
    }
    // `Progressing` is false while something is in the way.
    let blocked = ready("Progressing").optional().progressing("PGClusterNotShutdown|PGClusterPrimaryNotIdentified");
    blocked.judge(upgrade)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let it = object("postgres-operator.crunchydata.com/v1beta1 PostgresCluster")
            .set("spec.instances", json!([{"replicas": 2}]));
        it.is(Progressing);
        let sets = json!([{"replicas": 2, "readyReplicas": 2, "updatedReplicas": 2}]);
        let up = it.set("status", json!({"observedGeneration": 2, "instances": sets}));
        up.is(Healthy);
        up.set("status.instances.0.updatedReplicas", 1).is(Progressing).serving(true);
        up.when("ProxyAvailable=False/MinimumReplicasUnavailable").is(Progressing);
        up.set("spec.shutdown", true).is(Suspended);
    }

    #[test]
    fn upgrade() {
        let it = object("postgres-operator.crunchydata.com/v1beta1 PGUpgrade");
        it.when("Progressing=True/PGUpgradeProgressing").is(Progressing);
        it.when("Progressing=False/PGClusterNotFound").is(Degraded);
        it.when("Progressing=False/PGUpgradeCompleted; Succeeded=True").is(Healthy).finished(true);
        it.when("Progressing=True; Succeeded=False/PGUpgradeFailed").is(Failed);
    }
}

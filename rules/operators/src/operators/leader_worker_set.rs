//! LeaderWorkerSet: `leaderworkerset.x-k8s.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("leaderworkerset.x-k8s.io", "LeaderWorkerSet", &SET).looks_up(WORKLOADS)];

const SET: Shared = &(
    alarm("UpdateInProgress|UpgradeInProgress", Progressing),
    replicas("spec.replicas", "status.readyReplicas").updated("status.updatedReplicas").total("status.replicas"),
    ready("Available").otherwise(Progressing),
    owns("StatefulSet"),
);

#[test]
fn groups() {
    use crate::testing::*;
    let status = json!({"replicas": 1, "readyReplicas": 1, "updatedReplicas": 1});
    let it = object("leaderworkerset.x-k8s.io/v1 LeaderWorkerSet").set("status", status).when("Available=True");
    it.is(Healthy);
    it.set("status.updatedReplicas", 0).is(Progressing);
    it.when("Available=False; UpdateInProgress=True").is(Progressing);
}

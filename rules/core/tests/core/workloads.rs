use crate::support::*;
use kubehale_rule_core::RULE;
use kubehale_sdk::testing::Case;
use serde_json::{Value, json};

fn replica_set(ready: i64) -> Value {
    let status = json!({"observedGeneration": 2, "replicas": 2, "readyReplicas": ready, "availableReplicas": ready});
    object("apps/v1", "ReplicaSet", json!({"replicas": 2}), status)
}

fn stateful_set(updated: i64, ready: i64) -> Value {
    let status = json!({"observedGeneration": 2, "replicas": 3, "updatedReplicas": updated, "readyReplicas": ready,
        "currentRevision": "a", "updateRevision": "b"});
    object("apps/v1", "StatefulSet", json!({"replicas": 3}), status)
}

fn daemon_set(desired: i64, updated: i64, ready: i64) -> Value {
    let status = json!({"observedGeneration": 2, "desiredNumberScheduled": desired, "currentNumberScheduled": desired,
        "updatedNumberScheduled": updated, "numberReady": ready, "numberAvailable": ready});
    object("apps/v1", "DaemonSet", json!({}), status)
}

#[test]
fn replica_sets() {
    check(&replica_set(2), &[], "Healthy Available: 2 of 2 pods ready");
    check(&replica_set(1).with("kind", "ReplicationController"), &[], "Progressing PodsNotReady: 1 of 2 pods ready");
    check(&replica_set(0).with("status", json!({"replicas": 0})), &[], NOT_REPORTED);
    let quota = replica_set(1).with("status.conditions", [condition("ReplicaFailure", "True", "FailedCreate")]);
    check(&quota, &[], "Degraded FailedCreate: 1 of 2 pods ready: why");
}

#[test]
fn pods_that_are_being_replaced_are_not_blamed() {
    let set = replica_set(1);
    let broken = waiting_pod("old", "InvalidImageName").owned_by(&set);
    let pods = [
        broken.clone().with("status.phase", "Failed"),
        broken.with("metadata.deletionTimestamp", DELETED_AT),
        waiting_pod("new", "ContainerCreating").owned_by(&set),
    ];
    check(&set, &pods, "Progressing PodsNotReady: 1 of 2 pods ready <- new");
}

#[test]
fn of_many_pods_the_worst_few_are_named_briefly() {
    let set = replica_set(0);
    let state = json!({"waiting": {"reason": "ErrImagePull", "message": "€".repeat(3000)}});
    let pods = (0..100).map(|n| pod(&format!("p{n:02}"), state.clone())).chain([waiting_pod("z", "InvalidImageName")]);
    let verdict = pods.map(|pod| pod.owned_by(&set)).fold(Case::new(&set), Case::related).judge(RULE);
    assert_eq!(verdict.reason, "InvalidImageName");
    assert_eq!(verdict.causes.iter().map(|cause| cause.name.as_str()).collect::<Vec<_>>(), ["z", "p00", "p01"]);
    assert!(verdict.causes.iter().all(|cause| cause.message.len() < 1100));
}

#[test]
fn stateful_sets() {
    let done = stateful_set(3, 3).with("status.currentRevision", "b");
    check(&done, &[], "Healthy Available: 3 of 3 pods ready");
    let old_server = done.clone().with("status.updatedReplicas", 0).with("status.currentReplicas", 3);
    check(&old_server, &[], "Healthy Available: 3 of 3 pods ready");
    let young = done.clone().with("spec.minReadySeconds", 30);
    check(&young, &[], "Progressing PodsNotAvailable: 0 of 3 pods ready for minReadySeconds");
    check(&done.with("status", json!({"replicas": 0})), &[], NOT_REPORTED);
    check(&stateful_set(3, 3), &[], "Progressing RollingOut +serving: waiting for revision b to take over");
    check(&stateful_set(1, 1), &[], "Progressing RollingOut: 1 of 3 pods updated");
}

#[test]
fn an_update_strategy_may_leave_old_pods() {
    let held = "Healthy Available: 3 of 3 pods ready; the update strategy leaves 2 on an older revision";
    let partitioned = |updated| stateful_set(updated, 3).with("spec.updateStrategy.rollingUpdate.partition", 2);
    check(&partitioned(1), &[], held);
    check(&partitioned(0), &[], "Progressing RollingOut +serving: 0 of 1 pod updated");
    check(&stateful_set(1, 3).with("spec.updateStrategy.type", "OnDelete"), &[], held);
    check(&daemon_set(3, 1, 3).with("apiVersion", "extensions/v1beta1"), &[], held);
    let unready = stateful_set(1, 1).with("spec.updateStrategy.type", "OnDelete");
    check(&unready, &[], "Progressing PodsNotReady: 1 of 3 pods ready");
}

#[test]
fn daemon_sets() {
    check(&daemon_set(3, 3, 3), &[], "Healthy Available: 3 of 3 pods ready");
    check(&daemon_set(0, 0, 0), &[], "Healthy NoMatchingNodes: no node is meant to run its pod");
    check(&daemon_set(0, 0, 0).with("status.observedGeneration", Value::Null), &[], NOT_REPORTED);
    let wide = daemon_set(10, 5, 7).with("spec.updateStrategy.rollingUpdate.maxUnavailable", "25%");
    check(&wide, &[], "Progressing RollingOut +serving: 5 of 10 pods updated");
}

#[test]
fn only_pods_of_the_current_revision_are_blamed() {
    let annotated = daemon_set(3, 1, 1).annotated("deprecated.daemonset.template.generation", "7");
    for (set, label, old, new) in [
        (stateful_set(1, 1), "controller-revision-hash", "a", "b"),
        (annotated, "pod-template-generation", "6", "7"),
        (daemon_set(3, 1, 1), "pod-template-generation", "1", "2"),
    ] {
        let pod = |name, reason| waiting_pod(name, reason).owned_by(&set);
        let path = format!("metadata.labels.{label}");
        let pods = [
            pod("old", "InvalidImageName").with(&path, old),
            pod("unlabelled", "InvalidImageName"),
            pod("new", "ErrImagePull").with(&path, new),
        ];
        let blamed = "Degraded ErrImagePull: 1 of 3 pods updated: container \"app\" is waiting (ErrImagePull) <- new";
        check(&set, &pods, blamed);
    }
}

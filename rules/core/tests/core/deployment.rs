use crate::support::*;
use serde_json::{Value, json};

const REVISION: &str = "deployment.kubernetes.io/revision";
const ROLLING: &str = "1 of 2 pods ready, 1 old pod still to be replaced";

fn deployment(desired: i64, [existing, updated, ready, available]: [i64; 4]) -> Value {
    let spec = json!({"replicas": desired, "selector": {"matchLabels": {"app": "web"}},
        "template": {"spec": {"containers": [{"image": "app:2"}]}}});
    let status = json!({"observedGeneration": 2, "replicas": existing, "updatedReplicas": updated,
        "readyReplicas": ready, "availableReplicas": available});
    object("apps/v1", "Deployment", spec, status).annotated(REVISION, "2")
}

fn rolling() -> Value {
    deployment(1, [2, 1, 1, 1])
}

fn with_progress(deployment: Value, status: &str, reason: &str, message: &str) -> Value {
    deployment.with("status.conditions", [condition("Progressing", status, reason).with("message", message)])
}

fn set(name: &str, revision: &str) -> Value {
    let set = object("apps/v1", "ReplicaSet", json!({}), json!({})).annotated(REVISION, revision);
    set.with("metadata.name", name).with("metadata.uid", name).with("metadata.labels.app", "web").owned_by(&rolling())
}

fn pod_of(set_name: &str, reason: &str) -> Value {
    waiting_pod(&format!("{set_name}-x"), reason).with("metadata.labels.app", "web").owned_by(&set(set_name, ""))
}

fn broken_by(pod: &str) -> String {
    format!("Degraded ErrImagePull: {ROLLING}: container \"app\" is waiting (ErrImagePull) <- {pod}")
}

#[test]
fn counters() {
    for (desired, counts, expected) in [
        (3, [3, 3, 3, 3], "Healthy Available: 3 of 3 pods ready"),
        (0, [0, 0, 0, 0], "Healthy ScaledToZero: scaled to 0 pods"),
        (3, [0, 0, 0, 0], "Progressing PodsNotReady: 0 of 3 pods ready"),
        (3, [3, 0, 3, 3], "Progressing RollingOut: 0 of 3 pods updated"),
        (3, [3, 3, 3, 2], "Progressing PodsNotAvailable: 2 of 3 pods ready for minReadySeconds"),
        (3, [4, 3, 4, 4], "Progressing RollingOut: 4 of 4 pods ready, 1 old pod still to be replaced"),
        (1, [3, 3, 3, 3], "Progressing ScalingDown: 2 extra pods still to be removed"),
    ] {
        check(&deployment(desired, counts), &[], expected);
    }
    check(&deployment(0, [0; 4]).with("status", json!({})), &[], NOT_REPORTED);
    summary(&deployment(i64::MIN, [i64::MAX, i64::MIN, i64::MAX, i64::MAX]), &[]);
}

#[test]
fn conditions() {
    let available = rolling().with("status.conditions", [condition("Available", "True", "")]);
    check(&available, &[], &format!("Progressing RollingOut +serving: {ROLLING}"));
    check(&available.with("spec.paused", true), &[], "Suspended Paused +serving: spec.paused is true");

    let with = |counts, found: Value| deployment(1, counts).with("status.conditions", [found]);
    check(&with([1; 4], condition("Available", "False", "Down")), &[], "Progressing Down: why");
    check(&with([1; 4], condition("Progressing", "False", "CreateError")), &[], "Degraded CreateError: why");
    let quota = with([0; 4], condition("ReplicaFailure", "True", "FailedCreate"));
    check(&quota, &[], "Degraded FailedCreate: 0 of 1 pod ready: why");
}

#[test]
fn a_missed_deadline_fails_only_the_rollout_that_missed_it() {
    let late = |deployment, message| with_progress(deployment, "False", "ProgressDeadlineExceeded", message);
    let missed = late(rolling(), "");
    let failed = format!("Failed ProgressDeadlineExceeded: the rollout missed its progress deadline: {ROLLING}");
    check(&missed, &[], &failed);
    check(&missed, &[set("web-b", "2"), pod_of("web-b", "ErrImagePull")], &format!("{failed} <- web-b-x"));

    let rolled_back_to = set("web-a", "2").with("status.availableReplicas", 1);
    check(&missed, &[rolled_back_to], &format!("Progressing RollingOut: {ROLLING}"));
    let of_web_b = late(rolling(), "ReplicaSet \"web-b\" has timed out progressing.");
    check(&of_web_b, &[set("web-a", "2")], &format!("Progressing RollingOut: {ROLLING}"));
    check(&of_web_b, &[set("web-b", "2")], &failed);
    assert!(summary(&missed.with("metadata.generation", 3), &[]).starts_with("Progressing GenerationNotObserved"));
    let recreating = late(deployment(1, [1, 0, 0, 0]), "Deployment \"web\" has timed out progressing.");
    assert!(summary(&recreating, &[set("web-a", "2"), pod_of("web-a", "InvalidImageName")]).starts_with("Degraded"));
}

#[test]
fn only_the_current_replica_set_is_blamed() {
    let related =
        [set("web-a", "1"), set("web-b", "2"), pod_of("web-a", "InvalidImageName"), pod_of("web-b", "ErrImagePull")];
    check(&rolling(), &related, &broken_by("web-b-x"));
    let without_uids = related.map(|object| object.with("metadata.uid", Value::Null));
    check(&rolling().with("metadata.uid", Value::Null), &without_uids, &broken_by("web-b-x"));
    assert!(summary(&rolling(), &[set("web-b", "2"), pod_of("web-b", "InvalidImageName")]).starts_with("Failed"));
}

#[test]
fn without_replica_sets_a_pod_is_blamed_only_if_surely_current() {
    let (old, new) = (pod_of("web-a", "InvalidImageName"), pod_of("web-b", "ErrImagePull"));
    let old_image = old.clone().with("spec.containers", json!([{"image": "app:1"}]));
    let naming = |set| with_progress(rolling(), "True", "", &format!("ReplicaSet \"{set}\" is progressing."));
    let blameless = format!("Progressing RollingOut: {ROLLING}");

    check(&naming("web-b"), &[old.clone(), new.clone()], &broken_by("web-b-x"));
    check(&rolling(), &[old_image.clone(), new.clone()], &broken_by("web-b-x"));
    check(&naming("web-a"), &[old_image], &blameless);
    check(&rolling(), &[old.clone(), new], &blameless);
    check(&rolling(), &[old], &blameless);

    let fresh = deployment(1, [1, 1, 0, 0]);
    assert!(summary(&fresh, &[pod_of("web-b", "ErrImagePull")]).starts_with("Degraded"));
    check(&fresh, &[pod_of("web-admin-b", "ErrImagePull")], "Progressing PodsNotReady: 0 of 1 pod ready");
}

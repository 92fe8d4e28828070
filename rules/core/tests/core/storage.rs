use crate::support::*;
use kubehale_rule_core::RULE;
use kubehale_sdk::{Status, testing::Case};
use serde_json::{Value, json};

fn claim(phase: &str) -> Value {
    object("v1", "PersistentVolumeClaim", json!({"storageClassName": "web"}), json!({"phase": phase}))
}

fn class(mode: &str) -> Value {
    object("storage.k8s.io/v1", "StorageClass", Value::Null, Value::Null).with("volumeBindingMode", mode)
}

#[test]
fn claims_with_a_volume() {
    let claim = |phase| claim(phase).with("spec.volumeName", "pv");
    check(&claim("Bound"), &[], "Healthy Bound: bound to volume \"pv\"");
    check(&claim("Lost"), &[], "Failed Lost: its volume \"pv\" is gone");
    check(&claim("Pending"), &[], "Progressing Pending: waiting to be bound to volume \"pv\"");
    check(&claim(""), &[], NOT_REPORTED);
    check(&claim("Odd"), &[], "Unknown UnknownPhase: status.phase is \"Odd\"");

    let changing = |kind| claim("Bound").with("status.conditions", [condition(kind, "True", "")]);
    check(&changing("Resizing"), &[], "Progressing Resizing +serving: why");
    check(&changing("FileSystemResizePending"), &[], "Progressing FileSystemResizePending +serving +tolerable: why");
    check(&changing("NodeResizeError"), &[], "Degraded NodeResizeError +serving: why");
    let refused = changing("NodeResizeError").with("status.allocatedResourceStatuses.storage", "NodeResizeInfeasible");
    check(&refused, &[], "Failed NodeResizeInfeasible +serving: the volume cannot be resized: why");
}

#[test]
fn a_pending_claim_passes_only_while_it_waits_for_a_consumer() {
    let (pending, late) = (claim("Pending"), [class("WaitForFirstConsumer")]);
    check(&pending, &late, "Suspended WaitForFirstConsumer +tolerable: will be bound when a pod uses it");
    check(&pending, &[class("Immediate")], "Progressing Pending: waiting for a volume of StorageClass \"web\"");
    let named = |class| pending.clone().with("spec.storageClassName", class);
    check(&named("typo"), &late, "Progressing Pending: StorageClass \"typo\" was not found");
    check(&named(""), &[], "Progressing Pending: it has no StorageClass, and no volume matches it yet");
    let placed = pending.clone().annotated("volume.kubernetes.io/selected-node", "n1");
    check(&placed, &late, "Progressing Pending: waiting for a volume on node n1");
    let asked = pending.annotated("volume.kubernetes.io/storage-provisioner", "csi");
    check(&asked, &[], "Progressing Pending: waiting for csi to provision a volume");
}

#[test]
fn without_its_class_a_new_claim_gets_time_to_be_annotated() {
    let case = Case::new(claim("Pending").with("metadata.creationTimestamp", "2026-01-01T00:00:00Z"));
    let early = case.clone().now("2026-01-01T00:00:02Z").judge(RULE);
    assert_eq!((early.status, early.tolerable, early.recheck_after), (Status::Progressing, false, Some(3)));
    let later = case.now("2026-01-01T00:00:05Z").judge(RULE);
    assert_eq!((later.status, later.tolerable, later.recheck_after), (Status::Suspended, true, None));
}

#[test]
fn volumes() {
    let spec = json!({"claimRef": {"namespace": "shop", "name": "data"}});
    let volume = |phase| object("v1", "PersistentVolume", spec.clone(), json!({"phase": phase}));
    check(&volume("Available"), &[], "Healthy Available: free to be claimed");
    check(&volume("Bound"), &[], "Healthy Bound: bound to claim shop/data");
    check(&volume("Pending"), &[], "Progressing Pending: not available yet");
    check(&volume("Failed"), &[], "Failed ReclaimFailed: could not be reclaimed");
    let retained = "Suspended Released: claim shop/data is gone; remove spec.claimRef to use the volume again";
    check(&volume("Released"), &[], retained);
    let deleted = volume("Released").with("spec.persistentVolumeReclaimPolicy", "Delete");
    check(&deleted, &[], "Progressing Released: waiting to be reclaimed");
}

#[test]
fn attachments() {
    let attachment = |status| object("storage.k8s.io/v1", "VolumeAttachment", json!({"nodeName": "n1"}), status);
    check(&attachment(json!({"attached": true})), &[], "Healthy Attached: attached to node n1");
    check(&attachment(json!({"attached": false})), &[], "Progressing Attaching: being attached to node n1");
    let stuck = attachment(json!({"attachError": {"message": "busy"}}));
    check(&stuck, &[], "Degraded AttachError: cannot attach to node n1: busy");
}

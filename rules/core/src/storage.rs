//! PersistentVolumeClaim, PersistentVolume and VolumeAttachment.

use crate::text::{detailed, or};
use crate::{holds, not_reported};
use kubehale_sdk::{Object, Select, Verdict, lookup, now};

/// How long the volume controller gets to annotate a new claim before its silence means anything.
const ANNOTATION_GRACE_SECONDS: i64 = 5;

pub fn claim(claim: &Object) -> Verdict {
    let volume = claim.at("spec.volumeName").text();
    match claim.at("status.phase").text() {
        "Bound" => match being_changed(claim) {
            Some(change) => change.serving(true),
            None => Verdict::healthy().reason("Bound").message(format!("bound to volume \"{volume}\"")),
        },
        "Lost" => Verdict::failed().reason("Lost").message(format!("its volume \"{volume}\" is gone")),
        "Pending" if volume.is_empty() => unbound(claim),
        "Pending" => pending(format!("waiting to be bound to volume \"{volume}\"")),
        phase => unexpected(phase),
    }
}

fn being_changed(claim: &Object) -> Option<Verdict> {
    let first = |kinds: &[&str]| kinds.iter().find_map(|kind| holds(claim, kind));
    let error = first(&["ControllerResizeError", "NodeResizeError", "ModifyVolumeError"]);
    let resize = claim.at("status.allocatedResourceStatuses.storage").text();
    if resize.ends_with("Infeasible") {
        let message = detailed("the volume cannot be resized", error.map_or("", |error| error.message));
        return Some(Verdict::failed().reason(resize).message(message));
    }
    if let Some(error) = error {
        return Some(Verdict::degraded().because(error));
    }
    // This waits for a pod to mount the volume, and there may be none.
    if let Some(pending) = first(&["FileSystemResizePending"]) {
        return Some(Verdict::progressing().because(pending).tolerable());
    }
    let change = first(&["Resizing", "ModifyingVolume"])?;
    Some(Verdict::progressing().because(change).message(or(change.message, "the volume is being changed")))
}

fn unbound(claim: &Object) -> Verdict {
    let annotation = |key| claim.annotation(key).filter(|value| !value.is_empty());
    // Either annotation appears only once provisioning has been asked for.
    let provisioner = annotation("volume.kubernetes.io/storage-provisioner")
        .or_else(|| annotation("volume.beta.kubernetes.io/storage-provisioner"));
    if let Some(provisioner) = provisioner {
        return pending(format!("waiting for {provisioner} to provision a volume"));
    }
    if let Some(node) = annotation("volume.kubernetes.io/selected-node") {
        return pending(format!("waiting for a volume on node {node}"));
    }
    let name =
        annotation("volume.beta.kubernetes.io/storage-class").unwrap_or(claim.at("spec.storageClassName").text());
    if name.is_empty() {
        return pending("it has no StorageClass, and no volume matches it yet".to_owned());
    }
    match lookup("storage.k8s.io/v1", "StorageClass", Select::Named(name)).map(|mut found| found.next()) {
        Some(Some(class)) if class.at("volumeBindingMode").text() == "WaitForFirstConsumer" => {
            awaits_consumer("will be bound when a pod uses it".to_owned())
        }
        Some(Some(_)) => pending(format!("waiting for a volume of StorageClass \"{name}\"")),
        Some(None) => pending(format!("StorageClass \"{name}\" was not found")),
        None => without_class(claim, name),
    }
}

fn without_class(claim: &Object, class: &str) -> Verdict {
    let age = claim.at("metadata.creationTimestamp").as_time().map(|created| now().saturating_sub(created));
    // A negative age is a clock that runs a little behind the cluster's.
    match age.filter(|age| (-ANNOTATION_GRACE_SECONDS..ANNOTATION_GRACE_SECONDS).contains(age)) {
        Some(age) => pending("just created; waiting to see whether a volume is provisioned".to_owned())
            .recheck_after((ANNOTATION_GRACE_SECONDS - age) as u32),
        None => awaits_consumer(format!(
            "no volume has been asked for, so it seems to wait for a pod; StorageClass \"{class}\" cannot be seen"
        )),
    }
}

fn pending(message: String) -> Verdict {
    Verdict::progressing().reason("Pending").message(message)
}

fn awaits_consumer(message: String) -> Verdict {
    Verdict::suspended().reason("WaitForFirstConsumer").message(message).tolerable()
}

fn unexpected(phase: &str) -> Verdict {
    match phase {
        "" => not_reported(),
        _ => Verdict::unknown().reason("UnknownPhase").message(format!("status.phase is \"{phase}\"")),
    }
}

pub fn volume(volume: &Object) -> Verdict {
    let claim =
        || format!("{}/{}", volume.at("spec.claimRef.namespace").text(), volume.at("spec.claimRef.name").text());
    match volume.at("status.phase").text() {
        "Available" => Verdict::healthy().reason("Available").message("free to be claimed"),
        "Bound" => Verdict::healthy().reason("Bound").message(format!("bound to claim {}", claim())),
        "Pending" => pending("not available yet".to_owned()),
        "Released" => match volume.at("spec.persistentVolumeReclaimPolicy").text() {
            "Delete" | "Recycle" => Verdict::progressing().reason("Released").message("waiting to be reclaimed"),
            _ => Verdict::suspended()
                .reason("Released")
                .message(format!("claim {} is gone; remove spec.claimRef to use the volume again", claim())),
        },
        "Failed" => Verdict::failed()
            .reason(or(volume.at("status.reason").text(), "ReclaimFailed"))
            .message(detailed("could not be reclaimed", volume.at("status.message").text())),
        phase => unexpected(phase),
    }
}

pub fn attachment(attachment: &Object) -> Verdict {
    let node = attachment.at("spec.nodeName").text();
    match attachment.at("status.attachError.message").text() {
        "" if attachment.at("status.attached").is_true() => {
            Verdict::healthy().reason("Attached").message(format!("attached to node {node}"))
        }
        "" => Verdict::progressing().reason("Attaching").message(format!("being attached to node {node}")),
        error => Verdict::degraded().reason("AttachError").message(format!("cannot attach to node {node}: {error}")),
    }
}

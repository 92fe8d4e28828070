//! The rule for Kubernetes' own kinds. `rule.yaml` must list every field that a kind reads.

mod api_server;
mod autoscaler;
mod certificate_request;
mod cluster;
mod cron_job;
mod daemon_set;
mod deployment;
mod disruption_budget;
mod findings;
mod job;
mod network;
mod owned;
mod pod;
mod replica_set;
mod stateful_set;
mod storage;
mod text;
mod trouble;
mod workload;

use kubehale_sdk::{Checks, Object, Verdict};

#[kubehale_sdk::rule(skip(deletion, paused, generation))]
fn judge(object: &Object) -> Verdict {
    let checked = |judge: fn(&Object) -> Verdict| Checks::ALL.apply(object).unwrap_or_else(|| judge(object));
    match object.kind() {
        // These make the three checks themselves, to add to what a check says or to come before it.
        "Deployment" => deployment::judge(object),
        "Pod" => pod::judge(object),
        "Job" => job::judge(object),
        "CronJob" => cron_job::judge(object),
        "Namespace" => cluster::namespace(object),

        "ReplicaSet" | "ReplicationController" => checked(replica_set::judge),
        "StatefulSet" => checked(stateful_set::judge),
        "DaemonSet" => checked(daemon_set::judge),
        "Service" => checked(network::service),
        "Ingress" => checked(network::ingress),
        "ServiceCIDR" => checked(network::service_cidr),
        "PersistentVolumeClaim" => checked(storage::claim),
        "PersistentVolume" => checked(storage::volume),
        "VolumeAttachment" => checked(storage::attachment),
        "HorizontalPodAutoscaler" => checked(autoscaler::judge),
        "PodDisruptionBudget" => checked(disruption_budget::judge),
        "Node" => checked(cluster::node),
        "ComponentStatus" => checked(cluster::component),
        "ResourceClaim" => checked(cluster::resource_claim),
        "CustomResourceDefinition" => checked(api_server::definition),
        "APIService" => checked(api_server::api_service),
        "FlowSchema" => checked(api_server::flow_schema),
        "ValidatingAdmissionPolicy" => checked(api_server::admission_policy),
        "StorageVersion" => checked(api_server::storage_version),
        "StorageVersionMigration" => checked(api_server::migration),
        "CertificateSigningRequest" | "PodCertificateRequest" => checked(certificate_request::judge),
        kind => Verdict::unknown()
            .reason("UnsupportedKind")
            .message(format!("the core rule does not know the kind \"{kind}\"; bind another in kubehale.yaml")),
    }
}

/// For an object whose controller has written nothing yet.
fn not_reported() -> Verdict {
    Verdict::progressing().reason("NotReported").message("waiting for the controller to report a status")
}

/// The condition of this type, if it is true for the current generation.
fn holds<'a>(object: &'a Object, kind: &str) -> Option<kubehale_sdk::Condition<'a>> {
    object.condition(kind).filter(|condition| condition.is_true())
}

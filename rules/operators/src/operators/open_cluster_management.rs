//! Open Cluster Management: `v1`, `v1beta1`, `v1beta2` and `v1alpha1` of its groups.

use crate::prelude::*;

const ADDON: &str = "addon.open-cluster-management.io";
const CLUSTER: &str = "cluster.open-cluster-management.io";
const OPERATOR: &str = "operator.open-cluster-management.io";
const POLICY: &str = "policy.open-cluster-management.io";
const WORK: &str = "work.open-cluster-management.io";

pub const KINDS: &[Kind] = &[
    kind(POLICY, "Policy", &Logic(policy)),
    kind(POLICY, "CertificatePolicy|ConfigurationPolicy|OperatorPolicy", &Logic(template)),
    kind(POLICY, "PlacementBinding", &Quiet),
    kind(CLUSTER, "ManagedCluster", &MANAGED_CLUSTER),
    kind(CLUSTER, "Placement", &(alarm("PlacementMisconfigured", Degraded), ready("PlacementSatisfied"))),
    kind(CLUSTER, "ManagedClusterSetBinding", &ready("Bound")),
    kind(CLUSTER, "ClusterClaim|ManagedClusterSet|PlacementDecision", &Quiet),
    kind(ADDON, "ManagedClusterAddOn", &OPENSHIFT),
    kind(ADDON, "AddOnDeploymentConfig|AddOnTemplate|ClusterManagementAddOn", &Quiet),
    kind(
        WORK,
        "ManifestWork",
        &(alarm("Degraded", Degraded), ready("Applied"), ready("Available").otherwise(Progressing)),
    ),
    kind(WORK, "ManifestWorkReplicaSet", &(ready("PlacementVerified"), ROLLED_OUT)),
    kind(OPERATOR, "ClusterManager", &(ready("Applied"), alarm("Progressing", Progressing), HUB)),
    kind(
        OPERATOR,
        "Klusterlet",
        &(ready("Applied"), ready("Available").otherwise(Progressing), alarm("HubConnectionDegraded", Degraded)),
    ),
];

const MANAGED_CLUSTER: Shared = &(
    alarm("HubDeniedManagedCluster", Suspended),
    ready("ManagedClusterConditionAvailable").degraded("ManagedClusterLeaseUpdateStopped"),
);
const ROLLED_OUT: Conditions = ready("ManifestworkApplied|PlacementRolledOut").otherwise(Progressing);
const HUB: Conditions = alarm("HubPlacementDegraded|HubRegistrationDegraded", Degraded).progressing("Unavailable*");

const COMPLIANCE: Phase = phase("status.compliant")
    .healthy("Compliant")
    .progressing("Pending")
    .degraded("NonCompliant")
    .terminating("Terminating");

fn policy(policy: &Object) -> Verdict {
    let clusters = policy.at("status.status");
    if clusters.is_empty() && policy.at("status.compliant").is_empty() && !policy.at("status.placement").is_empty() {
        return Verdict::healthy().reason("NoClusters").message("is placed on no cluster");
    }
    // On the hub a policy lists its clusters; on a cluster, its templates.
    let parts = clusters.items().chain(policy.at("status.details").items());
    let violators = parts.filter(|part| part.get("compliant").text() == "NonCompliant");
    let names = violators.map(|part| part.get("clustername").as_str().unwrap_or(part.at("templateMeta.name").text()));
    explained(COMPLIANCE.judge(policy), names)
}

fn template(policy: &Object) -> Verdict {
    match policy.at("status.lastEvaluatedGeneration").as_i64().zip(policy.generation()) {
        Some((observed, generation)) if observed < generation => Verdict::stale(observed, generation),
        _ => {
            let details = policy.at("status.compliancyDetails");
            let objects = details.items().filter(|detail| detail.get("Compliant").text() == "NonCompliant");
            let objects = objects.flat_map(|detail| detail.get("conditions").items());
            let namespaces = details.entries().map(|(_, detail)| detail);
            let certificates = namespaces.filter(|detail| detail.get("nonCompliantCertificates").count() > 0);
            let summary = policy.condition("Compliant").map(|condition| condition.json());
            let messages = objects.chain(certificates).chain(summary).map(|part| part.get("message").text());
            explained(COMPLIANCE.judge(policy), messages)
        }
    }
}

fn explained<'a>(verdict: Verdict, violations: impl Iterator<Item = &'a str>) -> Verdict {
    match violations.collect::<Vec<_>>().join(", ") {
        list if verdict.status == Degraded && !list.is_empty() => verdict.message(["not compliant: ", &list].concat()),
        _ => verdict,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn policy() {
        let it = object("policy.open-cluster-management.io/v1 Policy")
            .set("status.placement", json!([{"placement": "all"}]));
        it.is(Healthy).says("no cluster");
        let placed = it.set("status.status", json!([{"clustername": "east"}]));
        placed.is(Progressing);
        placed.set("status.compliant", "Compliant").is(Healthy);
        placed
            .set("status.compliant", "NonCompliant")
            .set("status.status.0.compliant", "NonCompliant")
            .is(Degraded)
            .says("east");
    }

    #[test]
    fn configuration_policy() {
        let it =
            object("policy.open-cluster-management.io/v1 ConfigurationPolicy").set("status.compliant", "Compliant");
        it.set("status.lastEvaluatedGeneration", 2).is(Healthy);
        it.set("status.lastEvaluatedGeneration", 1).is(Progressing);
        let details = json!([{"Compliant": "NonCompliant", "conditions": conditions("violation=True: no namespace")}]);
        it.set("status.compliant", "NonCompliant")
            .set("status.compliancyDetails", details)
            .is(Degraded)
            .says("no namespace");
    }

    #[test]
    fn managed_cluster() {
        let it = object("cluster.open-cluster-management.io/v1 ManagedCluster");
        it.when("ManagedClusterConditionAvailable=True").is(Healthy);
        it.when("ManagedClusterConditionAvailable=Unknown/ManagedClusterLeaseUpdateStopped").is(Degraded);
    }
}

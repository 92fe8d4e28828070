//! Cluster API: `cluster.x-k8s.io/v1beta1` and `v1beta2`, its AWS (`v1beta2`) and Azure (`v1beta1`)
//! providers, and every other provider by the contract that they share.

use crate::prelude::*;

const GROUP: &str = "cluster.x-k8s.io";
const ADDONS: &str = "addons.cluster.x-k8s.io";
const BOOTSTRAP: &str = "bootstrap.cluster.x-k8s.io";
const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io";
const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Cluster", &(CLUSTER_API, TOPOLOGY, PHASE.healthy("Provisioned").progressing("Pending|Provisioning"))),
    kind(GROUP, "Machine", &(CLUSTER_API, NODE, PHASE.healthy("Running").progressing("Pending|Provision*|Updating"))),
    kind(GROUP, "MachineDeployment|MachinePool", &(SCALED, MACHINES)).reads("spec.replicas"),
    kind(GROUP, "MachineSet", &(MACHINES, ready("MachinesCreated").optional()))
        .reads("spec.replicas")
        .needs_observed_generation(),
    kind(GROUP, "MachineHealthCheck", &(PAUSED, ready("RemediationAllowed"), Veto(unhealthy_machines))),
    kind(GROUP, "ClusterClass", &(Quiet, ready("VariablesReady|VariablesReconciled").optional()))
        .needs_observed_generation(),
    kind(GROUP, "MachineDrainRule", &Quiet),
    kind(ADDONS, "ClusterResourceSet", &(PAUSED, Logic(resource_set))),
    kind(ADDONS, "ClusterResourceSetBinding", &Quiet),
    kind("ipam.cluster.x-k8s.io", "IPAddress", &Quiet),
    kind(
        "ipam.cluster.x-k8s.io",
        "IPAddressClaim",
        &(ready("Ready").optional(), present("status.addressRef.name", Healthy)),
    ),
    kind("runtime.cluster.x-k8s.io", "ExtensionConfig", &(PAUSED, ready("Discovered"))),
    kind(BOOTSTRAP, "EKSConfig|KubeadmConfig|NodeadmConfig|*", &PROVIDED),
    kind(BOOTSTRAP, "EKSConfigTemplate|KubeadmConfigTemplate|NodeadmConfigTemplate|*Template", &Quiet),
    kind(CONTROL_PLANE, "KubeadmControlPlane", &(CLUSTER_API, Veto(counts), agrees("spec.version", "status.version")))
        .reads("spec.replicas"),
    kind(CONTROL_PLANE, "AWSManagedControlPlane|ROSAControlPlane", &(PROVIDED, CHANGING)),
    kind(CONTROL_PLANE, "*", &(PROVIDED, Veto(counts))).reads("spec.replicas"),
    kind(CONTROL_PLANE, "AWSManagedControlPlaneTemplate|KubeadmControlPlaneTemplate|*Template", &Quiet),
    kind(
        INFRASTRUCTURE,
        "AWSCluster|AWSFargateProfile|AWSMachine|AWSMachinePool|AWSManagedCluster|AWSManagedMachinePool|\
         AzureASOManagedCluster|AzureASOManagedControlPlane|AzureASOManagedMachinePool|AzureCluster|AzureMachine|\
         AzureMachinePool|AzureMachinePoolMachine|AzureManagedCluster|AzureManagedControlPlane|\
         AzureManagedMachinePool|DevCluster|DevMachine|DevMachinePool|ROSACluster|ROSAMachinePool|*",
        &PROVIDED,
    ),
    kind(INFRASTRUCTURE, "ROSANetwork", &ready("ROSANetworkReady").otherwise(Progressing).degraded("*Failed")),
    kind(INFRASTRUCTURE, "ROSARoleConfig", &ready("ROSARoleConfigReady")),
    kind(INFRASTRUCTURE, "*Identity|*Template", &Quiet),
];

const PAUSED: Shared = &(annotated("cluster.x-k8s.io/paused", "*", Suspended), alarm("Paused", Suspended));
const TOPOLOGY: Conditions = ready("TopologyReconciled").optional().otherwise(Progressing).degraded("*Failed");
/// v1beta1 leaves the node out of a Machine's `Ready`.
const NODE: Conditions =
    ready("NodeHealthy").optional().otherwise(Progressing).degraded("NodeConditionsFailed|NodeNotFound");
const SCALED: Phase = PHASE.healthy("Running").progressing("Pending|Provision*|Scaling*");
const MACHINES: Shared = &(Veto(summary), Logic(machines));
const PROVIDED: OrQuiet<Logic> = OrQuiet(Logic(provided));
const CHANGING: Conditions =
    alarm("EKSControlPlaneCreating|EKSControlPlaneUpdating|ROSAControlPlaneUpgrading", Progressing);

/// [`CLUSTER_API`], for the kinds that have no summary condition in some versions.
fn summary(object: &Object) -> Option<Verdict> {
    let summed_up = object.conditions().any(|condition| matches!(condition.kind, "Ready" | "Available"));
    CLUSTER_API.check(object).filter(|verdict| summed_up || verdict.reason != "NotReported")
}

/// The contract that every provider keeps: a flag, which v1beta2 moved, and perhaps conditions.
fn provided(object: &Object) -> Verdict {
    const FLAGS: [&str; 4] = [
        "status.ready",
        "status.initialization.provisioned",
        "status.initialization.dataSecretCreated",
        "status.initialization.controlPlaneInitialized",
    ];
    let flag = FLAGS.into_iter().find_map(|path| object.at(path).as_bool()).map(|ready| match ready {
        true => Verdict::healthy().reason("Provisioned"),
        false => Verdict::progressing().reason("Provisioning").message("the provider does not report it ready yet"),
    });
    summary(object).into_iter().chain(flag).reduce(worse).unwrap_or_else(|| not_reported("that it is ready"))
}

/// A managed control plane has no machines to count.
fn counts(object: &Object) -> Option<Verdict> {
    object.at("spec.replicas").exists().then(|| machines(object))
}

fn machines(object: &Object) -> Verdict {
    let count = |path| object.at(path).as_i64();
    let total = count("status.replicas");
    let wanted = count("spec.replicas").or(total).unwrap_or(1);
    let updated = match object.kind() {
        // An old MachineSet is never up to date, and need not be.
        "MachineSet" => wanted,
        "MachineDeployment" | "KubeadmControlPlane" => {
            count("status.upToDateReplicas").or(count("status.updatedReplicas")).unwrap_or(0)
        }
        _ => count("status.upToDateReplicas").or(count("status.updatedReplicas")).unwrap_or(wanted),
    };
    tally(wanted, object.at("status.readyReplicas").count(), updated, total.unwrap_or(0))
}

fn unhealthy_machines(check: &Object) -> Option<Verdict> {
    let (healthy, expected) = (check.at("status.currentHealthy").count(), check.at("status.expectedMachines").count());
    (healthy < expected).then(|| {
        Verdict::degraded().reason("MachinesUnhealthy").message(format!("{healthy} of {expected} machines healthy"))
    })
}

/// A set that selects no cluster gets an `observedGeneration` and no condition.
fn resource_set(set: &Object) -> Verdict {
    match set.condition("ResourcesApplied") {
        None if set.observed_generation().is_some() => Quiet.judge(set),
        _ => ready("ResourcesApplied").judge(set),
    }
}

const PHASE: Phase = phase("status.phase").failed("Failed").terminating("Deleting|Deleted");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn v1beta1() {
        let it = object("cluster.x-k8s.io/v1beta1 Cluster").phase("Provisioned");
        let not_ready = |text, severity| it.when(text).set("status.conditions.0.severity", severity);
        it.when("Ready=True").is(Healthy);
        it.when("Ready=True").phase("Provisioning").is(Progressing);
        it.when("Ready=True").annotated("cluster.x-k8s.io/paused", "").is(Suspended);
        it.set("status.failureMessage", "no such region").is(Failed).says("no such region");
        not_ready("Ready=False/Cloning", "Info").is(Progressing);
        not_ready("Ready=False/ScalingUp", "Warning").is(Progressing);
        not_ready("Ready=False/VCenterUnreachable", "Error").is(Degraded);
    }

    #[test]
    fn machines_must_be_new_and_ready() {
        let status = json!({"phase": "Running", "replicas": 3, "readyReplicas": 3, "updatedReplicas": 3});
        let it =
            object("cluster.x-k8s.io/v1beta1 MachineDeployment").set("spec.replicas", 3).set("status", status.clone());
        it.is(Healthy);
        it.set("status.updatedReplicas", 1).is(Progressing).says("1 of 3");
        it.when("Available=True; RollingOut=True").is(Progressing);
        it.phase("Failed").is(Failed);
        let plane = object("controlplane.cluster.x-k8s.io/v1beta1 KubeadmControlPlane");
        let plane =
            plane.set("spec", json!({"replicas": 3, "version": "v1.34.1"})).set("status", status).when("Ready=True");
        plane.set("status.version", "v1.34.1").is(Healthy);
        plane.set("status.version", "v1.33.5").is(Progressing);
        let check = object("cluster.x-k8s.io/v1beta1 MachineHealthCheck").when("RemediationAllowed=True");
        check.is(Healthy);
        check.set("status.expectedMachines", 2).is(Degraded).says("0 of 2");
    }

    #[test]
    fn a_machine_answers_for_its_node() {
        let it = object("cluster.x-k8s.io/v1beta1 Machine").phase("Running");
        it.when("Ready=True; NodeHealthy=True").is(Healthy);
        it.when("Ready=True; NodeHealthy=False/NodeProvisioning").is(Progressing);
        it.when("Ready=True; NodeHealthy=False/NodeConditionsFailed: DiskPressure").is(Degraded).says("DiskPressure");
        it.when("Ready=True; NodeHealthy=Unknown/NodeConditionsFailed").is(Degraded);
        it.when("Ready=True; NodeHealthy=False/NodeNotFound").is(Degraded);
    }

    #[test]
    fn providers() {
        let it = object("infrastructure.cluster.x-k8s.io/v1beta1 VSphereMachine");
        it.is(Progressing);
        it.set("status.ready", true).is(Healthy);
        it.set("status.initialization.provisioned", true).is(Healthy);
        it.set("status.ready", false).when("Ready=True").is(Progressing);
        it.set("status.failureMessage", "no such image").is(Failed);
        object("infrastructure.cluster.x-k8s.io/v1beta1 VSphereMachineTemplate").is(Healthy);
        let eks = object("controlplane.cluster.x-k8s.io/v1beta2 AWSManagedControlPlane").set("status.ready", true);
        eks.when("Ready=True; EKSControlPlaneUpdating=True").is(Progressing);
        object("addons.cluster.x-k8s.io/v1beta1 ClusterResourceSet").when("ResourcesApplied=False").is(Degraded);
    }

    #[test]
    fn v1beta2() {
        let it = object("cluster.x-k8s.io/v1beta2 Cluster").phase("Provisioned");
        it.when("Available=False/NotAvailable").is(Progressing);
        let up = it.set("status.initialization.controlPlaneInitialized", true);
        up.when("Available=True; RollingOut=False; Paused=False").is(Healthy);
        up.when("Available=True; RollingOut=True").is(Progressing).serving(true);
        up.when("Available=False/NotAvailable; ScalingUp=True").is(Progressing);
        up.when("Available=False/NotAvailable").is(Degraded);
        let machine = object("cluster.x-k8s.io/v1beta2 Machine");
        machine.phase("Provisioned").when("Available=False/NotReady").is(Progressing);
        machine.phase("Running").when("Available=False/WaitingForMinReadySeconds").is(Progressing);
        machine.phase("Running").when("Available=False/NotReady").is(Degraded);
    }
}

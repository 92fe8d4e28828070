//! OpenShift 4: `v1` of its API groups, and `machine.openshift.io/v1beta1`.

use crate::prelude::*;

const CONFIG: &str = "config.openshift.io";
const MACHINE: &str = "machine.openshift.io";
const OPERATOR: &str = "operator.openshift.io";

pub const KINDS: &[Kind] = &[
    kind("apps.openshift.io", "DeploymentConfig", &DEPLOYMENT_CONFIG),
    kind("route.openshift.io", "Route", &each("status.ingress", &[ready("Admitted")])),
    kind("build.openshift.io", "Build", &Run(BUILD)),
    kind("build.openshift.io", "BuildConfig", &Quiet),
    kind("image.openshift.io", "ImageStream", &(Quiet, each("status.tags", &[ready("ImportSuccess").optional()]))),
    kind(
        "template.openshift.io",
        "TemplateInstance",
        &(alarm("InstantiateFailure", Failed), ready("Ready").otherwise(Progressing)),
    ),
    kind(CONFIG, "ClusterOperator", &OPENSHIFT),
    kind(CONFIG, "ClusterVersion", &(alarm("Failing", Degraded), OPENSHIFT, ready("ReleaseAccepted").optional())),
    // These are settings. The ClusterOperators that read them report how they fare.
    kind(
        CONFIG,
        "APIServer|Authentication|Build|Console|DNS|Image|ImageDigestMirrorSet|ImageTagMirrorSet|Infrastructure|\
         Ingress|OAuth|OperatorHub|Project|Proxy|Scheduler",
        &Quiet,
    ),
    kind(OPERATOR, "IngressController", &(OPENSHIFT, ready("Admitted").optional(), ROUTERS)),
    kind(OPERATOR, "DNS|Network", &OPENSHIFT),
    kind(
        OPERATOR,
        "Authentication|CSISnapshotController|Console|Etcd|KubeAPIServer|KubeControllerManager|KubeScheduler|\
         OpenShiftAPIServer|Storage",
        &Veto(controllers),
    ),
    kind(OPERATOR, "ImageContentSourcePolicy", &Quiet),
    kind("imageregistry.operator.openshift.io|samples.operator.openshift.io", "Config", &Veto(controllers)),
    kind(MACHINE, "Machine", &MACHINE_PHASE),
    kind(MACHINE, "MachineSet", &(present("status.errorMessage", Degraded), MACHINES)).needs_observed_generation(),
    kind(MACHINE, "ControlPlaneMachineSet", &OPENSHIFT),
    kind(MACHINE, "MachineHealthCheck", &ready("RemediationAllowed")),
    kind("machineconfiguration.openshift.io", "MachineConfigPool", &POOL),
    kind("machineconfiguration.openshift.io", "MachineConfig", &Quiet),
    kind("security.openshift.io", "SecurityContextConstraints", &Quiet),
    kind("console.openshift.io", "ConsoleCLIDownload|ConsoleLink|ConsoleNotification|ConsolePlugin", &Quiet),
];

const DEPLOYMENT_CONFIG: Shared = &(
    alarm("ReplicaFailure", Degraded),
    // `Progressing` stays true after a rollout; only its reason tells that the rollout is over.
    alarm("Progressing", Progressing).healthy("NewReplicationControllerAvailable"),
    ready("Progressing").failed("ProgressDeadlineExceeded|RolloutCancelled"),
    replicas("spec.replicas", "status.availableReplicas").updated("status.updatedReplicas").total("status.replicas"),
);

const BUILD: Phase =
    phase("status.phase").healthy("Complete").progressing("New|Pending|Running").failed("Cancelled|Error|Failed");
const ROUTERS: Replicas = replicas("spec.replicas", "status.availableReplicas").by_default(0);
const MACHINES: Replicas = replicas("spec.replicas", "status.availableReplicas").total("status.replicas");

const MACHINE_PHASE: Phase = phase("status.phase")
    .message("status.errorMessage")
    .healthy("Running")
    .progressing("Provisioning|Provisioned")
    .failed("Failed")
    .terminating("Deleting");

const POOL: Shared = &(
    alarm("NodeDegraded|RenderDegraded|Degraded", Degraded),
    alarm("Updating", Progressing),
    ready("Updated").otherwise(Progressing),
    agrees("spec.configuration.name", "status.configuration.name"),
);

/// Each controller of an operator has its own conditions, such as `NodeInstallerProgressing`.
fn controllers(operator: &Object) -> Option<Verdict> {
    let available = operator.conditions().any(|condition| condition.kind.ends_with("Available"));
    let verdicts = operator.conditions().filter_map(|condition| {
        let status = match condition.kind {
            kind if kind.ends_with("Available") && condition.is_true() => Healthy,
            kind if kind.ends_with("Available") => Progressing,
            kind if kind.ends_with("Progressing") && condition.is_true() => Progressing,
            kind if kind.ends_with("Degraded") && condition.is_true() => Degraded,
            _ => return None,
        };
        Some(Verdict::new(status).because(condition))
    });
    verdicts.chain((!available).then(|| not_reported("that it is available"))).reduce(worse)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster_operator() {
        let it = object("config.openshift.io/v1 ClusterOperator");
        it.when("Available=True; Progressing=False; Degraded=False; Upgradeable=False").is(Healthy);
        it.when("Available=True; Progressing=True").is(Progressing).serving(true);
        it.when("Available=False; Progressing=True").is(Progressing).serving(false);
        it.when("Available=False; Progressing=False").is(Degraded);
        it.when("Available=True; Progressing=True; Degraded=True: no quorum").is(Degraded).says("no quorum");
    }

    #[test]
    fn deployment_config() {
        let status = json!({"replicas": 2, "updatedReplicas": 2, "availableReplicas": 2});
        let it = object("apps.openshift.io/v1 DeploymentConfig").set("spec.replicas", 2).set("status", status);
        let rolled_out = it.when("Progressing=True/NewReplicationControllerAvailable");
        rolled_out.is(Healthy);
        rolled_out.set("status.availableReplicas", 1).is(Progressing);
        it.when("Progressing=True/ReplicationControllerUpdated").is(Progressing);
        it.when("Progressing=False/ProgressDeadlineExceeded").is(Failed);
    }

    #[test]
    fn route() {
        let it = object("route.openshift.io/v1 Route");
        let when = |text| it.set("status.ingress", json!([{"conditions": conditions(text)}]));
        it.is(Progressing);
        when("Admitted=True").is(Healthy);
        when("Admitted=False/HostAlreadyClaimed").is(Degraded);
    }

    #[test]
    fn operator() {
        let it = object("operator.openshift.io/v1 KubeAPIServer");
        it.when("StaticPodsAvailable=True; NodeInstallerDegraded=False").is(Healthy);
        it.when("StaticPodsAvailable=True; NodeInstallerProgressing=True").is(Progressing);
        it.when("StaticPodsAvailable=True; NodeInstallerDegraded=True").is(Degraded);
    }

    #[test]
    fn machine_config_pool() {
        let it = object("machineconfiguration.openshift.io/v1 MachineConfigPool");
        let it = it.set("status.configuration.name", "rendered-1").when("Updated=True");
        it.set("spec.configuration.name", "rendered-1").is(Healthy);
        it.set("spec.configuration.name", "rendered-2").is(Progressing);
    }
}

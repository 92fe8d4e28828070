//! KubeRay: `ray.io/v1`.

use crate::prelude::*;

const GROUP: &str = "ray.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "RayCluster", &CLUSTER),
    kind(GROUP, "RayService", &Logic(service)),
    kind(GROUP, "RayJob", &Run(Logic(job))),
    kind(GROUP, "RayCronJob", &unless_parked("spec.suspend", "true", Quiet)).checks(Checks::ALL.skip_paused()),
];

/// `state` stays `ready` once it has been, so the head and the workers are asked too.
const CLUSTER: Shared = &(
    alarm("ReplicaFailure", Degraded),
    phase("status.state")
        .message("status.reason")
        .healthy("ready")
        .progressing("suspended")
        .degraded("failed|unhealthy"),
    ready("HeadPodReady").optional().otherwise(Progressing).degraded("*BackOff|Err*"),
    replicas("status.desiredWorkerReplicas", "status.readyWorkerReplicas").by_default(0),
);

fn service(service: &Object) -> Verdict {
    let serves = match service.condition("Ready") {
        Some(_) => ready("Ready")
            .serving()
            .otherwise(Progressing)
            .failed("InitializingTimeout|ValidationFailed")
            .judge(service),
        // Before release 1.3.
        None => phase("status.serviceStatus").healthy("Running").progressing("*").degraded("Failed*").judge(service),
    };
    let statuses =
        ["status.pendingServiceStatus.applicationStatuses", "status.activeServiceStatus.applicationStatuses"];
    let applications = statuses.into_iter().flat_map(|path| service.at(path).entries()).filter_map(|(name, app)| {
        let state = Some(app.get("status").text()).filter(|state| *state != "RUNNING")?;
        let status = if one_of("DEPLOY_FAILED|UNHEALTHY", state) { Degraded } else { Progressing };
        Some(Verdict::new(status).reason(state).message(format!("application {name}: {}", app.get("message").text())))
    });
    applications.chain(alarm("UpgradeInProgress|RollbackInProgress", Progressing).check(service)).fold(serves, worse)
}

/// `Complete` is also the end of a job that was stopped, and in older releases of one that failed.
fn job(job: &Object) -> Verdict {
    match job.at("status.jobDeploymentStatus").text() {
        "Complete" => phase("status.jobStatus").healthy("SUCCEEDED").failed("FAILED|STOPPED"),
        _ => phase("status.jobDeploymentStatus")
            .progressing("Initializing|Running|Retrying|Suspending|Suspended")
            .suspended("Waiting")
            .failed("Failed|ValidationFailed"),
    }
    .judge(job)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let status = json!({"state": "ready", "desiredWorkerReplicas": 2, "readyWorkerReplicas": 2});
        let it = object("ray.io/v1 RayCluster").set("status", status);
        it.is(Healthy);
        it.set("status.readyWorkerReplicas", 1).is(Progressing);
        it.when("HeadPodReady=False/CrashLoopBackOff").is(Degraded);
        it.when("ReplicaFailure=True/FailedCreateWorkerPod: quota").is(Degraded).says("quota");
    }

    #[test]
    fn service() {
        let it = object("ray.io/v1 RayService").when("Ready=True");
        it.is(Healthy);
        it.when("Ready=True; UpgradeInProgress=True").is(Progressing).serving(true);
        it.when("Ready=False/InitializingTimeout").is(Failed);
        let broken = json!({"status": "DEPLOY_FAILED", "message": "no module"});
        it.set("status.pendingServiceStatus.applicationStatuses.shop", broken).is(Degraded).says("shop: no module");
        object("ray.io/v1 RayService").set("status.serviceStatus", "Running").is(Healthy);
    }

    #[test]
    fn job() {
        let job = |deployment: &str, job: &str| {
            object("ray.io/v1 RayJob").set("status", json!({"jobDeploymentStatus": deployment, "jobStatus": job}))
        };
        job("Complete", "SUCCEEDED").is(Healthy).finished(true);
        job("Complete", "STOPPED").is(Failed);
        job("Retrying", "FAILED").is(Progressing);
        job("Failed", "RUNNING").is(Failed);
    }
}

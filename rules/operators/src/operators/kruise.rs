//! OpenKruise: `apps.kruise.io/v1alpha1` and `v1beta1`, `policy.kruise.io/v1alpha1`. Kruise Game:
//! `game.kruise.io/v1alpha1`.

use crate::prelude::*;

const APPS: &str = "apps.kruise.io";

pub const KINDS: &[Kind] = &[
    workload(APPS, "CloneSet|StatefulSet|UnitedDeployment", &Logic(replicated)),
    workload(APPS, "DaemonSet", &Logic(daemon_set)),
    workload(APPS, "SidecarSet", &Logic(sidecar_set)),
    workload("game.kruise.io", "GameServerSet", &Logic(replicated)),
    kind("game.kruise.io", "GameServer", &(GAME_SERVER, Veto(abnormal))),
    kind(APPS, "AdvancedCronJob", &Logic(cron_job)).checks(Checks::ALL.skip_paused()),
    kind(APPS, "BroadcastJob|EphemeralJob", &Run((alarm("Failed", Failed), JOB))),
    kind(APPS, "ImageListPullJob|ImagePullJob", &Run(Logic(image_pull))),
    kind(APPS, "ContainerRecreateRequest", &Run(Logic(recreation))),
    kind(APPS, "ResourceDistribution", &Logic(distribution)).needs_observed_generation(),
    kind(APPS, "PersistentPodState|PodProbeMarker|WorkloadSpread", &Quiet),
    kind("policy.kruise.io", "PodUnavailableBudget", &BUDGET).needs_observed_generation(),
];

const fn workload(group: &'static str, names: &'static str, logic: &'static Logic) -> Kind {
    kind(group, names, logic).reads("spec.replicas|spec.updateStrategy").looks_up(&[pods::LOOKUP])
}

const JOB: Phase = phase("status.phase")
    .healthy("completed|Succeeded")
    .progressing("running|Running|Waiting")
    .suspended("paused|Paused")
    .failed("failed|Failed|Error");

const GAME_SERVER: Phase = phase("status.currentState")
    .healthy("Ready")
    .progressing("Creating|Updating|PreUpdate|NotReady")
    .degraded("Crash")
    .terminating("Deleting|PreDelete");

const BUDGET: Replicas = replicas("status.desiredAvailable", "status.currentAvailable").by_default(0);

/// Kruise does not give up at its deadline, but like a Deployment's it is there to end a wait.
const ERRORS: Shared = &(
    alarm("FailedScale|FailedUpdate|FailedCreatePod|FailedUpdatePod|SubsetFailure", Degraded),
    ready("Progressing").optional().otherwise(Progressing).failed("ProgressDeadlineExceeded"),
);

fn replicated(set: &Object) -> Verdict {
    let (wanted, status) = (set.at("spec.replicas").as_i64().unwrap_or(1), set.at("status"));
    let count = |key| status.get(key).as_i64();
    let ready = count("updatedReadyReplicas").or(count("readyReplicas").min(count("updatedReplicas"))).unwrap_or(0);
    let updated = ready.max(status.get("updatedReplicas").count());
    let available = count("availableReplicas").map_or(ready, |available| available.min(ready));
    rollout(set, wanted, available, updated, status.get("replicas").count())
}

fn daemon_set(set: &Object) -> Verdict {
    let count = |key| set.at("status").get(key).count();
    let wanted = count("desiredNumberScheduled");
    rollout(set, wanted, count("numberAvailable"), count("updatedNumberScheduled"), wanted)
}

fn sidecar_set(set: &Object) -> Verdict {
    let count = |key| set.at("status").get(key).count();
    let wanted = count("matchedPods");
    // With `NotUpdate` it only injects into new pods.
    let injects_only = set.at("spec.updateStrategy.type").text() == "NotUpdate";
    rollout(set, wanted, count("readyPods"), if injects_only { wanted } else { count("updatedPods") }, wanted)
}

fn rollout(set: &Object, wanted: i64, ready: i64, updated: i64, total: i64) -> Verdict {
    let strategy = set.at("spec.updateStrategy");
    // Kinds and versions differ in where they keep these.
    let option =
        |key| Some(strategy.get("rollingUpdate").get(key)).filter(|it| it.exists()).unwrap_or(strategy.get(key));
    if option("paused").is_true() {
        return Verdict::suspended().reason("Paused").message("its update strategy is paused");
    }
    // With no status there is nothing to update, and nothing is ready: zero of zero.
    if set.observed_generation().is_none() {
        return not_reported("an observedGeneration");
    }
    let held = held_back(option("partition"), wanted);
    let verdict = if updated < wanted && total >= wanted && updated >= wanted.saturating_sub(held) {
        let message = format!("{updated} of {wanted} replicas updated; the partition holds back the rest");
        Verdict::suspended().reason("Partitioned").message(message)
    } else {
        tally(wanted, ready, updated, total)
    };
    let verdict = ERRORS.check(set).into_iter().fold(verdict, worse);
    if set.uid().is_empty() { verdict } else { pods::explain(verdict, Select::OwnedBy(set.uid())) }
}

/// A percentage rounds up, but short of 100 it lets one pod through.
fn held_back(partition: Json<'_>, wanted: i64) -> i64 {
    match partition.text().strip_suffix('%').and_then(|percent| percent.parse::<i64>().ok()) {
        Some(percent) => {
            let held = wanted.saturating_mul(percent).saturating_add(99) / 100;
            if percent < 100 && wanted > 1 { held.min(wanted - 1) } else { held }
        }
        None => partition.count(),
    }
}

fn abnormal(server: &Object) -> Option<Verdict> {
    let pod = server.conditions_in(server.at("status.podStatus.conditions"));
    let fault = server.conditions().chain(pod).find(Condition::is_false)?;
    (server.at("status.currentState").text() == "Ready").then(|| Verdict::degraded().because(fault))
}

/// The controller records the template's type when it first looks, and never a run's outcome.
fn cron_job(job: &Object) -> Verdict {
    if job.at("spec.paused").is_true() {
        Verdict::suspended().reason("Paused").message("spec.paused is true").tolerable()
    } else if job.at("status.type").is_empty() {
        not_reported("status.type")
    } else if let Some(run) = job.at("status.active").items().next() {
        Verdict::progressing().reason("Running").message([run.get("name").text(), " is running"].concat()).tolerable()
    } else {
        Verdict::healthy().reason("Scheduled").message("waits for its next run")
    }
}

fn image_pull(job: &Object) -> Verdict {
    let status = job.at("status");
    let (succeeded, desired) = (status.get("succeeded").count(), status.get("desired").count());
    let all_pulled = succeeded >= desired && status.get("failed").count() == 0;
    // With the completion policy `Never`, there is no completion time.
    let verdict = match (all_pulled, status.get("completionTime").is_empty()) {
        (true, open) if !open || desired > 0 => Verdict::healthy().reason("Pulled"),
        (false, false) => Verdict::failed().reason("PullFailed"),
        _ => Verdict::progressing().reason("Pulling"),
    };
    verdict.message(format!("{succeeded} of {desired} pulls succeeded"))
}

/// `Completed` is also how a request ends that failed or ran out of time.
fn recreation(request: &Object) -> Verdict {
    let verdict = phase("status.phase").healthy("Completed").progressing("Pending|Recreating").judge(request);
    let mut containers = request.at("status.containerRecreateStates").items();
    let unfinished = containers.find(|container| container.get("phase").text() != "Succeeded");
    let message = unfinished.map(|it| it.get("message").text()).or(request.at("status.message").as_str());
    match message {
        Some(message) if verdict.status == Healthy => Verdict::failed().reason("NotRecreated").message(message),
        _ => verdict,
    }
}

fn distribution(distribution: &Object) -> Verdict {
    let count = |key| distribution.at("status").get(key).count();
    let verdict = match (count("failed"), count("succeeded") < count("desired")) {
        (1.., _) => Verdict::degraded().reason("NotDistributed"),
        (_, true) => Verdict::progressing().reason("Distributing"),
        _ => Verdict::healthy().reason("Distributed"),
    };
    verdict.message(format!("in {} of {} namespaces", count("succeeded"), count("desired")))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    fn kruise(kind: &str, status: Value) -> Sample {
        object(&format!("apps.kruise.io/v1alpha1 {kind}")).set("status", status).set("status.observedGeneration", 2)
    }

    #[test]
    fn clone_set() {
        let updated = |count: i64| {
            let status = json!({"replicas": 4, "updatedReplicas": count, "updatedReadyReplicas": count});
            kruise("CloneSet", status).set("spec.replicas", 4)
        };
        updated(4).is(Healthy);
        updated(4).set("status.availableReplicas", 3).is(Progressing);
        updated(4).set("status.replicas", 5).is(Progressing);
        updated(4).set("spec.updateStrategy.partition", 2).is(Healthy);
        updated(2).set("spec.updateStrategy.partition", "50%").is(Suspended);
        updated(1).set("spec.updateStrategy.rollingUpdate.partition", 2).is(Progressing);
        updated(0).set("spec.updateStrategy.partition", "99%").is(Progressing);
        updated(2).set("spec.updateStrategy.paused", true).is(Suspended);
        updated(2).when("FailedScale=True: quota").is(Degraded).says("quota");
        updated(2).when("Progressing=False/ProgressDeadlineExceeded").is(Failed);
        updated(2).beside(&crashing_pod().set("metadata.ownerReferences", json!([{"uid": "web-uid"}]))).is(Degraded);
    }

    #[test]
    fn other_workloads() {
        object("apps.kruise.io/v1alpha1 DaemonSet").set("metadata.generation", Value::Null).is(Progressing);
        let daemons = json!({"desiredNumberScheduled": 2, "updatedNumberScheduled": 2, "numberAvailable": 1});
        kruise("DaemonSet", daemons.clone()).is(Progressing);
        kruise("DaemonSet", daemons).set("status.numberAvailable", 2).is(Healthy);
        let sidecars = kruise("SidecarSet", json!({"matchedPods": 2, "readyPods": 2, "updatedPods": 1}));
        sidecars.is(Progressing);
        sidecars.set("spec.updateStrategy.type", "NotUpdate").is(Healthy);
        kruise("ResourceDistribution", json!({"desired": 2, "succeeded": 1, "failed": 1})).is(Degraded);
        let server = object("game.kruise.io/v1alpha1 GameServer").set("status.currentState", "Ready");
        server.is(Healthy);
        server.when("NodeNormal=False: disk pressure").is(Degraded).says("disk pressure");
    }

    #[test]
    fn jobs() {
        kruise("BroadcastJob", json!({"phase": "completed"})).is(Healthy).finished(true);
        kruise("BroadcastJob", json!({"phase": "failed"})).is(Failed);
        let cron = kruise("AdvancedCronJob", json!({"type": "Job"}));
        cron.is(Healthy);
        cron.set("status.active", json!([{"name": "web-1"}])).is(Progressing).tolerable(true);
        cron.set("spec.paused", true).is(Suspended).tolerable(true);
        let pull = kruise("ImagePullJob", json!({"desired": 2, "succeeded": 1}));
        pull.is(Progressing);
        pull.set("status.succeeded", 2).is(Healthy);
        pull.set("status.completionTime", "2025-01-01T00:00:00Z").is(Failed);
        let request = kruise("ContainerRecreateRequest", json!({"phase": "Completed"}));
        request.set("status.containerRecreateStates", json!([{"phase": "Succeeded"}])).is(Healthy);
        request.set("status.containerRecreateStates", json!([{"phase": "Failed", "message": "hook"}])).is(Failed);
    }
}

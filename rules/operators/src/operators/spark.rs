//! Kubeflow's Spark Operator: `sparkoperator.k8s.io/v1beta2`, SparkConnect `v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "sparkoperator.k8s.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "SparkApplication", &Logic(application))
        .reads("spec.dynamicAllocation|spec.executor.instances|spec.sparkConf"),
    kind(GROUP, "ScheduledSparkApplication", &unless_parked("spec.suspend", "true", SCHEDULED))
        .checks(Checks::ALL.skip_paused()),
    kind(
        GROUP,
        "SparkConnect",
        &phase("status.state").healthy("Ready").progressing("Provisioning|NotReady").degraded("Failed"),
    ),
];

const SCHEDULED: Phase = phase("status.scheduleState")
    .message("status.reason")
    .healthy("Scheduled")
    .progressing("Validating")
    .failed("FailedValidation");

/// From `SUBMISSION_FAILED` and `FAILING` the restart policy may still try again.
const STATE: Phase = phase("status.applicationState.state")
    .message("status.applicationState.errorMessage")
    .healthy("COMPLETED")
    .progressing("SUBMITTED|PENDING_RERUN|INVALIDATING|SUCCEEDING|SUSPENDING|SUSPENDED|RESUMING")
    .degraded("SUBMISSION_FAILED|FAILING")
    .failed("FAILED");

/// A streaming application never completes, and nothing tells it from a batch: running with its executors is healthy.
fn application(app: &Object) -> Verdict {
    if app.at("status.applicationState.state").text() != "RUNNING" {
        return Run(STATE).judge(app);
    }
    let running = app.at("status.executorState").entries().filter(|(_, state)| state.text() == "RUNNING").count();
    let wanted = least_executors(app.at("spec"));
    let status = if i64::try_from(running).is_ok_and(|running| running < wanted) { Progressing } else { Healthy };
    Verdict::new(status).reason("Running").message(format!("{running} executors run, at least {wanted} wanted"))
}

fn least_executors(spec: Json<'_>) -> i64 {
    let (dynamic, conf) = (spec.get("dynamicAllocation"), spec.get("sparkConf"));
    let configured = ["spark.dynamicAllocation", "spark.streaming.dynamicAllocation"].into_iter().find_map(|prefix| {
        let option = |name| conf.get(&[prefix, name].concat());
        (option(".enabled").text() == "true").then(|| option(".minExecutors").count())
    });
    let declared = dynamic.get("enabled").is_true().then(|| dynamic.get("minExecutors").count());
    declared.or(configured).or(spec.at("executor.instances").as_i64()).unwrap_or(1)
}

#[test]
fn states() {
    use crate::testing::*;
    let app = |state: &str| {
        object("sparkoperator.k8s.io/v1beta2 SparkApplication").set("status.applicationState.state", state)
    };
    app("COMPLETED").is(Healthy).finished(true);
    app("SUBMISSION_FAILED").is(Degraded);
    app("FAILED").set("status.applicationState.errorMessage", "driver died").is(Failed).says("driver died");
    let running = app("RUNNING").set("status.executorState", json!({"a": "RUNNING", "b": "PENDING"}));
    running.is(Healthy).finished(false);
    let of_two = running.set("spec.executor.instances", 2);
    of_two.is(Progressing);
    of_two.set("spec.dynamicAllocation", json!({"enabled": true, "minExecutors": 1})).is(Healthy);
    of_two.set("spec.sparkConf", json!({"spark.dynamicAllocation.enabled": "true"})).is(Healthy);
    let scheduled = object("sparkoperator.k8s.io/v1beta2 ScheduledSparkApplication");
    scheduled.set("status.scheduleState", "Scheduled").is(Healthy);
    scheduled.set("spec.suspend", true).is(Suspended).tolerable(true);
}

use crate::support::*;
use serde_json::{Value, json};

fn with_container(status: Value) -> Value {
    pod("web", json!({})).with("status.containerStatuses", [status.with("name", "app")])
}

fn ready() -> Value {
    let earlier_crash = json!({"terminated": {"exitCode": 1}});
    with_container(json!({"ready": true, "state": {"running": {}}, "lastState": earlier_crash}))
        .with("status.conditions", [condition("Ready", "True", "")])
}

#[test]
fn a_server_is_healthy_once_ready() {
    check(&ready(), &[], "Healthy Ready: running and ready");
    check(&ready().with("status.phase", "Pending"), &[], "Progressing Pending: not started yet");
    check(&ready().with("status", Value::Null), &[], "Progressing Pending: not started yet");
    check(&ready().with("status.phase", "Unknown"), &[], "Unknown NodeLost: its node does not report");
    let gated = ready().with("status.conditions", [condition("Ready", "False", "ReadinessGatesNotReady")]);
    check(&gated, &[], "Progressing ReadinessGatesNotReady: not ready: why");
    let starting = pod("web", json!({"running": {}}));
    check(&starting, &[], "Progressing ContainersNotReady: container \"app\" is running but not ready");
}

#[test]
fn a_ready_pod_is_not_healthy_until_it_is_resized() {
    let resizing = |kind, reason| {
        ready().with("status.conditions", [condition("Ready", "True", ""), condition(kind, "True", reason)])
    };
    check(&resizing("PodResizePending", "Deferred"), &[], "Progressing Deferred +serving: why");
    check(&resizing("PodResizePending", "Infeasible"), &[], "Degraded Infeasible +serving: why");
    check(&resizing("PodResizeInProgress", "Error"), &[], "Degraded Error +serving: why");
}

#[test]
fn a_task_is_healthy_once_it_has_succeeded() {
    let task = ready().with("spec.restartPolicy", "Never");
    let running = summary(&task, &[]);
    assert!(running.starts_with("Progressing Running +serving") && running.contains("ignore-restart-policy"));
    let done = task.clone().with("status.phase", "Succeeded").with("status.observedGeneration", 1);
    check(&done, &[], "Healthy Completed +finished: all containers succeeded");

    let server = task.annotated("argocd.argoproj.io/ignore-restart-policy", "true");
    check(&server, &[], "Healthy Ready: running and ready");
    for hook in ["argocd.argoproj.io/hook", "helm.sh/hook"] {
        let hook = server.clone().annotated(hook, "PostSync");
        check(&hook, &[], "Progressing Running +serving: a hook that is still running");
    }
}

#[test]
fn waiting_containers() {
    for (reason, status) in [
        ("ContainerCreating", "Progressing"),
        ("ErrImagePull", "Degraded"),
        ("ImagePullBackOff", "Degraded"),
        ("CreateContainerConfigError", "Degraded"),
        ("InvalidImageName", "Failed"),
    ] {
        check(&waiting_pod("web", reason), &[], &format!("{status} {reason}: container \"app\" is waiting ({reason})"));
    }
}

#[test]
fn a_crash_loop_is_degraded_all_the_way_round() {
    let crash = json!({"terminated": {"exitCode": 137, "reason": "OOMKilled"}});
    for (state, reason) in [
        (json!({"waiting": {"reason": "CrashLoopBackOff"}}), "CrashLoopBackOff"),
        (json!({"running": {}}), "Restarting"),
        (crash.clone(), "OOMKilled"),
    ] {
        let pod = with_container(json!({"state": state, "lastState": crash, "restartCount": 4}));
        let message = "container \"app\" exited with code 137 (OOMKilled) after 4 restarts";
        check(&pod, &[], &format!("Degraded {reason}: {message}"));
    }
}

#[test]
fn init_containers_come_first() {
    let init = |state| {
        waiting_pod("web", "PodInitializing")
            .with("status.initContainerStatuses", json!([{"name": "db", "state": state}]))
    };
    check(
        &init(json!({"terminated": {"exitCode": 2}})),
        &[],
        "Degraded Error: init container \"db\" exited with code 2",
    );
    check(&init(json!({})), &[], "Progressing PodInitializing: init container \"db\" has not started");
}

#[test]
fn unscheduled() {
    let pod = |reason| {
        object(
            "v1",
            "Pod",
            json!({}),
            json!({"phase": "Pending", "conditions": [condition("PodScheduled", "False", reason)]}),
        )
    };
    check(&pod("Unschedulable"), &[], "Degraded Unschedulable: not scheduled: why");
    check(&pod("SchedulingGated"), &[], "Progressing SchedulingGated: not scheduled: why");
}

#[test]
fn failed() {
    let failed = pod("web", json!({"terminated": {"exitCode": 2}})).with("status.phase", "Failed");
    check(&failed, &[], "Failed Error +finished: container \"app\" exited with code 2");
    let evicted = failed.with("status.reason", "Evicted").with("status.message", "low on memory");
    check(&evicted, &[], "Failed Evicted +finished: the pod failed: low on memory");
}

//! What keeps one pod from working.

use crate::text::{counted, detailed, or};
use kubehale_sdk::{Condition, Json, Object, Status};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Part of an ordinary start.
    Starting,
    /// Kubernetes keeps trying, and may succeed.
    Broken,
    /// No retry can help.
    Hopeless,
}

impl Severity {
    pub fn status(self) -> Status {
        match self {
            Self::Starting => Status::Progressing,
            Self::Broken => Status::Degraded,
            Self::Hopeless => Status::Failed,
        }
    }
}

/// Borrows from the pod, so that of a thousand only the few that are named get put into words.
pub struct Trouble<'a> {
    pub severity: Severity,
    pub reason: &'a str,
    source: Source<'a>,
}

enum Source<'a> {
    Container { status: Json<'a>, role: &'static str },
    Pod { summary: &'static str, detail: &'a str },
}

impl<'a> Trouble<'a> {
    /// The worst trouble of a pod that has not ended; none if it is ready.
    pub fn of(pod: &'a Object) -> Option<Self> {
        let in_containers = containers(pod).filter_map(|(status, role)| Self::of_container(status, role));
        // Of equals the first counts: an init container holds up all that follow.
        in_containers
            .reduce(|worst, next| if next.severity > worst.severity { next } else { worst })
            .or_else(|| Self::of_conditions(pod))
    }

    /// Why a pod in phase `Failed` ended.
    pub fn of_failed(pod: &'a Object) -> Self {
        let (reason, detail) = (pod.at("status.reason").text(), pod.at("status.message").text());
        let crashed = containers(pod).filter(|(status, _)| crashed(status.at("state.terminated")));
        // Sidecars are init containers, and are killed once the real work has ended.
        match crashed.min_by_key(|(_, role)| *role == INIT_CONTAINER) {
            Some((status, role)) if reason.is_empty() => Self {
                severity: Severity::Hopeless,
                reason: or(status.at("state.terminated.reason").text(), "Error"),
                source: Source::Container { status, role },
            },
            _ => Self::of_pod(Severity::Hopeless, or(reason, "PodFailed"), "the pod failed", detail),
        }
    }

    fn of_pod(severity: Severity, reason: &'a str, summary: &'static str, detail: &'a str) -> Self {
        Self { severity, reason, source: Source::Pod { summary, detail } }
    }

    fn of_container(status: Json<'a>, role: &'static str) -> Option<Self> {
        let state = status.get("state");
        let (waiting, ended) = (state.at("waiting.reason").text(), state.get("terminated"));
        let (severity, reason) = match waiting {
            "InvalidImageName" => (Severity::Hopeless, waiting),
            _ if is_error(waiting) => (Severity::Broken, waiting),
            _ if crashed(ended) => (Severity::Broken, or(ended.get("reason").text(), "Error")),
            _ if ended.exists() || status.get("ready").is_true() => return None,
            // A crash loop spends part of each round running.
            _ if crashed(status.at("lastState.terminated")) => (Severity::Broken, "Restarting"),
            "" if role == INIT_CONTAINER => (Severity::Starting, "PodInitializing"),
            _ => (Severity::Starting, or(waiting, "ContainersNotReady")),
        };
        Some(Self { severity, reason, source: Source::Container { status, role } })
    }

    fn of_conditions(pod: &'a Object) -> Option<Self> {
        let ready = pod.condition("Ready");
        if ready.is_some_and(|ready| ready.is_true()) {
            return None;
        }
        Some(match (pod.condition("PodScheduled").filter(|scheduled| scheduled.status == "False"), ready) {
            (Some(Condition { reason, message, .. }), _) => {
                let severity = if reason == "SchedulingGated" { Severity::Starting } else { Severity::Broken };
                Self::of_pod(severity, or(reason, "Unschedulable"), "not scheduled", message)
            }
            (None, Some(ready)) => {
                Self::of_pod(Severity::Starting, or(ready.reason, "NotReady"), "not ready", ready.message)
            }
            (None, None) => Self::of_pod(Severity::Starting, "Pending", "not started yet", ""),
        })
    }

    pub fn describe(&self) -> String {
        match self.source {
            Source::Pod { summary, detail } => detailed(summary, detail),
            Source::Container { status, role } => {
                format!("{role} \"{}\" {}", status.get("name").text(), describe_container(status))
            }
        }
    }
}

const INIT_CONTAINER: &str = "init container";

/// Ephemeral containers are left out: a debugging session is no part of a pod's health.
fn containers(pod: &Object) -> impl Iterator<Item = (Json<'_>, &'static str)> {
    let status = pod.json().get("status");
    let list = |key, role| status.get(key).items().map(move |container| (container, role));
    list("initContainerStatuses", INIT_CONTAINER).chain(list("containerStatuses", "container"))
}

/// The kubelet names its errors `ErrImagePull`, `CreateContainerError`, `CrashLoopBackOff` and so on.
fn is_error(waiting_reason: &str) -> bool {
    waiting_reason.starts_with("Err")
        || ["Error", "BackOff", "Failed", "Unavailable"].iter().any(|suffix| waiting_reason.ends_with(suffix))
}

fn crashed(terminated: Json<'_>) -> bool {
    terminated.get("exitCode").count() != 0 || terminated.get("reason").text() == "OOMKilled"
}

fn describe_container(status: Json<'_>) -> String {
    let (waiting, ended, previous) =
        (status.at("state.waiting"), status.at("state.terminated"), status.at("lastState.terminated"));
    let restarts = status.get("restartCount").count();
    match waiting.get("reason").text() {
        _ if crashed(ended) => describe_exit(ended, restarts),
        "CrashLoopBackOff" if previous.get("exitCode").exists() => describe_exit(previous, restarts),
        "" if crashed(previous) => describe_exit(previous, restarts),
        "" if status.at("state.running").exists() => "is running but not ready".to_owned(),
        "" => "has not started".to_owned(),
        reason => detailed(&format!("is waiting ({reason})"), waiting.get("message").text()),
    }
}

fn describe_exit(terminated: Json<'_>, restarts: i64) -> String {
    let mut summary = format!("exited with code {}", terminated.get("exitCode").count());
    match terminated.get("reason").text() {
        "" | "Error" | "Completed" => {}
        reason => summary.extend([" (", reason, ")"]),
    }
    if restarts > 0 {
        summary.extend([" after ", &counted(restarts, "restart")]);
    }
    detailed(&summary, terminated.get("message").text().trim())
}

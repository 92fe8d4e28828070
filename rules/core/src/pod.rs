//! Pod.

use crate::text::{detailed, or};
use crate::trouble::{Severity, Trouble};
use kubehale_sdk::{Checks, Object, Verdict};

const IGNORE_RESTART_POLICY: &str = "argocd.argoproj.io/ignore-restart-policy";

pub fn judge(pod: &Object) -> Verdict {
    let phase = pod.at("status.phase").text();
    // The kubelet writes nothing more for a pod that has ended, whatever happens to its spec.
    let checks = if matches!(phase, "Succeeded" | "Failed") { Checks::ALL.skip_generation() } else { Checks::ALL };
    checks.apply(pod).unwrap_or_else(|| match phase {
        "Succeeded" => Verdict::healthy().reason("Completed").message("all containers succeeded").finished(),
        "Failed" => verdict(&Trouble::of_failed(pod)).finished(),
        "Unknown" => Verdict::unknown()
            .reason(or(pod.at("status.reason").text(), "NodeLost"))
            .message(detailed("its node does not report", pod.at("status.message").text())),
        _ => unfinished(pod, phase),
    })
}

fn unfinished(pod: &Object, phase: &str) -> Verdict {
    match Trouble::of(pod) {
        Some(trouble) if trouble.severity > Severity::Starting => verdict(&trouble),
        Some(trouble) if phase != "Running" || !is_task(pod) => verdict(&trouble),
        None if phase != "Running" => Verdict::progressing().reason("Pending").message("not started yet"),
        None if !is_task(pod) => {
            resize(pod).unwrap_or_else(|| Verdict::healthy().reason("Ready").message("running and ready"))
        }
        trouble => running_task(pod).serving(trouble.is_none()),
    }
}

/// A pod stays ready, and its generation counts as observed, while it lacks the resources that its spec now asks for.
fn resize(pod: &Object) -> Option<Verdict> {
    let resize = ["PodResizePending", "PodResizeInProgress"]
        .into_iter()
        .find_map(|kind| pod.condition(kind).filter(|resize| resize.status == "True"))?;
    let verdict = match resize.reason {
        "Infeasible" | "Error" => Verdict::degraded(),
        _ => Verdict::progressing(),
    };
    Some(verdict.because(resize).serving(true))
}

fn verdict(trouble: &Trouble<'_>) -> Verdict {
    Verdict::new(trouble.severity.status()).reason(trouble.reason).message(trouble.describe())
}

/// Whether the pod is meant to end, so that running is not yet success.
fn is_task(pod: &Object) -> bool {
    matches!(pod.at("spec.restartPolicy").text(), "Never" | "OnFailure")
        && (pod.annotation(IGNORE_RESTART_POLICY) != Some("true") || is_hook(pod))
}

/// Argo CD runs Helm's hooks as its own, and `Skip` marks an object that it does not run at all.
fn is_hook(pod: &Object) -> bool {
    match pod.annotation("argocd.argoproj.io/hook") {
        Some(hook) => hook != "Skip",
        None => pod.annotation("helm.sh/hook").is_some(),
    }
}

fn running_task(pod: &Object) -> Verdict {
    let message = match is_hook(pod) {
        true => "a hook that is still running".to_owned(),
        false => format!(
            "waiting for it to end, as restartPolicy is {}; if it is a server, annotate it {IGNORE_RESTART_POLICY}: \"true\"",
            pod.at("spec.restartPolicy").text()
        ),
    };
    Verdict::progressing().reason("Running").message(message)
}

//! Job.

use crate::findings::{Findings, is_active};
use crate::text::{counted, or};
use crate::trouble::{Severity, Trouble};
use crate::{holds, owned};
use kubehale_sdk::{Checks, Condition, Object, Verdict};

pub fn judge(job: &Object) -> Verdict {
    let Some(outcome) = outcome(job) else { return Checks::ALL.apply(job).unwrap_or_else(|| unfinished(job)) };
    // Suspending a Job that has ended changes nothing, and its deletion by TTL is part of ending.
    let checks = Checks::ALL.skip_paused();
    let checks = if job.at("spec.ttlSecondsAfterFinished").exists() { checks.skip_deletion() } else { checks };
    checks.apply(job).unwrap_or_else(|| match outcome {
        Ok(()) => {
            let succeeded = counted(job.at("status.succeeded").count(), "pod");
            Verdict::healthy().reason("Complete").message(succeeded + " succeeded").finished()
        }
        Err(failure) => failed(job, failure),
    })
}

/// How the Job ended, if it has. `FailureTarget` cannot be undone: `Failed` follows once the pods have gone.
pub fn outcome(job: &Object) -> Option<Result<(), Condition<'_>>> {
    match holds(job, "Failed").or_else(|| holds(job, "FailureTarget")) {
        Some(failure) => Some(Err(failure)),
        None => holds(job, "Complete").map(|_| Ok(())),
    }
}

fn failed(job: &Object, failure: Condition<'_>) -> Verdict {
    let mut findings = Findings::default();
    for pod in owned::pods(job) {
        match pod.at("status.phase").text() {
            "Failed" => findings.add(&pod, &Trouble::of_failed(&pod)),
            "Succeeded" => {}
            _ => findings.examine(&pod),
        }
    }
    let failures = job.at("status.failed").count();
    let mut message = or(failure.message, "the Job failed").to_owned();
    if failures > 0 {
        message += &format!("; {} failed", counted(failures, "pod"));
    }
    findings.explain(Verdict::failed().because(failure).message(message).finished())
}

fn unfinished(job: &Object) -> Verdict {
    if holds(job, "SuccessCriteriaMet").is_some() {
        return Verdict::progressing().reason("SuccessCriteriaMet").message("waiting for its last pods to stop");
    }
    let count = |key| job.json().get("status").get(key).count();
    let (active, succeeded, failed) = (count("active"), count("succeeded"), count("failed"));
    if active == 0 && job.at("spec.parallelism").as_i64() == Some(0) {
        return Verdict::suspended().reason("NoParallelism").message("spec.parallelism is 0, so no pod will start");
    }
    if (active, succeeded, failed) == (0, 0, 0) {
        return Verdict::progressing().reason("Pending").message("no pod has been created yet");
    }
    let completions = job.at("spec.completions").as_i64().unwrap_or(1);
    let mut message = format!("{} active, {succeeded} of {completions} succeeded", counted(active, "pod"));
    if failed > 0 {
        message += &format!(", {failed} failed");
    }
    attempts(job)
        .worsen(Verdict::progressing().reason(if failed > 0 { "Retrying" } else { "Running" }).message(message))
}

fn attempts(job: &Object) -> Findings {
    let mut findings = Findings::default();
    for pod in owned::pods(job) {
        if is_active(&pod) {
            findings.examine(&pod);
        } else if pod.at("status.phase").text() == "Failed" {
            // A failed attempt explains the wait, but retrying is what a Job is for.
            let mut attempt = Trouble::of_failed(&pod);
            attempt.severity = Severity::Starting;
            findings.add(&pod, &attempt);
        }
    }
    findings
}

//! CronJob. Whatever its runs do, it passes: the deploy may be what mends them.

use crate::text::{detailed, or};
use crate::{job, owned};
use kubehale_sdk::{Cause, Checks, Object, Status, Verdict};

pub fn judge(cron: &Object) -> Verdict {
    match Checks::ALL.apply(cron) {
        Some(parked) if parked.status == Status::Suspended => parked.tolerable(),
        Some(settled) => settled,
        None => by_last_run(cron),
    }
}

fn by_last_run(cron: &Object) -> Verdict {
    let (scheduled, succeeded) = (cron.at("status.lastScheduleTime"), cron.at("status.lastSuccessfulTime"));
    if scheduled.as_time().is_none() {
        return Verdict::healthy().reason("NotYetScheduled").message("has not been due yet");
    }
    if succeeded.as_time() >= scheduled.as_time() {
        return Verdict::healthy().reason("LastRunSucceeded").message(format!("last succeeded at {succeeded}"));
    }
    // A success can be newer than every Job that the history limits have kept.
    let last = last_finished(cron).filter(|run| succeeded.as_time().is_none() || created(run) > succeeded.as_time());
    let outcome = last.as_ref().and_then(|run| Some((run, job::outcome(run)?)));
    match outcome {
        Some((run, Err(failure))) => {
            let why = or(failure.message, failure.reason);
            let message = detailed(&format!("its last finished Job, {}, failed", run.name()), why);
            last_run_failed(message).cause(Cause::new("batch/v1", "Job", run.name(), or(why, "failed")))
        }
        _ if cron.at("status.active").items().next().is_some() => {
            Verdict::healthy().reason("Running").message(format!("the run of {scheduled} is active"))
        }
        Some((run, Ok(()))) if created(run) >= scheduled.as_time() => {
            Verdict::healthy().reason("LastRunSucceeded").message(format!("Job {} succeeded", run.name()))
        }
        // Servers that had only the beta versions did not record successes.
        _ if succeeded.as_time().is_none() && cron.api_version() != "batch/v1" => {
            Verdict::healthy().reason("Scheduled").message(format!("last scheduled at {scheduled}"))
        }
        _ => last_run_failed(format!("the run of {scheduled} did not succeed")),
    }
}

fn last_run_failed(message: String) -> Verdict {
    Verdict::degraded().reason("LastRunFailed").message(message).tolerable()
}

fn last_finished(cron: &Object) -> Option<Object> {
    owned::objects(cron, "batch/v1", "Job").filter(|run| job::outcome(run).is_some()).max_by_key(created)
}

fn created(run: &Object) -> Option<i64> {
    run.at("metadata.creationTimestamp").as_time().or_else(|| run.at("status.startTime").as_time())
}

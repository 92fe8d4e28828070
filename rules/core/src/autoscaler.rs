//! HorizontalPodAutoscaler.

use crate::not_reported;
use crate::text::{counted, or};
use kubehale_sdk::{Object, Verdict};
use serde_json::Value;

/// `autoscaling/v1` has no field for conditions, and keeps them here as JSON.
const V1_CONDITIONS: &str = "autoscaling.alpha.kubernetes.io/conditions";

/// A condition from either place.
#[derive(Clone, Copy)]
struct Report<'a> {
    status: &'a str,
    reason: &'a str,
    message: &'a str,
}

pub fn judge(scaler: &Object) -> Verdict {
    if scaler.conditions().next().is_some() {
        let report = |kind| {
            let found =
                scaler.condition(kind).filter(|condition| !condition.is_stale() || condition.status != "True")?;
            Some(Report { status: found.status, reason: found.reason, message: found.message })
        };
        return by_conditions(scaler, report("AbleToScale"), report("ScalingActive"));
    }
    let annotated: Vec<Value> =
        scaler.annotation(V1_CONDITIONS).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    by_conditions(scaler, annotated_report(&annotated, "AbleToScale"), annotated_report(&annotated, "ScalingActive"))
}

fn annotated_report<'a>(conditions: &'a [Value], kind: &str) -> Option<Report<'a>> {
    let text = |condition: &'a Value, key| condition.get(key).and_then(Value::as_str).unwrap_or("");
    conditions
        .iter()
        .filter(|condition| text(condition, "type") == kind)
        .map(|found| Report {
            status: text(found, "status"),
            reason: text(found, "reason"),
            message: text(found, "message"),
        })
        .max_by_key(|report| (report.status != "True", report.reason))
}

/// `ScalingLimited` plays no part: staying between the bounds is what the spec asks.
fn by_conditions(scaler: &Object, able: Option<Report<'_>>, active: Option<Report<'_>>) -> Verdict {
    let because =
        |verdict: Verdict, report: Report<'_>| verdict.reason(or(report.reason, "NotScaling")).message(report.message);
    match (able, active) {
        (Some(able), _) if able.reason.starts_with("Failed") => because(Verdict::degraded(), able),
        (_, Some(active)) if active.status == "False" && active.reason != "ScalingDisabled" => {
            because(Verdict::degraded(), active)
        }
        (None, _) => not_reported(),
        (Some(able), _) if able.status != "True" => because(Verdict::progressing(), able),
        // Someone has scaled the target to zero, and the autoscaler rightly leaves it there.
        (_, Some(active)) if active.reason == "ScalingDisabled" => because(Verdict::healthy(), active),
        (_, Some(active)) if active.status != "True" => because(Verdict::progressing(), active),
        // Bringing the target within its bounds reads no metric, so none is known to work yet.
        (_, None) => Verdict::progressing().reason("NoMetricsYet").message("has not read its metrics yet"),
        _ => {
            let current = counted(scaler.at("status.currentReplicas").count(), "replica");
            let desired = scaler.at("status.desiredReplicas").count();
            Verdict::healthy().reason("AbleToScale").message(format!("{current}, {desired} desired"))
        }
    }
}

//! The health of Acme's Widget: its `Ready` condition, and enough replicas behind it.

use kubehale_sdk::{Cause, Condition, Object, Select, Verdict, log, lookup, now, params};
use std::collections::BTreeMap;

const DEFAULT_GRACE_SECONDS: i64 = 300;

#[kubehale_sdk::rule]
fn widget(widget: &Object) -> Result<Verdict, String> {
    let wanted = widget.at("spec.replicas").as_i64().unwrap_or(1);
    assert!(wanted >= 0, "spec.replicas is negative");
    let up = widget.at("status.readyReplicas").count();
    Ok(match widget.condition("Ready") {
        None => Verdict::progressing().reason("NotReported").message("the controller has not seen it yet"),
        Some(ready) if ready.is_true() && up >= wanted => Verdict::healthy().because(ready),
        Some(ready) if ready.is_true() => Verdict::progressing()
            .reason("ScalingUp")
            .message(format!("{up} of {wanted} replicas ready"))
            .serving(up > 0),
        Some(ready) if !ready.is_false() => Verdict::unknown().because(ready),
        Some(ready) if ready.reason == "InvalidConfig" => Verdict::failed().because(ready),
        Some(ready) => not_ready(widget, ready)?,
    })
}

/// A Widget gets some time to become ready. After that, its failed Pods are the likely cause.
fn not_ready(widget: &Object, ready: Condition<'_>) -> Result<Verdict, String> {
    let grace = params::<BTreeMap<String, i64>>()?.get("graceSeconds").copied().unwrap_or(DEFAULT_GRACE_SECONDS);
    let waited = ready.since().map_or(0, |since| now() - since);
    log(format!("not ready for {waited}s of {grace}s"));
    if waited < grace {
        return Ok(Verdict::progressing().because(ready).recheck_after((grace - waited) as u32));
    }
    let pods = lookup("v1", "Pod", Select::OwnedBy(widget.uid())).into_iter().flatten();
    let failed = pods.filter(|pod| pod.at("status.phase").text() == "Failed");
    let causes = failed.map(|pod| Cause::of(&pod, pod.at("status.message").text()));
    Ok(causes.fold(Verdict::degraded().because(ready), Verdict::cause))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use kubehale_sdk::{Status, testing::Case};

    #[test]
    fn a_new_widget_is_not_healthy() {
        assert_eq!(Case::new(r#"{"spec": {"replicas": 2}}"#).judge(RULE).status, Status::Progressing);
    }

    #[test]
    fn a_widget_is_degraded_once_its_grace_is_over() {
        let widget = r#"{"status": {"conditions":
            [{"type": "Ready", "status": "False", "lastTransitionTime": "2026-03-01T12:00:00Z"}]}}"#;
        let case = Case::new(widget).now("2026-03-01T12:01:00Z");
        assert_eq!(case.judge(RULE).status, Status::Progressing);
        assert_eq!(case.params(r#"{"graceSeconds": 60}"#).judge(RULE).status, Status::Degraded);
    }
}

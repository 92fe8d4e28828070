//! The health of Acme's Widget: its `Ready` condition, and enough replicas behind it.

use kubehale_sdk::{Object, Verdict};

#[kubehale_sdk::rule]
fn widget(widget: &Object) -> Verdict {
    let wanted = widget.at("spec.replicas").as_i64().unwrap_or(1);
    let up = widget.at("status.readyReplicas").count();
    match widget.condition("Ready") {
        Some(ready) if ready.is_true() && up >= wanted => Verdict::healthy().because(ready),
        Some(ready) if ready.is_true() => Verdict::progressing()
            .reason("ScalingUp")
            .message(format!("{up} of {wanted} replicas ready"))
            .serving(up > 0),
        Some(ready) if ready.reason == "InvalidConfig" => Verdict::failed().because(ready),
        Some(ready) => Verdict::progressing().because(ready),
        None => Verdict::progressing().reason("NotReported").message("the controller has not seen it yet"),
    }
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
    fn a_ready_widget_waits_for_its_replicas() {
        let widget = r#"{"spec": {"replicas": 2},
            "status": {"readyReplicas": 1, "conditions": [{"type": "Ready", "status": "True"}]}}"#;
        assert_eq!(Case::new(widget).judge(RULE).message, "1 of 2 replicas ready");
    }
}

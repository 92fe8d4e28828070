//! The health of a {{kind}}.

use kubehale_sdk::{Object, Verdict};

/// Not called for an object that is being deleted, is paused, or has a stale status.
#[kubehale_sdk::rule]
fn health(object: &Object) -> Verdict {
    match object.condition("Ready") {
        Some(ready) if ready.is_true() => Verdict::healthy().because(ready),
        // `failed` ends a wait, so keep it for what no retry can mend.
        Some(ready) if ready.reason == "InvalidConfig" => Verdict::failed().because(ready),
        Some(ready) => Verdict::progressing().because(ready),
        None => Verdict::progressing()
            .reason("NotReported")
            .message("the controller has not reported a Ready condition yet"),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use kubehale_sdk::{Status, testing::Case};

    #[test]
    fn ready_is_healthy() {
        let object = r#"{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}"#;
        assert_eq!(Case::new(object).judge(RULE).status, Status::Healthy);
    }
}

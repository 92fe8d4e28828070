//! Rules as authors write them, run natively.

use kubehale_sdk::testing::Case;
use kubehale_sdk::{Object, Select, Status, Verdict};
use serde_json::{Value, json};

mod ready {
    use super::*;

    #[kubehale_sdk::rule]
    fn judge(object: &Object) -> Verdict {
        match object.condition("Ready") {
            Some(ready) if ready.is_true() => Verdict::healthy().because(ready),
            Some(ready) => Verdict::failed().because(ready).message("gave up").finished(),
            None => Verdict::unknown(),
        }
    }
}

mod typed {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Replicas {
        #[serde(default)]
        replicas: u32,
    }

    fn check() -> Result<(), String> {
        kubehale_sdk::params::<Replicas>().map(drop)
    }

    #[kubehale_sdk::rule(skip(paused, generation), check_params = check)]
    fn judge(object: &Object<Replicas, Replicas>) -> Result<Verdict, String> {
        let wanted = object.spec.replicas.max(kubehale_sdk::params::<Replicas>()?.replicas);
        let enough = object.status.as_ref().is_some_and(|status| status.replicas >= wanted);
        Ok(if enough { Verdict::healthy() } else { Verdict::progressing() })
    }
}

mod finder {
    use super::*;

    #[kubehale_sdk::rule]
    fn judge(object: &Object) -> Verdict {
        match kubehale_sdk::lookup("v1", "Pod", Select::Labelled(object.at("spec.selector").text())) {
            Some(pods) => Verdict::healthy().message(pods.map(|pod| pod.name().to_owned()).collect::<String>()),
            None => Verdict::unknown(),
        }
    }
}

fn with_conditions(conditions: Value) -> Case {
    Case::new(json!({"metadata": {"generation": 2}, "status": {"conditions": conditions}}))
}

#[test]
fn the_three_checks_come_first_and_in_order() {
    let mut object = json!({
        "metadata": {"generation": 2, "deletionTimestamp": "2026-01-01T00:00:00Z"},
        "spec": {"suspend": true},
        "status": {"observedGeneration": "1", "conditions": [{"type": "Ready", "status": "True"}]},
    });
    let status = |object: &Value| Case::new(object).judge(ready::RULE).status;
    assert_eq!(status(&object), Status::Terminating);
    object["metadata"]["deletionTimestamp"] = Value::Null;
    assert_eq!(status(&object), Status::Suspended);
    object["spec"] = json!({"paused": false});
    assert_eq!(status(&object), Status::Progressing);
    object["status"]["observedGeneration"] = json!("7bcdbf7bd9");
    assert_eq!(status(&object), Status::Healthy);
}

#[test]
fn a_stale_condition_supports_no_verdict() {
    for status in ["True", "False"] {
        let verdict =
            with_conditions(json!([{"type": "Ready", "status": status, "observedGeneration": 1}])).judge(ready::RULE);
        assert_eq!(verdict.status, Status::Progressing);
        assert_eq!(verdict.message, "waiting for the controller to see generation 2; the status is for 1");
        assert!(!verdict.finished);
    }
}

#[test]
fn a_condition_may_be_a_boolean_or_lower_case() {
    for status in [json!(true), json!("true")] {
        let verdict = with_conditions(json!([{"type": "Ready", "status": status}])).judge(ready::RULE);
        assert_eq!((verdict.status, verdict.reason.as_str()), (Status::Healthy, "Ready"));
    }
}

#[test]
fn the_newest_of_two_conditions_counts_in_either_order() {
    let old = json!({"type": "Ready", "status": "True", "lastTransitionTime": "2025-01-01T00:00:00Z"});
    let new = json!({"type": "Ready", "status": "False", "lastTransitionTime": "2025-01-02T00:00:00Z"});
    assert_eq!(with_conditions(json!([old, new])).judge(ready::RULE).status, Status::Failed);
    assert_eq!(with_conditions(json!([new, old])).judge(ready::RULE).status, Status::Failed);
}

#[test]
fn a_typed_rule_decodes_spec_status_and_params() {
    let case = Case::new(json!({"spec": {"replicas": 2, "paused": true}, "status": {"replicas": 2}}));
    assert_eq!(case.judge(typed::RULE).status, Status::Healthy);
    assert_eq!(case.clone().params(json!({"replicas": 3})).judge(typed::RULE).status, Status::Progressing);
    assert!(
        case.params(json!({"replicas": "x"})).try_judge(typed::RULE).unwrap_err().starts_with("cannot decode params")
    );
    assert_eq!(Case::new("{}").judge(typed::RULE).status, Status::Progressing);
    let error = Case::new(json!({"status": {"replicas": "two"}})).try_judge(typed::RULE).unwrap_err();
    assert!(error.starts_with("cannot decode status: invalid type"), "{error}");
}

#[test]
fn lookups_follow_label_selectors() {
    let pod = |name: &str, labels: Value| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": labels}});
    let case = |selector: &str| Case::new(json!({"spec": {"selector": selector}}));
    assert_eq!(case("").judge(finder::RULE).status, Status::Unknown);
    for (selector, names) in [
        ("", "abc"),
        ("app=web", "ab"),
        ("app = ingress", ""),
        ("app in (web, db),tier!=1", "bc"),
        ("!tier", "bc"),
        ("app notin (web)", "c"),
    ] {
        let case = case(selector)
            .related(pod("c", json!({"app": "db"})))
            .related(pod("a", json!({"app": "web", "tier": "1"})))
            .related(pod("b", json!({"app": "web"})));
        assert_eq!(case.judge(finder::RULE).message, names, "{selector}");
    }
}

#[test]
fn an_objects_long_text_is_cut_to_what_the_host_accepts() {
    let verdict =
        with_conditions(json!([{"type": "Ready", "status": "True", "message": "é".repeat(50_000)}])).judge(ready::RULE);
    assert_eq!(verdict.message, "é".repeat(2046) + "…");
}

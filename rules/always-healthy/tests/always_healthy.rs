use kubehale_rule_always_healthy::RULE;
use kubehale_sdk::{Status, testing::Case};
use serde_json::json;

#[test]
fn neither_a_pause_nor_a_stale_status_matters() {
    let object = json!({"metadata": {"generation": 2}, "spec": {"paused": true}, "status": {"observedGeneration": 1}});
    let verdict = Case::new(object).judge(RULE);
    assert_eq!((verdict.status, verdict.reason.as_str()), (Status::Healthy, "Exists"));
}

#[test]
fn deletion_does() {
    let metadata = json!({"deletionTimestamp": "2025-01-01T00:00:00Z", "finalizers": vec!["acme.example/keep"; 2000]});
    let verdict = Case::new(json!({"metadata": metadata})).judge(RULE);
    assert_eq!(verdict.status, Status::Terminating);
    assert!(verdict.message.starts_with("being deleted; waiting for finalizers: acme.example/keep"));
    assert_eq!(verdict.message.len(), 4096);
}

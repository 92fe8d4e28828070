mod jq;
mod kubectl;
mod properties;
mod selectors;

use kubehale_rule_condition::RULE;
use kubehale_sdk::Verdict;
use kubehale_sdk::testing::Case;
use serde_json::{Value, json};

fn widget() -> Value {
    json!({
        "apiVersion": "acme.example/v1", "kind": "Widget",
        "metadata": {"name": "w", "generation": 3, "labels": {"acme.example/tier": "gold"}},
        "spec": {"replicas": 2, "ratio": 0.5, "big": 2500000.5, "up": true, "none": null, "zones": ["a", "b"], "empty": [],
                 "spec": {"inner": 1}, "config": "{\"on\": true}", "@type": "t"},
        "status": {"phase": "Running", "note": "a, \"b\"", "since": "2025-12-31T23:00:00Z", "conditions": [
            {"type": "Synced", "status": "True", "tries": 1, "tags": ["x"]},
            {"type": "Ready", "status": "False", "tries": 4, "reason": "Pending", "message": "no node"},
            {"type": "Old", "status": "True", "observedGeneration": 2, "reason": ""},
        ]},
    })
}

fn judge(params: Value, object: &Value) -> Result<Verdict, String> {
    Case::new(object).params(params).try_judge(RULE)
}

fn success(condition: &str) -> Result<Verdict, String> {
    judge(json!({"success": condition}), &widget())
}

fn wait(expression: &str) -> Result<Verdict, String> {
    judge(json!({"for": [expression]}), &widget())
}

/// Each line of the table starts with `yes` or `no`: whether the rest is met.
fn assert_table(judge: fn(&str) -> Result<Verdict, String>, table: &str) {
    for line in table.trim().lines() {
        let (answer, condition) = line.trim().split_once(' ').unwrap();
        let verdict = judge(condition.trim()).unwrap_or_else(|error| panic!("{line}: {error}"));
        let expected = if answer == "yes" { "ConditionMet" } else { "ConditionNotMet" };
        assert_eq!(verdict.reason, expected, "{line}: {}", verdict.message);
    }
}

#[test]
fn params_are_of_one_dialect() {
    for (params, problem) in [
        (json!({}), "give `success`"),
        (json!({"for": []}), "give `success`"),
        (json!({"success": "a", "for": ["condition=A"]}), "cannot go with"),
        (json!({"sucess": "a"}), "`sucess`"),
        (json!({"success": "", "failure": "a"}), "success:1:1: expected a key"),
    ] {
        assert!(judge(params, &widget()).unwrap_err().contains(problem), "{problem}");
    }
}

#[test]
fn only_deletion_comes_first_unless_the_generation_is_asked_for() {
    let stale = json!({"metadata": {"generation": 2}, "spec": {"paused": true}, "status": {"observedGeneration": 1}});
    let reason =
        |checks, object| judge(json!({"success": "metadata", "checkGeneration": checks}), object).unwrap().reason;
    assert_eq!(reason(false, &stale), "ConditionMet");
    assert_eq!(reason(true, &stale), "GenerationNotObserved");
    assert_eq!(reason(false, &json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}})), "Deleting");
}

mod flux;
mod language;
mod properties;

use kubehale_rule_cel::RULE;
use kubehale_sdk::Verdict;
use kubehale_sdk::testing::Case;
use serde_json::{Value, json};

fn widget() -> Value {
    json!({
        "apiVersion": "acme.example/v1", "kind": "Widget",
        "metadata": {"name": "w", "generation": 3, "annotations": {"acme.example/tier": "gold"}},
        "spec": {"replicas": 2, "ratio": 0.5, "whole": 2.0, "zones": ["a", "b"], "none": null, "empty": []},
        "status": {"phase": "Starting", "conditions": [
            {"type": "Synced", "status": "True"},
            {"type": "Ready", "status": "False", "reason": "Pending"},
            {"type": "Stalled", "status": "False"},
        ]},
    })
}

fn judge(params: Value, object: &Value) -> Result<Verdict, String> {
    Case::new(object).params(params).try_judge(RULE)
}

fn current(expression: &str) -> Result<Verdict, String> {
    judge(json!({"current": expression}), &widget())
}

//! What the tests of bindings and imports judge.

use serde_json::json;

/// One line of JSON, for an object in this phase.
pub fn object(api_version: &str, kind: &str, phase: &str) -> String {
    let status = json!({"phase": phase});
    format!("{}\n", json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "status": status}))
}

pub fn widget(phase: &str) -> String {
    object("acme.example/v1", "Widget", phase)
}

/// A script on one line whose message tells that it was the one to judge.
pub fn signed(name: &str) -> String {
    format!("return {{status = \"Healthy\", message = \"{name}\"}}")
}

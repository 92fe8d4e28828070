//! What a rule is shown, as reported by the rule of `tests/probe`.

use kubehale_tests::{Ran, Workdir, repo};
use serde_json::{Value, json};

/// A directory with the rule as `probe.wasm`, and a config that binds it with these further keys.
pub fn bound_with(keys: &str) -> Workdir {
    let dir = Workdir::new();
    dir.write("probe.wasm", std::fs::read(repo("tests/probe/rule.wasm")).unwrap());
    dir.write("kubehale.yaml", format!("rules:\n  - {{module: probe.wasm, {keys}}}\n"));
    dir
}

pub fn asking(spec: Value) -> Value {
    json!({"apiVersion": "test.example/v1", "kind": "Probe", "metadata": {"name": "p", "namespace": "shop"}, "spec": spec})
}

pub fn eval(arguments: &str, objects: &[Value]) -> Ran {
    bound_with("").eval(arguments, json!(objects).to_string())
}

/// The first result's message, as JSON.
pub fn seen(ran: &Ran) -> Value {
    serde_json::from_str(ran.results("message")[0].as_str().unwrap()).unwrap_or_else(|_| panic!("{ran:?}"))
}

#[test]
fn a_rule_sees_what_it_reads_and_what_the_three_checks_need() {
    let object = json!({
        "apiVersion": "test.example/v1", "kind": "Narrow", "other": 1,
        "metadata": {"name": "n", "labels": {"a": "b"}, "managedFields": [{"manager": "helm"}]},
        "spec": {"items": [{"name": "a", "size": 1}, 7], "a.b": 1, "a": {"b": 2}, "paused": false, "hidden": true},
        "status": {"phase": "Up", "observedGeneration": 1, "hidden": true},
    });
    let expected = json!({
        "apiVersion": "test.example/v1", "kind": "Narrow", "metadata": {"name": "n", "labels": {"a": "b"}},
        "spec": {"items": [{"name": "a"}, 7], "a.b": 1, "paused": false},
        "status": {"phase": "Up", "observedGeneration": 1},
    });
    assert_eq!(seen(&eval("", &[object])), expected);
}

#[test]
fn a_secret_has_no_values_unless_the_binding_grants_them() {
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": "hunter2", "note": "kept"});
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret", "metadata": {"annotations": annotations},
        "data": {"key": "hunter2"}, "stringData": {"key": "hunter2"},
    });
    let escaped = secret.to_string().replace(r#""data""#, r#""d\u0061ta""#);
    let binding = r#"match: {group: "", kind: Secret}"#;
    for input in [secret.to_string(), escaped] {
        let ran = bound_with(binding).eval("", input).exits(0).says("kept");
        assert!(!ran.stdout.contains("hunter2"), "{}", ran.stdout);
    }
    assert_eq!(seen(&bound_with(&format!("{binding}, secrets: true")).eval("", secret.to_string())), secret);
}

#[test]
fn every_object_gets_a_fresh_instance_and_uses_the_same_fuel() {
    // Enough for several threads.
    let objects = vec![asking(json!({"do": "count"})); 300];
    let (first, second) = (eval("", &objects).exits(0), eval("", &objects));
    assert_eq!(first.results("message"), vec!["1"; 300]);
    assert_eq!(first.results("fuel"), vec![first.results("fuel")[0].clone(); 300]);
    assert_eq!(first.stdout, second.stdout);
}

#[test]
fn the_clock_can_be_fixed() {
    assert_eq!(seen(&eval("--now 2001-09-09T03:46:40+02:00", &[asking(json!({"do": "now"}))])), 1_000_000_000);
    eval("--now yesterday", &[]).exits(2).says("2026-09-01T12:00:00Z");
}

#[test]
fn a_rule_for_one_version_is_never_shown_another() {
    let versioned = |version: &str| json!({"apiVersion": format!("test.example/{version}"), "kind": "Versioned"});
    let ran = eval("", &[versioned("v1"), versioned("v2")]).exits(1);
    assert_eq!(ran.results("reason"), ["VersionMismatch", "Probed"]);
}

#[test]
fn a_definition_in_the_input_tells_whether_a_kind_reports_a_status() {
    let probe = asking(json!({"do": "reports-status"}));
    assert_eq!(eval("", std::slice::from_ref(&probe)).results("message"), ["None"]);
    for (version, expected) in [
        (json!({"name": "v1", "subresources": {"status": {}}}), "Some(true)"),
        (json!({"name": "v1", "schema": {"openAPIV3Schema": {"properties": {"status": {}}}}}), "Some(true)"),
        (json!({"name": "v1", "schema": {"openAPIV3Schema": {"properties": {"spec": {}}}}}), "Some(false)"),
        (json!({"name": "v2", "subresources": {"status": {}}}), "None"),
    ] {
        let spec = json!({"group": "test.example", "names": {"kind": "Probe"}, "versions": [version]});
        let crd = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec});
        assert_eq!(eval("", &[probe.clone(), crd]).results("message")[0], expected);
    }
}

#[test]
fn logs_are_shown_on_request() {
    let objects = [asking(json!({"do": "log", "text": "hello", "times": 2}))];
    assert_eq!(eval("", &objects).results("logs"), [Value::Null]);
    assert_eq!(eval("--logs", &objects).results("logs"), [json!(["hello", "hello"])]);
}

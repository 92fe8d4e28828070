//! Lookups that `eval` answers from its input.

use crate::probe::{asking, eval, seen};
use serde_json::{Value, json};

fn pod(namespace: &str, name: &str, app: &str, owner: &str) -> Value {
    let metadata =
        json!({"namespace": namespace, "name": name, "labels": {"app": app}, "ownerReferences": [{"uid": owner}]});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"nodeName": "n"}, "status": {"phase": "Succeeded"}})
}

fn look_up(mut query: Value) -> Value {
    query["do"] = "lookup".into();
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"}});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "shop", "name": "s"}, "data": {"k": "dg=="}});
    let pods = [
        pod("shop", "c", "web", "1"),
        pod("shop", "a", "web", "2"),
        pod("shop", "b", "db", "1"),
        pod("other", "d", "web", "1"),
    ];
    seen(&eval("", &[&[asking(query), node, secret], &pods[..]].concat()))
}

fn names(query: Value) -> String {
    look_up(query).as_array().unwrap().iter().map(|object| object["metadata"]["name"].as_str().unwrap()).collect()
}

#[test]
fn objects_are_found_in_the_same_namespace_and_sorted_by_name() {
    assert_eq!(names(json!({"kind": "Pod", "named": "b"})), "b");
    assert_eq!(names(json!({"kind": "Pod", "named": "d"})), "");
    assert_eq!(names(json!({"kind": "Pod", "ownedBy": "1"})), "bc");
    assert_eq!(names(json!({"kind": "Pod", "labelled": "app=web"})), "ac");
    assert_eq!(names(json!({"kind": "Pod", "labelled": "app in (db,web)"})), "abc");
    assert_eq!(names(json!({"kind": "Pod", "labelled": "app!=web"})), "b");
    assert_eq!(names(json!({"kind": "Node", "named": "n"})), "n");
}

#[test]
fn a_kind_that_is_not_in_the_input_cannot_be_seen() {
    assert_eq!(look_up(json!({"kind": "ConfigMap", "named": "a"})), Value::Null);
}

#[test]
fn what_is_found_is_projected_and_redacted() {
    let pod = &look_up(json!({"kind": "Pod", "named": "a"}))[0];
    assert_eq!((&pod["spec"], &pod["status"]), (&json!({}), &json!({"phase": "Succeeded"})));
    let secret = &look_up(json!({"kind": "Secret", "named": "s"}))[0];
    assert_eq!((&secret["kind"], &secret["data"]), (&json!("Secret"), &Value::Null));
}

#[test]
fn a_lookup_outside_the_manifest_or_the_limits_breaks_the_rule() {
    let ran = eval(
        "",
        &[
            json!({"do": "lookup", "kind": "Service", "named": "a"}),
            json!({"do": "lookup", "kind": "Pod", "named": "a", "times": 65}),
            json!({"do": "lookup", "kind": "Pod", "labelled": "app in web"}),
            json!({"do": "lookup", "kind": "Pod", "named": "a", "times": 64}),
        ]
        .map(asking),
    );
    assert_eq!(json!(ran.exits(1).results("error/kind")), json!(["lookup-denied", "lookup-limit", "rule-error", null]));
}

#[test]
fn lookups_that_return_too_much_break_the_rule() {
    let large = |n: usize| {
        let metadata = json!({"namespace": "shop", "name": n});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"k": "x".repeat(3 << 20)}})
    };
    let probe = asking(json!({"do": "lookup", "kind": "ConfigMap"}));
    let objects: Vec<Value> = [probe].into_iter().chain((0..11).map(large)).collect();
    assert_eq!(eval("", &objects).says("more than 32 MiB").results("error/kind")[0], "lookup-limit");
}

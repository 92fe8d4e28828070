//! Lists, watches and discovery that the server breaks off.

use crate::{A_WHILE, namespace, verdicts, widgets};
use kubehale_tests::Proxy;
use kubehale_tests::play::deployment;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

fn expired() -> Option<String> {
    Proxy::response("410 Gone", &json!({"kind": "Status", "code": 410, "reason": "Expired"}).to_string())
}

#[test]
fn a_list_whose_continue_token_expires_starts_again() {
    let ns = namespace();
    let item = |number| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("c{number}"), "labels": {"app": "shop"}}});
    let items: Vec<Value> = (0..510).map(item).collect();
    ns.write("all.json", json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    ns.kubectl("create --validate=false -f all.json");
    let proxy = Proxy::start(&ns);
    let mut once = expired();
    proxy.intercept(move |request| once.take_if(|_| request.contains("&continue=")));
    let ran = ns.kubehale("check cm -l app=shop --kubeconfig proxy.kubeconfig -o json").exits(0);
    assert_eq!((verdicts(&ran).len(), proxy.requests("/configmaps?limit=").len()), (510, 4));
}

#[test]
fn a_flap_that_an_expired_watch_missed_starts_the_stable_time_anew() {
    let ns = namespace();
    let object = widgets(&ns, &["a"]) + "/a";
    let proxy = Proxy::start(&ns);
    proxy.intercept(|request| expired().filter(|_| request.contains("/widgets?watch=1")));
    let mut waiting = ns.start(&format!("wait {object} --stable-for 12s --kubeconfig proxy.kubeconfig"), "");
    waiting.until("is progressing");
    ns.set_ready(&object, 1, true);
    waiting.until("is healthy").keeps_running(A_WHILE * 2).signal("STOP");
    ns.set_ready(&object, 1, false);
    let before_recovery = Instant::now();
    ns.set_ready(&object, 1, true);
    waiting.signal("CONT");
    waiting.finish().exits(0);
    assert!(before_recovery.elapsed() >= Duration::from_secs(12));
}

#[test]
fn a_sweep_does_not_skip_a_group_whose_discovery_was_turned_away() {
    let ns = namespace();
    ns.apply(deployment("web", "app", 1));
    let proxy = Proxy::start(&ns);
    let groups =
        json!({"kind": "APIGroupList", "groups": [{"name": "apps", "versions": [{"groupVersion": "apps/v1"}]}]});
    for refusal in ["429 Too Many Requests\r\nRetry-After: 1", "500 Internal Server Error"] {
        let (groups, mut once) = (groups.to_string(), Proxy::response(refusal, ""));
        proxy.intercept(move |request| match request {
            "GET /apis" => Proxy::response("200 OK", &groups),
            _ => once.take_if(|_| request == "GET /apis/apps/v1"),
        });
        let ran = ns.kubehale("check --kubeconfig proxy.kubeconfig -o json").exits(1);
        assert!(verdicts(&ran).contains(&"Deployment/web progressing".into()), "{}", ran.stdout);
    }
}

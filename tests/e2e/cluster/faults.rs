use crate::{A_WHILE, namespace, verdicts, widgets};
use kubehale_tests::play::Reports;
use kubehale_tests::{Cluster, Proxy};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

#[test]
fn an_expired_watch_is_followed_by_a_list() {
    let ns = namespace();
    let object = widgets(&ns, &["a"]) + "/a";
    let proxy = Proxy::start(&ns);
    let mut waiting = ns.start(&format!("wait {object} --kubeconfig proxy.kubeconfig"), "");
    proxy.until_requests("/widgets?watch=1", 1);
    // A new schema makes the server end the kind's watches and drop its history.
    waiting.signal("STOP");
    for field in ["first", "second"] {
        let mut crd = ns.crd("Widget", Reports::BySubresource);
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"][field] = json!({"type": "string"});
        ns.apply(crd);
        waiting.keeps_running(A_WHILE * 4);
        ns.kubectl(&format!("label {object} {field}=unseen"));
    }
    ns.set_ready(&object, 1, false);
    waiting.signal("CONT");
    proxy.until_requests("/widgets?limit=", 2);
    waiting.until("is degraded");
    ns.set_ready(&object, 1, true);
    waiting.finish().exits(0);
}

#[test]
fn a_busy_server_is_left_alone_for_as_long_as_it_asks() {
    let ns = namespace();
    ns.kubectl("create cm a");
    let proxy = Proxy::start(&ns);
    let (times, mut refused) = (Arc::new(Mutex::new(Vec::new())), Vec::new());
    let lists = Arc::clone(&times);
    proxy.intercept(move |request| {
        lists.lock().unwrap().extend(request.contains("/configmaps?limit=").then(Instant::now));
        let is_new = !refused.contains(&request.to_owned());
        refused.push(request.to_owned());
        Proxy::response("429 Too Many Requests\r\nRetry-After: 2", "").filter(|_| is_new)
    });
    ns.kubehale("check cm/a --kubeconfig proxy.kubeconfig").exits(0);
    let times = times.lock().unwrap();
    assert!(times[1] - times[0] >= Duration::from_secs(2));
}

#[test]
fn a_restarted_server_is_asked_anew() {
    let cluster = Cluster::start(&[("NO_KCM", "1")]);
    let ns = cluster.namespace();
    let of_type = widgets(&ns, &["a", "b"]);
    let [a, b] = ["a", "b"].map(|name| format!("{of_type}/{name}"));
    ns.set_ready(&a, 1, true);
    let mut waiting = ns.start(&format!("wait {a} {b}"), "");
    let mut stable = ns.start(&format!("wait {a} --stable-for 4m -o json"), "");
    waiting.until("b is progressing");
    stable.keeps_running(A_WHILE);

    cluster.script("kill");
    waiting.until("a is unknown: ClusterUnavailable");
    stable.until("ClusterUnavailable").signal("INT");
    assert_eq!(verdicts(&stable.finish().exits(130)), ["Widget/a unknown"]);
    ns.kubehale(&format!("wait {a}")).exits(2).says("cannot reach the API server");

    waiting.signal("STOP");
    cluster.script("revive");
    ns.until(&format!("get {a}"), |_| true);
    ns.set_ready(&a, 1, false);
    ns.set_ready(&b, 1, true);
    waiting.signal("CONT");
    waiting.until("a is degraded").keeps_running(A_WHILE);
    ns.set_ready(&a, 1, true);
    waiting.finish().exits(0);
}

#[test]
fn what_a_silent_watch_last_said_does_not_pass() {
    let ns = namespace();
    let (object, later) = (widgets(&ns, &["a"]) + "/a", ns.custom("Gadget", "b"));
    ns.set_ready(&object, 1, true);
    ns.write("later.json", later.to_string());
    let proxy = Proxy::start(&ns);
    let mut waiting = ns.start(&format!("wait {object} -f later.json --kubeconfig proxy.kubeconfig"), "");
    proxy.until_requests("/widgets?watch=1", 1);
    waiting.keeps_running(A_WHILE);

    // The widget's watch is dead, and those of the new kind will be alive.
    proxy.freeze();
    ns.set_ready(&object, 1, false);
    ns.install(&ns.crd("Gadget", Reports::Nothing));
    ns.apply(later);
    waiting.until("b is healthy").until("a is degraded").keeps_running(A_WHILE);

    proxy.freeze();
    ns.set_ready(&object, 1, true);
    waiting.finish().exits(0);
    assert!(proxy.requests("/widgets?limit=").len() >= 3);
}

#[test]
fn a_broken_aggregated_api_holds_up_only_its_own_kinds() {
    let ns = namespace();
    ns.apply(kubehale_tests::play::deployment("web", "app", 0));
    let proxy = Proxy::start(&ns);
    let fetch = |path: &str, accept: &str| -> Value {
        ns.run(&format!("curl -fs --noproxy * -H Accept:application/json{accept} {}{path}", proxy.url), "").json()
    };
    let mut aggregated = fetch("/apis", ";g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList");
    let stale = json!({"metadata": {"name": "metrics.example"}, "versions": [{"version": "v1", "freshness": "Stale"}]});
    let items = aggregated["items"].as_array_mut().unwrap();
    items.retain(|group| group["metadata"]["name"] == "apps");
    items.push(stale);
    let mut one_by_one = fetch("/apis", "");
    let groups = one_by_one["groups"].as_array_mut().unwrap();
    groups.retain(|group| group["name"] == "apps");
    groups.push(json!({"name": "metrics.example", "versions": [{"groupVersion": "metrics.example/v1"}]}));

    for document in [aggregated, one_by_one] {
        proxy.intercept(move |request| match request {
            "GET /apis" => Proxy::response("200 OK", &document.to_string()),
            _ => Proxy::response("503 Service Unavailable", "").filter(|_| request.contains("metrics.example")),
        });
        let swept = ns.kubehale("wait --kubeconfig proxy.kubeconfig -o json").exits(0);
        assert_eq!(verdicts(&swept), ["Deployment/web healthy"]);
        assert_eq!(swept.json()["skipped"], json!(["metrics.example/v1"]));
        for gauges in ["gauges.metrics.example", "gauges.metrics"] {
            let deletion = format!("wait {gauges}/a --for delete --timeout 1s --kubeconfig proxy.kubeconfig");
            ns.kubehale(&deletion).exits(3).says("does not answer");
        }
    }
}

#[test]
fn an_object_that_is_made_again_is_judged_anew() {
    let ns = namespace();
    ns.apply(kubehale_tests::play::job("migrate"));
    let mut waiting = ns.start("wait job/migrate cm/later", "");
    waiting.until("migrate is progressing");
    ns.end_job("migrate", 0);
    waiting.until("migrate is healthy");
    ns.kubectl("delete job migrate --cascade=foreground");
    ns.apply(kubehale_tests::play::job("migrate"));
    ns.kubectl("create cm later");
    waiting.until("later is healthy").keeps_running(A_WHILE);
    ns.end_job("migrate", 1);
    waiting.finish().exits(1);
}

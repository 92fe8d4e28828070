use crate::{A_WHILE, assert_says, condition, installed, ready_with_check, running, until};
use kubehale_tests::play::{deployment, job};
use kubehale_tests::repo;
use serde_json::json;

#[test]
fn the_conditions_follow_a_deployment_through_its_life() {
    let (ns, replica) = running();
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    ns.apply(ns.health_check("web", json!({"targets": [target]})));
    until(&ns, "hc/web", "Healthy=Unknown Installed=False Ready=False Progressing=False");

    ns.apply(deployment("web", "app:1", 1));
    let old_pod = ns.new_pods("app=web", 1).remove(0);
    until(&ns, "hc/web", "Healthy=False Installed=True Progressing=True");
    ns.attempt("kubectl wait hc/web --for=condition=Ready --timeout=1s", "").exits(1);
    ns.run_pods("app=web", 1);
    ns.kubectl("wait hc/web --for=condition=Ready --timeout=90s");
    let ready = until(&ns, "hc/web", "Healthy=True Progressing=False Stalled=False");
    assert_eq!((&ready["counts"], &ready["worst"]), (&json!({"healthy": 1}), &json!([])));
    assert_eq!(
        ns.kubectl("get hc web --no-headers").stdout.split_whitespace().take(7).collect::<Vec<_>>(),
        ["web", "True", "True", "False", "1", "1", "Passing"]
    );

    std::thread::sleep(A_WHILE);
    ns.apply(deployment("web", "app:2", 1));
    let new_pod = ns.new_pods("app=web", 1).remove(0);
    let rolling = until(&ns, "hc/web", "Healthy=True Progressing=True Ready=False");
    assert_eq!(condition(&rolling, "Healthy"), condition(&ready, "Healthy"));

    for pod in [old_pod, new_pod] {
        ns.set_pod(&pod, "Running", json!({"waiting": {"reason": "CrashLoopBackOff"}}));
    }
    let crashing = until(&ns, "hc/web", "Healthy=False/CrashLoopBackOff Ready=False Stalled=False");
    assert_says(&crashing, "Healthy", "Pod web-");
    assert_eq!((&crashing["worst"][0]["status"], &crashing["counts"]), (&json!("degraded"), &json!({"degraded": 1})));
    ns.until("events --for healthcheck/web --types Warning", |events| events.contains("CrashLoopBackOff"));
    let healthy = format!(
        r#"kubehale_check_condition{{kind="HealthCheck",namespace="{}",name="web",type="Healthy"}} 0"#,
        ns.name
    );
    assert!(replica.get("/metrics").contains(&healthy));
}

#[test]
fn neither_a_new_check_nor_a_new_revision_looks_ready_before_it_is_judged() {
    let ns = installed("");
    ready_with_check(&ns, "Widget", "shop");
    assert_eq!(ns.kubectl("get hc shop -o json").json()["status"], json!({"observedGeneration": -1}));
    ns.kubehale("check hc/shop").exits(1);
    let replica = ns.start_controller("");
    until(&ns, "hc/shop", "Ready=True");
    ns.kubehale("check hc/shop").exits(0);

    drop(replica);
    ns.kubectl(r#"patch hc shop --type merge -p {"spec":{"revision":2}}"#);
    ns.attempt("kubectl wait hc/shop --for=condition=Ready --timeout=1s", "").exits(1);
    let _replica = ns.start_controller("");
    assert_eq!(until(&ns, "hc/shop", "Ready=True")["observedGeneration"], 2);
}

#[test]
fn nothing_is_written_while_no_verdict_changes() {
    let (ns, replica) = running();
    let widget = ready_with_check(&ns, "Widget", "shop");
    until(&ns, "hc/shop", "Ready=True");
    std::thread::sleep(A_WHILE);
    let writes = replica.metric("kubehale_status_writes_total");
    ns.kubectl(&format!("annotate {widget} hc/shop note=new"));
    std::thread::sleep(A_WHILE);
    assert!(writes > 0 && replica.metric("kubehale_status_writes_total") == writes);

    ns.set_status("hc/shop", json!({"conditions": []}));
    until(&ns, "hc/shop", "Ready=True");
    ns.kubectl("delete hc shop");
    ns.until("get hc", |_| !replica.get("/metrics").contains(r#"name="shop""#));
}

#[test]
fn a_selector_must_match_and_a_failed_job_stalls_the_check_while_the_rest_serves() {
    let (ns, _replica) = running();
    let jobs = json!({"apiVersion": "batch/v1", "kind": "Job", "selector": {"matchLabels": {"job-name": "migrate"}}});
    let web = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    ns.apply(ns.health_check("shop", json!({"targets": [web, jobs]})));
    ns.apply(deployment("web", "app", 1));
    ns.run_pods("app=web", 1);
    assert_says(&until(&ns, "hc/shop", "Healthy=True Installed=False Ready=False"), "Ready", "job-name");
    ns.apply(job("migrate"));
    ns.end_job("migrate", 1);
    until(&ns, "hc/shop", "Healthy=True Installed=True Ready=False Stalled=True");
}

#[test]
fn a_bad_spec_is_refused_or_stalls() {
    let (ns, _replica) = running();
    let refused = |spec| ns.attempt("kubectl apply -f -", ns.health_check("bad", spec).to_string()).exits(1);
    refused(json!({"revision": "1"})).says("give targets or a helmRelease");
    refused(json!({"targets": [{"apiVersion": "v1", "kind": "Pod"}]})).says("either a name or a selector");
    let pods = |selector| json!({"apiVersion": "v1", "kind": "Pod", "selector": selector});
    for (operator, values) in [("NotIn", json!([])), ("Exists", json!(["web"]))] {
        let expression = json!({"key": "app", "operator": operator, "values": values});
        refused(json!({"targets": [pods(json!({"matchExpressions": [expression]}))]})).says("give values with In");
    }
    for (target, problem) in [
        (json!({"apiVersion": "v1", "kind": "Deployment", "name": "web"}), "the cluster has no kind v1 Deployment"),
        (json!({"apiVersion": "v1", "kind": "Job", "selector": {}}), "the cluster has no kind v1 Job"),
        (pods(json!({"matchLabels": {"app!": "web"}})), r#"selector.matchLabels: "app!" is not"#),
    ] {
        ns.apply(ns.health_check("bad", json!({"targets": [pods(json!({})), target]})));
        let status = until(&ns, "hc/bad", "Stalled=True/InvalidTarget Ready=False");
        assert_says(&status, "Ready", &format!("spec.targets[1]: {problem}"));
    }
}

#[test]
fn the_checks_that_earlier_versions_stored_are_accepted_and_judged() {
    let ns = installed("--set rbac.helmReleases=true");
    let stored = std::fs::read_to_string(repo("tests/e2e/controller/v1alpha1.yaml")).unwrap();
    ns.run("kubectl apply --validate=strict -f -", stored.replace("SHARD", &ns.name));
    let _replica = ns.start_controller("");
    for check in ["hc/stored".into(), format!("chc/{}", ns.name)] {
        assert_eq!(until(&ns, &check, "Installed=False")["counts"], json!({"missing": 3}));
    }
}

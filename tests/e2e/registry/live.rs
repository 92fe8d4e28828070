//! The vendor's rule reaches a live cluster through its CRD.

use crate::support::*;
use kubehale_tests::{Cluster, Namespace, Registry, build_dir};
use serde_json::json;

/// Installs a CRD that names `rule`, in a group of the namespace's own, and a Widget `w` in `w.json`.
fn install(namespace: &Namespace, rule: &str, version: &str) -> String {
    let group = group(namespace);
    namespace.apply(crd(&group, rule));
    namespace.kubectl(&format!("wait --for condition=Established crd/widgets.{group}"));
    let widget = json!({"apiVersion": format!("{group}/{version}"), "kind": "Widget", "metadata": {"name": "w"}, "spec": {"replicas": 2}});
    namespace.write("w.json", widget.to_string());
    namespace.kubectl("apply -f w.json");
    format!("widgets.{group}/w")
}

fn group(namespace: &Namespace) -> String {
    format!("{}.acme.example", namespace.name)
}

fn operator(namespace: &Namespace, who: &str) -> kubehale_tests::Workdir {
    let dir = user().env("KUBECONFIG", namespace.path(format!("{who}.kubeconfig")));
    dir.write("w.json", std::fs::read(namespace.path("w.json")).unwrap());
    dir
}

#[test]
fn from_a_new_rule_to_the_vendors_verdict_and_on_without_the_registry() {
    let (namespace, registry) = (Cluster::shared().namespace(), Registry::start());
    let vendor = kubehale_tests::Workdir::new().env("CARGO_TARGET_DIR", build_dir().join("test-rules"));
    for step in [&format!("new . --group {} --kind Widget", group(&namespace)), "build", "test"] {
        vendor.kubehale(step).exits(0);
    }
    let widget = install(&namespace, &push(&vendor, &format!("{}/acme/widget", registry.host)), "v1");
    let (dir, trust) = (operator(&namespace, "admin"), format!("--trust oci://{}/acme/", registry.host));
    let wait = format!("wait {widget} {trust} -o json");

    let mut waiting = dir.start(&wait, "");
    waiting.keeps_running(std::time::Duration::from_secs(1));
    namespace
        .set_status(&widget, json!({"observedGeneration": 1, "conditions": [{"type": "Ready", "status": "True"}]}));
    assert_eq!(waiting.finish().exits(0).results("rule/name"), ["widget-health"]);

    drop(registry);
    assert_eq!(dir.kubehale(&wait).exits(0).results("rule/name"), ["widget-health"]);
    operator(&namespace, "admin").kubehale(&wait).exits(2).says("cannot fetch");
    let untrusted = dir.kubehale(&format!("wait {widget} -o json")).exits(0).says("pass --trust oci://");
    assert!(untrusted.results("rule/name") == ["generic"] && untrusted.results("rule/skipped")[0].is_string());
    dir.kubehale(&format!("wait {widget} --require-rule")).exits(2).says("not trusted");
}

#[test]
fn a_manifest_that_names_v1beta1_is_judged_as_v1() {
    let (vendor, namespace, registry) = (user(), Cluster::shared().namespace(), Registry::start());
    let (group, trust) = (group(&namespace), format!("--trust oci://{}/", registry.host));
    let rule_for = |version: &str| {
        rebuild(
            &vendor,
            &format!("{{name: for-{version}, match: [{{group: {group}, version: {version}, kind: Widget}}]}}"),
        );
        push(&vendor, &format!("{}/acme/widget", registry.host))
    };
    let widget = install(&namespace, &rule_for("v1"), "v1beta1");
    namespace.set_status(&widget, json!({"readyReplicas": 1, "conditions": [{"type": "Ready", "status": "True"}]}));
    let dir = operator(&namespace, "admin");
    let ran = dir.kubehale(&format!("check -f w.json {trust} -o json"));
    assert_eq!(ran.results("apiVersion"), [format!("{group}/v1")]);
    is_vendors(ran);
    let winner = &dir.kubehale(&format!("which {group}/Widget {trust} -o json")).exits(0).json()["winner"];
    assert_eq!((&winner["rule"], &winner["level"]), (&"for-v1".into(), &"crd".into()));

    install(&namespace, &rule_for("v2"), "v1beta1");
    dir.kubehale(&format!("check -f w.json {trust}")).exits(2).says("v2");
}

#[test]
fn a_crd_that_cannot_be_read_is_reported_as_skipped() {
    let (namespace, registry) = (Cluster::shared().namespace(), Registry::start());
    let widget = install(&namespace, &registry.push_widget(&user(), "acme/widget"), "v1");
    namespace.kubectl(&format!("create role reader --verb get,list,watch --resource widgets.{}", group(&namespace)));
    namespace.kubectl("create rolebinding reader --role reader --group system:authenticated");
    namespace.until(&format!("get {widget} --kubeconfig user.kubeconfig"), |_| true);
    let dir = operator(&namespace, "user");
    let ran = dir.kubehale("check -f w.json -o json").exits(1).says("warning: cannot tell whether the CRD");
    assert!(ran.results("rule/skipped")[0].is_string());
    dir.kubehale("check -f w.json --require-rule").exits(2).says("cannot tell whether the CRD");
}

#[test]
fn the_controller_fetches_the_rule_of_a_trusted_crd_and_follows_the_annotation() {
    let (vendor, namespace, registry) = (user(), Cluster::shared().namespace(), Registry::start());
    let (group, repository) = (namespace.group(), format!("{}/acme/widget", registry.host));
    let key = key_pair(&vendor, "vendor");
    let release = |version: &str| {
        rebuild(&vendor, &format!("{{name: widget, version: {version}, match: [{{group: {group}, kind: Widget}}]}}"));
        push(&vendor, &repository)
    };
    let (signed, unsigned) = (release("1.0.0"), release("2.0.0"));
    sign(&vendor, "vendor", FORMATS[0], &signed);

    namespace.install_controller("");
    let trust = json!({"trust": [{"source": format!("oci://{}/acme/", registry.host), "key": key}]});
    namespace.write("rules/kubehale.yaml", trust.to_string());
    let _replica = namespace.start_controller("");
    let widget = format!("{}/w", namespace.install(&crd(&group, &signed)));
    let mut target = json!({"apiVersion": format!("{group}/v1"), "kind": "Widget"});
    namespace.apply(json!({"apiVersion": target["apiVersion"], "kind": "Widget", "metadata": {"name": "w"}, "spec": {"replicas": 2}}));
    let ready = |replicas: u32| {
        let status = json!({"readyReplicas": replicas, "conditions": [{"type": "Ready", "status": "True"}]});
        namespace.set_status(&widget, status);
    };
    let until = |field: &str, text: &str| {
        let path = format!(r#"{{.status.conditions[?(@.type=="Ready")].{field}}}"#);
        namespace.until(&format!("get hc shop -o jsonpath={path}"), |found| found.contains(text));
    };
    ready(1);
    target["name"] = "w".into();
    namespace.apply(namespace.health_check("shop", json!({"targets": [target]})));
    until("reason", "ScalingUp");
    ready(2);
    until("status", "True");

    namespace.apply(crd(&group, &unsigned));
    until("message", "it has no signature");
    until("status", "Unknown");
}

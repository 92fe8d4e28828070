use crate::{A_WHILE, ready_with_check, running, until};
use kubehale_tests::{Cluster, Namespace};
use serde_json::Value;

#[test]
fn every_check_is_right_after_a_restart_of_the_api_server() {
    let cluster = Cluster::start(&[("NO_KCM", "1")]);
    let ns = cluster.namespace();
    ns.install_controller("");
    let replica = ns.start_controller("");
    let widget = ready_with_check(&ns, "Widget", "shop");
    ready_with_check(&ns, "Gadget", "other");
    until(&ns, "hc/shop", "Ready=True");
    until(&ns, "hc/other", "Ready=True");

    cluster.script("kill");
    std::thread::sleep(A_WHILE);
    assert!(replica.get("/healthz").starts_with("HTTP/1.1 200"));
    cluster.script("revive");
    ns.until(&format!("get {widget}"), |_| true);
    ns.set_ready(&widget, 1, false);
    until(&ns, "hc/shop", "Ready=False/BackendDown");
    ready_with_check(&ns, "Sprocket", "new");
    until(&ns, "hc/new", "Ready=True");
    until(&ns, "hc/other", "Ready=True");
}

fn open_watches(ns: &Namespace, plural: &str) -> u32 {
    let (metrics, group) = (ns.kubectl("get --raw /metrics").stdout, ns.group());
    let parts =
        ["apiserver_longrunning_requests{".into(), format!("group=\"{group}\""), format!("resource=\"{plural}\"")];
    let samples = metrics.lines().filter(|line| parts.iter().all(|part: &String| line.contains(part)));
    samples.map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap()).sum()
}

#[test]
fn checks_share_a_watch_that_ends_with_the_last_of_them() {
    // With no controller manager, whose garbage collector watches every kind.
    let cluster = Cluster::start(&[("NO_KCM", "1")]);
    let ns = cluster.namespace();
    ns.install_controller("");
    let _replica = ns.start_controller("");
    for name in ["a", "b", "c"] {
        ready_with_check(&ns, "Widget", name);
        until(&ns, &format!("hc/{name}"), "Ready=True");
    }
    ns.until("get hc", |_| open_watches(&ns, "widgets") == 1);
    ns.kubectl("delete hc --all");
    ns.until("get hc", |_| open_watches(&ns, "widgets") == 0);
}

#[test]
fn a_deleted_crd_makes_its_targets_missing_until_it_is_back() {
    let (ns, _replica) = running();
    ready_with_check(&ns, "Widget", "shop");
    let gadget = ready_with_check(&ns, "Gadget", "other");
    until(&ns, "hc/shop", "Ready=True");

    ns.kubectl(&format!("delete crd widgets.{}", ns.group()));
    until(&ns, "hc/shop", "Installed=False/KindNotFound Healthy=Unknown Ready=False");
    ns.set_ready(&gadget, 1, false);
    until(&ns, "hc/other", "Ready=False/BackendDown");

    ready_with_check(&ns, "Widget", "shop");
    until(&ns, "hc/shop", "Ready=True Installed=True");
}

/// A watch can only be made to lag behind a proxy, and that one passes no writes. So this sends the
/// deploy and its revision as close together as they can come, and reads every version of the check.
#[test]
fn no_revision_is_ready_on_the_strength_of_the_one_before() {
    let (ns, _replica) = running();
    let widget = ready_with_check(&ns, "Widget", "shop");
    until(&ns, "hc/shop", "Ready=True");
    let format = r#"-o=jsonpath={.status.observedGeneration}={.status.conditions[?(@.type=="Ready")].status}{"\n"}"#;
    let mut seen = kubehale_tests::Running::start(ns.command("kubectl").args(["get", "hc/shop", "-w", format]), b"");
    seen.until("1=True");
    for generation in 2..5 {
        let (mut object, mut check): (Value, Value) =
            (ns.custom("Widget", "shop"), crate::check_on(&ns, "Widget", "shop"));
        (object["spec"]["size"], check["spec"]["revision"]) = (generation.into(), generation.into());
        ns.apply(format!("{object}\n{check}"));
        let log = seen.until(&format!("{generation}=False")).output();
        assert!(!log.contains(&format!("{generation}=True")), "{log}");
        ns.set_ready(&widget, generation, true);
        seen.until(&format!("{generation}=True"));
    }
}

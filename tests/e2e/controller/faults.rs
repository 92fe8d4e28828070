use crate::{A_WHILE, installed, ready_with_check, running, until};
use kubehale_tests::{Cluster, Namespace, Proxy, Running};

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

#[test]
fn a_watch_that_lags_cannot_pass_the_last_deploy_for_a_new_revision() {
    let ns = installed("");
    let proxy = Proxy::start(&ns);
    ns.write("controller.kubeconfig", std::fs::read(ns.path("proxy.kubeconfig")).unwrap());
    let _replica = ns.start_controller("");
    let widget = ready_with_check(&ns, "Widget", "shop");
    let columns = r#"-o=jsonpath={.status.observedGeneration}={.status.conditions[?(@.type=="Ready")].status}{"\n"}"#;
    let mut seen = Running::start(ns.command("kubectl").args(["get", "hc/shop", "-w", columns]), b"");
    seen.until("1=True");
    proxy.until_requests("/v1/widgets?watch=1", 1);

    proxy.freeze_only("/v1/widgets?watch=1");
    ns.kubectl(&format!(r#"patch {widget} --type merge -p {{"spec":{{"size":2}}}}"#));
    ns.kubectl(r#"patch hc shop --type merge -p {"spec":{"revision":2}}"#);
    let log = seen.until("2=False").output();
    assert!(!log.contains("2=True"), "{log}");
    ns.set_ready(&widget, 2, true);
    seen.until("2=True");
}

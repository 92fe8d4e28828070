use crate::{A_WHILE, check_on, installed, ready_with_check, until};
use serde_json::json;

const WRITES: &str = "kubehale_status_writes_total";

#[test]
fn a_standby_takes_over_from_a_leader_that_is_killed_or_stopped() {
    let ns = installed("");
    let widget = ready_with_check(&ns, "Widget", "shop");
    let first = ns.start_controller("");
    until(&ns, "hc/shop", "Ready=True");
    let mut second = ns.start_controller("");
    ns.set_ready(&widget, 1, false);
    until(&ns, "hc/shop", "Ready=False");
    ns.until("get leases", |_| [&first, &second].iter().all(|it| it.get("/readyz").starts_with("HTTP/1.1 200")));
    assert_eq!([first.metric("kubehale_leader"), second.metric("kubehale_leader"), second.metric(WRITES)], [1, 0, 0]);

    drop(first);
    ns.set_ready(&widget, 1, true);
    until(&ns, "hc/shop", "Ready=True");

    second.process.signal("TERM");
    second.process.until("stopped");
    let holder = ns.kubectl(&format!("get lease {0}-{0} -o jsonpath={{.spec.holderIdentity}}", ns.name)).stdout;
    assert_eq!(holder, "");
}

#[test]
fn a_forbidden_lease_is_one_sentence_with_the_way_out() {
    let ns = installed("");
    ns.kubectl(&format!("delete rolebinding {}", ns.name));
    let may_create = "kubectl --kubeconfig controller.kubeconfig auth can-i create leases";
    ns.until("get leases", |_| ns.attempt(may_create, "").code == Some(1));
    let log = ns.start_controller("").process.until("is forbidden").until("the chart's Role").output();
    assert!(!log.contains("Status {"), "{log}");
}

#[test]
fn two_shards_never_write_the_same_check() {
    let ns = installed("");
    let widget = ready_with_check(&ns, "Widget", "shop");
    let mut unclaimed = check_on(&ns, "Widget", "unclaimed");
    unclaimed["metadata"]["labels"] = json!({});
    ns.apply(unclaimed);
    let (first, mut second) = (ns.start_controller(""), ns.start_controller("-b"));
    second.process.until("leading");
    until(&ns, "hc/shop", "Ready=True");
    std::thread::sleep(A_WHILE);
    let writes = first.metric(WRITES);
    assert!(writes > 0 && second.metric(WRITES) == 0);

    ns.kubectl(&format!("label hc shop --overwrite kubehale.dev/shard={}-b", ns.name));
    ns.until("get hc", |_| !first.get("/metrics").contains(r#"name="shop""#));
    ns.set_ready(&widget, 1, false);
    until(&ns, "hc/shop", "Ready=False");
    std::thread::sleep(A_WHILE);
    assert!(first.metric(WRITES) == writes && second.metric(WRITES) > 0);
    assert_eq!(ns.kubectl("get hc unclaimed -o json").json()["status"], json!({"observedGeneration": -1}));
}

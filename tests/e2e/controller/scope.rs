use crate::{assert_says, running, until};
use kubehale_tests::Cluster;
use kubehale_tests::play::deployment;
use serde_json::json;

#[test]
fn only_a_cluster_check_sees_beyond_a_namespace() {
    let ((ns, _replica), other) = (running(), Cluster::shared().namespace());
    let mut web = deployment("web", "app", 0);
    web["metadata"]["labels"] = json!({"from": other.name});
    other.apply(web);
    let targets = json!([
        {"apiVersion": "apps/v1", "kind": "Deployment", "selector": {"matchLabels": {"from": other.name}}},
        {"apiVersion": "apps/v1", "kind": "Deployment", "namespace": other.name, "name": "web"},
        {"apiVersion": "v1", "kind": "Namespace", "name": other.name},
    ]);
    let mut check = ns.health_check(&ns.name, json!({"targets": targets}));
    ns.apply(&check);
    check["kind"] = "ClusterHealthCheck".into();
    ns.apply(&check);

    assert_eq!(until(&ns, &format!("chc/{}", ns.name), "Ready=True")["counts"], json!({"healthy": 2}));
    let confined = until(&ns, &format!("hc/{}", ns.name), "Ready=False Healthy=Unknown/OutsideNamespace");
    assert_eq!(confined["counts"], json!({"missing": 2, "unknown": 1}));
}

#[test]
fn by_default_no_secret_can_be_read_and_nothing_else_written() {
    let (ns, _replica) = running();
    ns.apply(ns.health_check("shop", json!({"helmRelease": "shop"})));
    ns.apply(ns.health_check("key", json!({"targets": [{"apiVersion": "v1", "kind": "Secret", "selector": {}}]})));
    for (check, field, value) in
        [("hc/shop", "spec.helmRelease: ", "rbac.helmReleases"), ("hc/key", "spec.targets[0]: ", "rbac.extraRead")]
    {
        let status = until(&ns, check, "Ready=Unknown/CannotRead Healthy=Unknown");
        [field, "list secrets", value].iter().for_each(|text| assert_says(&status, "Ready", text));
    }
    for right in ["get secrets", "patch deployments", "update healthchecks", "patch leases/other"] {
        ns.attempt(&format!("kubectl --kubeconfig controller.kubeconfig auth can-i {right}"), "").exits(1).says("no");
    }
}

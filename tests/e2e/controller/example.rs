use crate::until;
use kubehale_tests::play::deployment;
use kubehale_tests::{Cluster, Running, binary, repo};
use serde_json::json;

#[test]
fn the_example_operator_puts_healthy_on_its_own_resource() {
    let ns = Cluster::shared().namespace();
    ns.apply(std::fs::read_to_string(repo("examples/operator/crd.yaml")).unwrap());
    ns.until("get apps.operator.example", |_| true);
    let _operator = Running::start(&mut ns.command(binary("kubehale-example-operator")), b"");
    ns.apply(json!({"apiVersion": "operator.example/v1", "kind": "App", "metadata": {"name": "shop"}}));
    until(&ns, "apps.operator.example/shop", "Healthy=Unknown Installed=False");

    let mut shop = deployment("shop", "app", 1);
    shop["metadata"]["labels"] = json!({"app": "shop"});
    ns.apply(shop);
    ns.run_pods("app=shop", 1);
    until(&ns, "apps.operator.example/shop", "Healthy=True Installed=True Progressing=False");
}

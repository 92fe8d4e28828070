//! Scripts and expressions on live objects.

use kubehale_tests::{Cluster, Namespace};
use serde_json::{Value, json};

/// A namespace with the Lamp `a` of a group of its own, at generation 2 and in phase `Lit`.
fn with_lamp(group: &str, annotations: Value, observed_generation: i64) -> Namespace {
    let namespace = Cluster::shared().namespace();
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    namespace.apply(json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("lamps.{group}"), "annotations": annotations},
        "spec": {
            "group": group, "scope": "Namespaced", "names": {"kind": "Lamp", "plural": "lamps"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema, "subresources": {"status": {}}}],
        },
    }));
    namespace.until(&format!("get lamps.{group}"), |_| true);
    for size in [1, 2] {
        let api_version = format!("{group}/v1");
        namespace.apply(
            json!({"apiVersion": api_version, "kind": "Lamp", "metadata": {"name": "a"}, "spec": {"size": size}}),
        );
    }
    namespace
        .set_status(&format!("lamps.{group}/a"), json!({"phase": "Lit", "observedGeneration": observed_generation}));
    namespace
}

#[test]
fn a_stale_status_does_not_pass_a_script_unless_the_config_says_so() {
    let namespace = with_lamp("stale.scripts.example", json!({}), 1);
    let rule = "rules:\n- match: {group: '*', kind: Lamp}\n  lua: return {status = 'Healthy'}\n";
    let target = "lamps.stale.scripts.example/a";
    namespace.write("kubehale.yaml", rule);
    namespace.kubehale(&format!("check {target}")).exits(1).says("GenerationNotObserved");
    namespace.kubehale(&format!("check {target} --success status.phase=Lit")).exits(1).says("GenerationNotObserved");
    for off in ["checkGeneration: false", "  checkGeneration: false"] {
        namespace.write("kubehale.yaml", format!("{rule}{off}")).kubehale(&format!("check {target}")).exits(0);
    }

    let mut wait = namespace.write("kubehale.yaml", rule).start(&format!("wait {target}"), "");
    wait.until("GenerationNotObserved");
    namespace.set_status(target, json!({"observedGeneration": 2}));
    wait.finish().exits(0);
}

#[test]
fn a_live_crds_cel_judges_its_kind() {
    let annotations = json!({"kubehale.dev/cel": "current: status.phase == 'Lit'"});
    let namespace = with_lamp("annotated.scripts.example", annotations, 2);
    let ran = namespace.kubehale("check lamps.annotated.scripts.example/a -o json").exits(0);
    assert_eq!(ran.results("rule")[0]["name"], "cel");
}

#[test]
fn from_uses_the_expressions_of_its_file() {
    let namespace = with_lamp("flux.scripts.example", json!({}), 2);
    let kustomization = |failed: &str| {
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: shop}}\nspec:
  healthChecks: [{{apiVersion: flux.scripts.example/v1, kind: Lamp, name: a}}]
  healthCheckExprs:
    - apiVersion: flux.scripts.example/v1
      current: 'false'
      failed: {failed}"
        )
    };
    namespace.write("shop.yaml", kustomization("status.phase == 'Lit'"));
    let ran = namespace.kubehale("check --from shop.yaml -o json").exits(1);
    assert!(ran.results("status").contains(&json!("failed")), "{}", ran.stdout);
    namespace.write("shop.yaml", kustomization("a == == b"));
    namespace.kubehale("wait --from shop.yaml").exits(2).says("shop.yaml:9:20: ");
}

#[test]
fn for_takes_events_and_expressions() {
    let namespace = Cluster::shared().namespace();
    let mut wait = namespace.start("wait configmap/late --for create --for jsonpath={.data.state}=done", "");
    wait.until("missing");
    namespace.kubectl("create configmap late --from-literal state=begun");
    wait.until("progressing");
    namespace.apply(
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "late"}, "data": {"state": "done"}}),
    );
    wait.finish().exits(0);

    namespace.kubehale("wait configmap/late --for create").exits(0);
    namespace.kubehale("wait configmap/gone --for delete").exits(0);
    namespace.kubehale("wait configmap/late --for delete --for condition=Ready").exits(2).says("goes with no other");
    namespace.kubehale("check configmap/late --for delete").exits(2).says("only `kubehale wait`");
}

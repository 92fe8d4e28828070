//! Scripts and expressions on live objects.

use crate::namespace;
use kubehale_tests::Namespace;
use kubehale_tests::play::Reports;
use serde_json::{Value, json};

/// A namespace with one Lamp, in phase `Lit`, and that Lamp as `TYPE/NAME`. Its generation is 1.
fn with_lamp(annotations: Value, observed_generation: i64) -> (Namespace, String) {
    let namespace = namespace();
    let mut crd = namespace.crd("Lamp", Reports::BySubresource);
    crd["metadata"]["annotations"] = annotations;
    let lamp = format!("{}/a", namespace.install(&crd));
    namespace.apply(namespace.custom("Lamp", "a"));
    namespace.set_status(&lamp, json!({"phase": "Lit", "observedGeneration": observed_generation}));
    (namespace, lamp)
}

#[test]
fn a_stale_status_does_not_pass_a_script_unless_the_config_says_so() {
    let (namespace, target) = with_lamp(json!({}), 0);
    let rule = "rules:\n- match: {group: '*', kind: Lamp}\n  lua: return {status = 'Healthy'}\n";
    namespace.write("kubehale.yaml", rule);
    namespace.kubehale(&format!("check {target}")).exits(1).says("GenerationNotObserved");
    namespace.kubehale(&format!("check {target} --success status.phase=Lit")).exits(1).says("GenerationNotObserved");
    for off in ["checkGeneration: false", "  checkGeneration: false"] {
        namespace.write("kubehale.yaml", format!("{rule}{off}")).kubehale(&format!("check {target}")).exits(0);
    }

    let mut wait = namespace.write("kubehale.yaml", rule).start(&format!("wait {target}"), "");
    wait.until("GenerationNotObserved");
    namespace.set_status(&target, json!({"observedGeneration": 1}));
    wait.finish().exits(0);
}

#[test]
fn a_live_crds_cel_judges_its_kind() {
    let annotations = json!({"kubehale.dev/cel": "current: status.phase == 'Lit'"});
    let (namespace, target) = with_lamp(annotations, 1);
    let ran = namespace.kubehale(&format!("check {target} -o json")).exits(0);
    assert_eq!(ran.results("rule")[0]["name"], "cel");
}

#[test]
fn from_uses_the_expressions_of_its_file() {
    let (namespace, _) = with_lamp(json!({}), 1);
    let group = namespace.group();
    let kustomization = |failed: &str| {
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: shop}}\nspec:
  healthChecks: [{{apiVersion: {group}/v1, kind: Lamp, name: a}}]
  healthCheckExprs:
    - apiVersion: {group}/v1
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
    let namespace = namespace();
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

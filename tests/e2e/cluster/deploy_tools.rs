//! Zarf's and Flux's files and records. The tests write those as the tools do; Helm is real.

use crate::helm::{config_map, write_chart};
use crate::{A_WHILE, namespace, verdicts};
use kubehale_tests::Namespace;
use kubehale_tests::play::{Reports, deployment, job};
use serde_json::{Value, json};

const ZARF_YAML: &str = "
kind: ZarfPackageConfig
metadata: {name: shop, version: 1.0.0}
components:
  - name: settings
    required: true
    manifests: [{name: settings, files: [settings.yaml]}]
    healthChecks:
      - {apiVersion: v1, kind: ConfigMap, name: settings, namespace: NS}
  - name: web
    healthChecks:
      - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: NS}
";

#[test]
fn a_zarf_yaml_works_as_it_stands() {
    let ns = namespace();
    ns.write("zarf.yaml", ZARF_YAML.replace("NS", &ns.name)).run("kubectl create cm settings", "");
    let all = ns.kubehale("check --from zarf.yaml -n default -o json").exits(1);
    assert_eq!(verdicts(&all), ["ConfigMap/settings healthy", "Deployment/web missing"]);
    ns.kubehale("wait --from zarf.yaml --component settings").exits(0);
    ns.kubehale("wait --from zarf.yaml --component wbe").exits(2).says("zarf.yaml:2").says("it has settings, web");
}

#[test]
fn a_zarf_package_is_its_releases_and_the_checks_of_its_deployed_components() {
    let ns = namespace();
    write_chart(&ns, &[config_map("charted")]);
    ns.run("helm install shop ./chart", "");
    ns.kubectl("create cm checked");
    ns.attempt("kubectl create namespace zarf", "");
    let record = |status: &str| {
        let check = |name: &str| json!([{"apiVersion": "v1", "kind": "ConfigMap", "name": name, "namespace": ns.name}]);
        let components =
            json!([{"name": "a", "healthChecks": check("checked")}, {"name": "b", "healthChecks": check("optional")}]);
        let deployed =
            json!([{"name": "a", "status": status, "installedCharts": [{"namespace": ns.name, "chartName": "shop"}]}]);
        let record = json!({"data": {"components": components}, "deployedComponents": deployed});
        let metadata = json!({"name": format!("zarf-package-{}", ns.name), "namespace": "zarf"});
        ns.apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"data": record.to_string()}}));
    };
    let wait = format!("wait --zarf-package {} -n default -o json", ns.name);

    record("Deploying");
    let mut waiting = ns.start(&wait, "");
    waiting.until("Zarf is deploying the component a").keeps_running(A_WHILE);
    record("Succeeded");
    assert_eq!(verdicts(&waiting.finish().exits(0)), ["ConfigMap/charted healthy", "ConfigMap/checked healthy"]);
    record("Failed");
    ns.kubehale(&wait).exits(1).says("ComponentFailed");
}

fn kustomization(ns: &Namespace, spec: Value) {
    static INSTALL: std::sync::Once = std::sync::Once::new();
    let crd =
        ns.crd("Kustomization", Reports::BySubresource).to_string().replace(&ns.group(), "kustomize.toolkit.fluxcd.io");
    let mut crd: Value = serde_json::from_str(&crd).unwrap();
    crd["spec"]["names"]["shortNames"] = json!(["ks"]);
    INSTALL.call_once(|| drop(ns.install(&crd)));
    let metadata = json!({"name": "shop", "namespace": ns.name});
    let object = json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": metadata, "spec": spec});
    ns.apply(&object);
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: shop}";
    ns.write("flux.yaml", format!("{source}\n---\n{object}\n"));
}

fn reconcile(ns: &Namespace, commit: &str, inventory: &[&str]) {
    let entries: Vec<Value> =
        inventory.iter().map(|id| json!({"id": format!("{}_{id}", ns.name), "v": "v1"})).collect();
    let revision = format!("main@sha1:{commit}");
    ns.set_status(
        "kustomizations/shop",
        json!({"observedGeneration": 1, "lastAppliedRevision": revision, "lastAttemptedRevision": revision, "inventory": {"entries": entries},
            "conditions": [{"type": "Ready", "status": "True", "reason": "ReconciliationSucceeded", "observedGeneration": 1}]}),
    );
}

#[test]
fn a_kustomization_is_itself_and_its_health_checks() {
    let ns = namespace();
    kustomization(&ns, json!({"healthChecks": [{"kind": "Deployment", "name": "web"}]}));
    ns.apply(deployment("web", "app", 0));
    let mut waiting = ns.start("wait --from flux.yaml -n default -o json", "");
    waiting.until("shop is progressing");
    reconcile(&ns, "aaaaaaa", &["unchecked__ConfigMap"]);
    assert_eq!(verdicts(&waiting.finish().exits(0)), ["Kustomization/shop healthy", "Deployment/web healthy"]);
    ns.kubehale("check ks/shop").exits(0);
}

#[test]
fn the_last_commit_neither_passes_nor_fails_for_the_wanted_one() {
    let ns = namespace();
    let (old, new) = ("a".repeat(40), "b".repeat(40));
    kustomization(&ns, json!({"wait": true}));
    ns.apply(job("migrate"));
    ns.end_job("migrate", 1);
    reconcile(&ns, &old, &["migrate_batch_Job"]);
    ns.kubehale("wait --from flux.yaml").exits(1).says("BackoffLimitExceeded");

    let mut waiting = ns.start(&format!("wait --from flux.yaml --revision {new} -o json"), "");
    waiting.until("shop is progressing").keeps_running(A_WHILE);
    reconcile(&ns, &new, &["settings__ConfigMap"]);
    waiting.until("settings is missing");
    ns.kubectl("create cm settings");
    assert_eq!(verdicts(&waiting.finish().exits(0)), ["Kustomization/shop healthy", "ConfigMap/settings healthy"]);
}

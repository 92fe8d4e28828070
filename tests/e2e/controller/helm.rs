use crate::{installed, until};
use kubehale_tests::play::deployment;
use kubehale_tests::{Cluster, Running};
use serde_json::json;

#[test]
fn helm_waits_on_a_check_inside_the_release_that_it_watches() {
    let (ns, other) = (installed("--set rbac.helmReleases=true"), Cluster::shared().namespace());
    let _replica = ns.start_controller("");
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "stringData": {"key": "hunter2"}});
    let mut elsewhere = deployment("elsewhere", "app", 0);
    elsewhere["metadata"]["namespace"] = json!(other.name);
    let check = ns.health_check("shop", json!({"helmRelease": "shop", "revision": "{{ .Release.Revision }}"}));
    let web = deployment("web", "app:{{ .Release.Revision }}", 1);
    let documents = [secret, elsewhere, check, web].map(|object| format!("{object:#}"));
    ns.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
    ns.write("chart/templates/all.yaml", documents.join("\n---\n"));

    for (revision, healthy) in [(1, "False"), (2, "True")] {
        let helm = Running::start(ns.command("helm").args("upgrade --install shop ./chart --wait".split(' ')), b"");
        ns.until("get hc shop -o jsonpath={.status.observedGeneration}", |seen| seen == revision.to_string());
        until(&ns, "hc/shop", &format!("Ready=False Progressing=True Healthy={healthy}"));
        ns.run_pods("app=web", 1);
        helm.finish().exits(0);

        let status = until(&ns, "hc/shop", "Ready=True Healthy=True");
        assert_eq!(status["counts"], json!({"healthy": 2, "unknown": 1}));
        assert_eq!(status["worst"][0]["reason"], "OutsideNamespace");
        let shown = status.to_string() + &ns.kubectl("get events -o json").stdout;
        assert!(!shown.contains("hunter2") && !shown.contains("aHVudGVyMg"));
    }
}

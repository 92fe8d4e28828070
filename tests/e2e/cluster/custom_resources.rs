use crate::{A_WHILE, namespace, verdicts, widgets};
use kubehale_tests::play::Reports;
use serde_json::json;

fn passes_only_when_ready_for_its_generation(reports: Reports, has_only_a_role: bool) {
    let ns = namespace();
    let of_type = ns.install(&ns.crd("Widget", reports));
    ns.apply(ns.custom("Widget", "a"));
    ns.grant("reader", &format!("--verb get,list,watch --resource {of_type}"));
    let (object, user) = (format!("{of_type}/a"), if has_only_a_role { "user" } else { "admin" });
    let wait = format!("wait {object} --kubeconfig {user}.kubeconfig");
    let report_ready = || {
        let generation: u32 =
            ns.kubectl(&format!("get {object} -o jsonpath={{.metadata.generation}}")).stdout.parse().unwrap();
        if reports == Reports::BySubresource {
            return ns.set_ready(&object, generation, true);
        }
        // With no subresource, this very write raises the generation.
        let status = json!({"observedGeneration": generation + 1, "conditions": [{"type": "Ready", "status": "True"}]});
        ns.kubectl(&format!("patch {object} --type merge -p '{}'", json!({"status": status})));
    };

    ns.until(&format!("get --raw /openapi/v3/apis/{}/v1", ns.group()), |_| true);
    let timed_out = ns.kubehale(&format!("{wait} --timeout 1s -o json")).exits(3);
    assert_eq!(verdicts(&timed_out), ["Widget/a progressing"]);
    assert_eq!((&timed_out.json()["timedOut"], &timed_out.json()["passes"]), (&json!(true), &json!(false)));

    for size in [2, 3] {
        let mut waiting = ns.start(&wait, "");
        waiting.until("is progressing").keeps_running(A_WHILE);
        report_ready();
        waiting.finish().exits(0).says("1 healthy, after");
        ns.kubectl(&format!("patch {object} --type merge -p '{}'", json!({"spec": {"size": size}})));
    }
}

#[test]
fn a_status_subresource_is_waited_for() {
    passes_only_when_ready_for_its_generation(Reports::BySubresource, false);
}

#[test]
fn a_status_subresource_is_waited_for_under_a_role() {
    passes_only_when_ready_for_its_generation(Reports::BySubresource, true);
}

#[test]
fn a_status_in_the_schema_is_waited_for() {
    passes_only_when_ready_for_its_generation(Reports::InSchemaOnly, false);
}

#[test]
fn a_status_in_the_schema_is_waited_for_under_a_role() {
    passes_only_when_ready_for_its_generation(Reports::InSchemaOnly, true);
}

#[test]
fn a_kind_with_no_status_passes() {
    let ns = namespace();
    let of_type = ns.install(&ns.crd("Note", Reports::Nothing));
    ns.apply(ns.custom("Note", "a"));
    ns.grant("reader", &format!("--verb get,list,watch --resource {of_type}"));
    ns.kubehale(&format!("check {of_type}/a")).exits(0);
    ns.kubehale(&format!("wait {of_type}/a --kubeconfig user.kubeconfig --timeout 1m")).exits(0);
}

#[test]
fn a_kind_whose_crd_comes_later_is_waited_for() {
    let ns = namespace();
    let mut waiting = ns.start("wait -f -", ns.custom("Widget", "a").to_string());
    waiting.until("KindNotFound");
    let of_type = widgets(&ns, &[]);
    waiting.until("it does not exist");
    ns.apply(ns.custom("Widget", "a"));
    waiting.until("is progressing");
    ns.set_ready(&format!("{of_type}/a"), 1, true);
    waiting.finish().exits(0);
}

#[test]
fn a_kind_that_cannot_exist_is_refused_with_a_suggestion() {
    let ns = namespace();
    ns.write("list.yaml", "- {apiVersion: v1, kind: Deployment, name: web}");
    ns.kubehale("wait --from list.yaml").exits(2).says("list.yaml:1").says("did you mean apps/v1 Deployment?");
    ns.kubehale("wait deploymnet/web").exits(2).says("did you mean deployments.apps?");
    ns.kubehale("wait --for delete sprokets/a").exits(2).says("no type");
}

#[test]
fn which_resolves_a_type_in_the_cluster_and_reads_its_crd() {
    let ns = namespace();
    let mut crd = ns.crd("Widget", Reports::BySubresource);
    crd["metadata"]["annotations"] =
        json!({"kubehale.dev/rule": format!("oci://127.0.0.1:1/acme/widget@sha256:{:064}", 0)});
    ns.install(&crd);
    ns.kubehale("which deploy").exits(0).says("apps/Deployment");
    ns.kubehale(&format!("which {}/Widget", ns.group())).exits(0).says("--trust");
}

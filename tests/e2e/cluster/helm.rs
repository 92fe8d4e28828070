use crate::{A_WHILE, namespace, verdicts};
use kubehale_tests::Namespace;
use kubehale_tests::play::{deployment, job};
use serde_json::{Value, json};

pub fn config_map(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}})
}

pub fn write_chart(ns: &Namespace, objects: &[Value]) {
    let documents: Vec<String> = objects.iter().map(|object| format!("{object:#}")).collect();
    ns.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
    ns.write("chart/templates/all.yaml", documents.join("\n---\n"));
}

fn deploy(ns: &Namespace, objects: &[Value]) {
    write_chart(ns, objects);
    ns.run("helm upgrade --install shop ./chart", "");
}

fn job_with_ttl(name: &str) -> Value {
    let mut job = job(name);
    job["spec"]["ttlSecondsAfterFinished"] = 0.into();
    job
}

#[test]
fn exactly_the_latest_revision_is_judged() {
    let ns = namespace();
    let mut hook = config_map("hook");
    hook["metadata"]["annotations"] = json!({"helm.sh/hook": "post-install,post-upgrade"});
    let mut waiting = ns.start("wait --helm-release shop -o json", "");
    waiting.until("Helm has no such release");
    deploy(&ns, &[config_map("old"), deployment("gone", "app", 1), hook.clone()]);
    waiting.until("gone is progressing");
    deploy(&ns, &[config_map("new"), deployment("web", "app", 1), hook]);
    waiting.until("web is progressing");
    ns.run_pods("app=web", 1);
    assert_eq!(verdicts(&waiting.finish().exits(0)), ["ConfigMap/new healthy", "Deployment/web healthy"]);
}

#[test]
fn a_failed_release_is_failed() {
    let ns = namespace();
    write_chart(&ns, &[deployment("web", "app", 1)]);
    ns.attempt("helm install shop ./chart --wait --timeout 1s", "").exits(1);
    ns.run_pods("app=web", 1);
    let ran = ns.kubehale("wait --helm-release shop --timeout 1h -o json").exits(1);
    assert_eq!(verdicts(&ran)[0], "Release/shop failed");
}

#[test]
fn an_earlier_revision_neither_passes_nor_fails_for_the_wanted_one() {
    let ns = namespace();
    deploy(&ns, &[job("migrate")]);
    ns.end_job("migrate", 1);
    ns.kubehale("wait --helm-release shop").exits(1);
    let mut waiting = ns.start("wait --helm-release shop --revision 2", "");
    waiting.until("AwaitingRevision").keeps_running(A_WHILE);
    deploy(&ns, &[config_map("new")]);
    waiting.finish().exits(0);

    ns.run("helm rollback shop 2", "");
    ns.kubehale("wait --helm-release shop --revision 2").exits(1).says("revision 3 has replaced 2");
    ns.kubehale("wait cm/new --revision 2").exits(2).says("no target reports a revision");
}

#[test]
fn a_chart_version_that_was_rolled_back_is_not_waited_for() {
    let ns = namespace();
    deploy(&ns, &[config_map("a")]);
    ns.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.1.0}");
    ns.run("helm upgrade shop ./chart", "");
    ns.kubehale("wait --helm-release shop --revision 1.0.0 --timeout 0").exits(3).says("AwaitingRevision");
    for revision in [3, 4] {
        ns.run("helm rollback shop 1", "");
        let why = format!("revision {revision} has replaced 2, of chart version 1.1.0: Rollback to 1");
        ns.kubehale("wait --helm-release shop --revision 1.1.0").exits(1).says(&why);
    }
    ns.kubehale("wait --helm-release shop --revision 1.0.0").exits(0);
    ns.kubehale("wait --helm-release shop --revision 1.2.0 --timeout 0").exits(3).says("AwaitingRevision");

    let mut waiting = ns.start("wait --helm-release shop --revision 1.1.0 --no-fail-fast", "");
    waiting.until("RevisionSuperseded");
    ns.run("helm upgrade shop ./chart", "");
    waiting.finish().exits(0);
}

#[test]
fn an_ordinary_chart_does_not_hang() {
    let ns = namespace();
    let class = json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": ns.name},
        "provisioner": "test.example/disk", "volumeBindingMode": "WaitForFirstConsumer"});
    let claim = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"},
        "spec": {"storageClassName": ns.name, "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    let cron = json!({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "report"},
        "spec": {"schedule": "0 0 29 2 *", "jobTemplate": {"spec": job("")["spec"]}}});
    deploy(&ns, &[class, claim, cron, job_with_ttl("migrate")]);
    ns.set_status("cronjob/report", json!({"lastScheduleTime": "2024-02-29T00:00:00Z"}));

    let mut waiting = ns.start("wait --helm-release shop -o json", "");
    waiting.until("migrate is progressing");
    ns.end_job("migrate", 0);
    let expected = ["PersistentVolumeClaim/data suspended", "Job/migrate healthy", "CronJob/report degraded"];
    assert_eq!(verdicts(&waiting.finish().exits(0))[1..], expected);

    ns.until("get jobs -o name", str::is_empty);
    ns.kubehale("wait --helm-release shop").exits(0).says("CleanedUp");
    ns.kubehale("wait -f chart/templates").exits(0).says("it completed");
    ns.kubehale("check --helm-release shop --strict").exits(1).says("passes without --strict");
}

#[test]
fn a_job_that_failed_and_was_cleaned_up_is_failed() {
    let ns = namespace();
    deploy(&ns, &[job_with_ttl("migrate")]);
    ns.end_job("migrate", 1);
    ns.until("get jobs -o name", str::is_empty);
    ns.until("get events", |events| events.contains("BackoffLimitExceeded"));
    ns.kubehale("wait --helm-release shop").exits(1).says("BackoffLimitExceeded");
    ns.kubehale("wait -f chart/templates").exits(1).says("BackoffLimitExceeded");
    ns.grant("no-events", "--verb get,list,watch --resource secrets,jobs");
    ns.kubehale("wait --helm-release shop --as user").exits(0).says("warning: not allowed to list events");
}

#[test]
fn a_job_with_a_ttl_that_has_not_run_to_its_end_is_missing() {
    let ns = namespace();
    write_chart(&ns, &[job_with_ttl("migrate")]);
    let namesake =
        json!({"apiVersion": "batch.acme.example/v1", "kind": "Job", "namespace": ns.name, "name": "migrate"});
    ns.apply(json!({"apiVersion": "v1", "kind": "Event", "metadata": {"name": "of-a-namesake"},
        "involvedObject": namesake, "type": "Normal", "reason": "Completed"}));
    ns.kubehale("check -f chart/templates").exits(1).says("does not exist");
    deploy(&ns, &[job_with_ttl("migrate")]);
    ns.until("get events", |events| events.contains("SuccessfulCreate"));
    ns.kubectl("delete job migrate");
    ns.kubehale("check --helm-release shop").exits(1).says("does not exist");
}

#[test]
fn allowing_a_status_does_not_pass_a_release_that_is_not_there() {
    let ran = namespace().kubehale("check --helm-release shpo --allow missing").exits(1);
    assert!(!ran.stdout.contains("hint"), "{}", ran.stdout);
}

#[test]
fn records_in_config_maps_are_read_and_an_uninstall_is_waited_for() {
    let ns = namespace();
    let mut held = config_map("held");
    held["metadata"]["finalizers"] = json!(["test.example/hold"]);
    write_chart(&ns, &[held]);
    ns.run("env HELM_DRIVER=configmap helm install shop ./chart", "");
    assert_eq!(verdicts(&ns.kubehale("check --helm-release shop -o json").exits(0)), ["ConfigMap/held healthy"]);

    let mut waiting = ns.start("wait --helm-release shop --for delete", "");
    waiting.until("its deletion has not begun");
    ns.run("env HELM_DRIVER=configmap helm uninstall shop", "");
    waiting.until("held by test.example/hold").until("no such release").keeps_running(A_WHILE);
    ns.kubectl(r#"patch cm held --type merge -p '{"metadata":{"finalizers":null}}'"#);
    waiting.finish().exits(0);
}

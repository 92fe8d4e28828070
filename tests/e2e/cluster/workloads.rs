use crate::{A_WHILE, namespace, verdicts};
use kubehale_tests::play::{deployment, job};
use serde_json::json;

#[test]
fn a_failed_job_ends_the_wait_with_its_reason() {
    let ns = namespace();
    ns.apply(job("migrate"));
    let mut waiting = ns.start("wait job/migrate deploy/never --timeout 1h", "");
    let mut patient = ns.start("wait job/migrate --no-fail-fast", "");
    waiting.until("migrate is progressing");
    ns.end_job("migrate", 7);
    waiting.finish().exits(1).says("BackoffLimitExceeded").says("--ignore job/migrate");
    patient.until("is failed").keeps_running(A_WHILE);
}

#[test]
fn a_rollout_does_not_pass_on_old_pods_and_names_a_new_one_that_crashes() {
    let ns = namespace();
    ns.apply(deployment("web", "app:1", 1));
    ns.run_pods("app=web", 1);
    ns.kubehale("wait deploy/web").exits(0);

    ns.apply(deployment("web", "app:2", 1));
    let mut waiting = ns.start("wait deploy/web", "");
    waiting.until("is progressing").keeps_running(A_WHILE);
    let pod = &ns.new_pods("app=web", 1)[0];
    ns.set_pod(pod, "Running", json!({"waiting": {"reason": "CrashLoopBackOff"}}));
    waiting.until("is degraded: CrashLoopBackOff");

    let given_up = ns.kubehale("wait deploy/web --degraded-for 500ms -o json").exits(1);
    assert_eq!(given_up.results("causes/0/name"), [json!(pod)]);
    assert!(given_up.results("causes/0/message")[0].as_str().unwrap().contains("container \"app\""));
    assert_eq!(given_up.results("serving"), [true]);

    ns.set_pod(pod, "Running", json!({"running": {}}));
    waiting.finish().exits(0);
}

#[test]
fn a_paused_rollout_does_not_pass_unless_allowed() {
    let ns = namespace();
    ns.apply(deployment("web", "app:1", 1));
    ns.run_pods("app=web", 1);
    ns.kubectl("rollout pause deploy/web");
    ns.kubectl("set image deploy/web app=app:2");
    ns.kubehale("wait deploy/web --timeout 1s").exits(3).says("--allow suspended");
    ns.kubehale("wait deploy/web --allow suspended").exits(0);
}

#[test]
fn a_finished_verdict_outlives_its_object() {
    let ns = namespace();
    let mut migration = job("migrate");
    migration["spec"]["ttlSecondsAfterFinished"] = 0.into();
    ns.apply(migration);
    let mut waits = ["job/migrate", "jobs --all"].map(|jobs| ns.start(&format!("wait cm/later {jobs} -o json"), ""));
    waits.iter_mut().for_each(|waiting| _ = waiting.until("migrate is progressing"));
    ns.end_job("migrate", 0);
    ns.until("get jobs -o name", str::is_empty);
    ns.kubectl("create cm later");
    for waiting in waits {
        assert_eq!(verdicts(&waiting.finish().exits(0)), ["ConfigMap/later healthy", "Job/migrate healthy"]);
    }
}

#[test]
fn a_job_that_is_deleted_unfinished_is_missing() {
    let ns = namespace();
    ns.apply(job("migrate"));
    let mut waiting = ns.start("wait job/migrate", "");
    waiting.until("is progressing");
    ns.kubectl("delete job migrate");
    waiting.until("is missing").keeps_running(A_WHILE);
}

#[test]
fn a_sweep_leaves_evicted_pods_and_old_jobs_to_their_owners() {
    let ns = namespace();
    ns.apply(deployment("web", "app:1", 1));
    let evicted = &ns.new_pods("app=web", 1)[0];
    ns.set_status(&format!("pod/{evicted}"), json!({"phase": "Failed", "reason": "Evicted"}));
    ns.run_pods("app=web", 1);
    ns.kubectl("create cronjob report --image app --schedule '0 0 29 2 *'");
    ns.kubectl(r#"patch cronjob report -p '{"spec":{"jobTemplate":{"spec":{"backoffLimit":0}}}}'"#);
    for (run, code, condition) in [("report-1", 1, "Failed"), ("report-2", 0, "Complete")] {
        ns.kubectl(&format!("create job {run} --from cronjob/report"));
        ns.end_job(run, code);
        ns.kubectl(&format!("wait job/{run} --for condition={condition} --timeout 90s"));
    }

    let swept = ns.kubehale("wait -o json --strict --timeout 1m").exits(0);
    assert_eq!(verdicts(&swept), ["Deployment/web healthy", "CronJob/report healthy"]);
    let all = verdicts(&ns.kubehale("check --include-owned -o json").exits(1));
    assert!(all.contains(&format!("Pod/{evicted} failed")) && all.contains(&"Job/report-1 failed".into()), "{all:?}");
}

#[test]
fn an_owner_that_reports_nothing_does_not_hide_what_it_owns() {
    let ns = namespace();
    let of_type = ns.install(&ns.crd("Bundle", kubehale_tests::play::Reports::Nothing));
    ns.apply(ns.custom("Bundle", "shop"));
    let uid = ns.kubectl(&format!("get {of_type}/shop -o jsonpath={{.metadata.uid}}")).stdout;
    let mut owned = deployment("web", "app", 1);
    owned["metadata"]["ownerReferences"] = json!([{"apiVersion": format!("{}/v1", ns.group()), "kind": "Bundle", "name": "shop", "uid": uid, "controller": true}]);
    ns.apply(owned);
    assert_eq!(verdicts(&ns.kubehale("check -o json").exits(1)), ["Deployment/web progressing", "Bundle/shop healthy"]);
}

#[test]
fn a_rule_that_asks_to_be_run_again_is() {
    let ns = namespace();
    ns.grant("claims", "--verb get,list,watch --resource pvc");
    ns.apply(json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"},
        "spec": {"storageClassName": "unseen", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}));
    // Nothing changes in the cluster, and a wait that only looked again at its timeout would outlast the test.
    ns.kubehale("wait pvc/data --kubeconfig user.kubeconfig --timeout 1h").exits(0).says("suspended (passes)");
}

//! What only looks gone, and what is made again under its old name.

use crate::{A_WHILE, namespace, verdicts, widgets};
use kubehale_tests::Proxy;
use kubehale_tests::play::{deployment, job};
use serde_json::json;

#[test]
fn a_404_that_is_not_about_the_object_does_not_make_it_gone() {
    let ns = namespace();
    ns.apply(deployment("web", "app", 1));
    let proxy = Proxy::start(&ns);
    for to_lists in ["404 Not Found", "403 Forbidden"] {
        proxy.intercept(move |request| match () {
            () if request.contains("/deployments?") => Proxy::response(to_lists, ""),
            () => Proxy::response("404 Not Found", "no such route").filter(|_| request.contains("/deployments/")),
        });
        let ran = ns.kubehale("wait deploy/web --for delete --timeout 1s --kubeconfig proxy.kubeconfig -o json");
        assert_eq!(verdicts(&ran.exits(3).says("answers 404")), ["Deployment/web unknown"]);
    }
    proxy.intercept(|request| Proxy::response("404 Not Found", "").filter(|_| request.contains("/deployments?")));
    ns.kubehale("check --kubeconfig proxy.kubeconfig").exits(1).says("answers 404");
}

#[test]
fn an_object_is_not_gone_for_being_named_in_a_version_that_is_not_served() {
    let ns = namespace();
    let of_type = widgets(&ns, &["a"]);
    let mut waiting = ns.start(&format!("wait widgets.v2.{}/a --for delete", ns.group()), "");
    waiting.until("its deletion has not begun");
    ns.kubectl(&format!("delete {of_type}/a"));
    waiting.finish().exits(0);
}

#[test]
fn a_sweep_waits_for_what_a_deleted_owner_leaves_behind() {
    let ns = namespace();
    let mut web = deployment("web", "app", 1);
    web["spec"]["template"]["metadata"]["finalizers"] = json!(["test.example/hold"]);
    ns.apply(web);
    let pod = ns.new_pods("app=web", 1).remove(0);
    ns.kubectl("delete deploy web");
    let mut waiting = ns.start("wait --for delete", "");
    waiting.until("held by test.example/hold").keeps_running(A_WHILE);
    ns.kubectl(&format!(r#"patch pod {pod} --type merge -p '{{"metadata":{{"finalizers":null}}}}'"#));
    waiting.finish().exits(0);
}

#[test]
fn an_object_that_was_never_seen_alive_does_not_inherit_the_verdict_of_its_namesake() {
    let ns = namespace();
    // With no watch, all that happens between two lists is missed.
    ns.grant("polling", "--verb list --resource jobs,configmaps");
    ns.apply(job("migrate"));
    ns.end_job("migrate", 0);
    let mut waits = ["job/migrate", "job --all"].map(|jobs| ns.start(&format!("wait {jobs} -f - --as user"), LATER));
    waits.iter_mut().for_each(|waiting| waiting.until("later is missing").until("migrate is healthy").signal("STOP"));

    let mut second = job("migrate");
    second["metadata"]["finalizers"] = json!(["test.example/hold"]);
    ns.kubectl("delete job migrate");
    ns.apply(second);
    ns.kubectl("delete job migrate --wait=false");
    ns.apply(LATER);
    for waiting in &mut waits {
        waiting.signal("CONT");
        waiting.until("later is healthy").until("migrate is terminating").keeps_running(A_WHILE);
    }
}

const LATER: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: later}";

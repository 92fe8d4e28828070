use crate::{namespace, verdicts, widgets};
use kubehale_tests::play::deployment;

fn works_with(rights: &str) {
    let ns = namespace();
    let of_type = widgets(&ns, &["a"]);
    ns.grant("narrow", &format!("{rights} --resource {of_type}"));
    let mut waiting = ns.start(&format!("wait {of_type} a b --kubeconfig user.kubeconfig"), "");
    waiting.until("a is progressing").until("b is missing");
    ns.apply(ns.custom("Widget", "b"));
    ["a", "b"].iter().for_each(|name| ns.set_ready(&format!("{of_type}/{name}"), 1, true));
    waiting.finish().exits(0);
}

#[test]
fn get_alone_is_enough() {
    works_with("--verb get");
}

#[test]
fn get_and_watch_are_enough() {
    works_with("--verb get,watch");
}

#[test]
fn list_without_watch_is_enough() {
    works_with("--verb list");
}

#[test]
fn rights_by_name_are_enough() {
    works_with("--verb get,list,watch --resource-name a --resource-name b");
}

#[test]
fn a_forbidden_target_names_the_verb_and_the_resource() {
    let ns = namespace();
    ns.kubehale("wait deploy/web --as user").exits(2).says("not allowed to get deployments.apps \"web\" in namespace");
    ns.kubehale("wait deploy --all --as user").exits(2).says("not allowed to list deployments.apps in namespace");
    ns.kubehale("wait --helm-release shop --as user").exits(2).says("not allowed to list secrets");
}

#[test]
fn forbidden_lookups_and_events_are_one_warning_each() {
    let ns = namespace();
    ns.apply(deployment("web", "app", 1));
    ns.apply(deployment("api", "app", 1));
    ns.grant("deployments", "--verb get,list,watch --resource deployments");
    ns.new_pods("app", 2);
    let ran = ns.kubehale("wait deploy web api --as user --timeout 2s").exits(3);
    let warnings: Vec<&str> = ran.stderr.lines().filter(|line| line.starts_with("warning:")).collect();
    assert!(
        matches!(warnings[..], [lookups, events] if lookups.contains("list pods") && events.contains("list events")),
        "{warnings:?}"
    );
    ns.run_pods("app", 2);
    ns.kubehale("wait deploy web api --as user").exits(0);
}

#[test]
fn a_sweep_reports_forbidden_kinds_as_skipped() {
    let ns = namespace();
    ns.apply(deployment("web", "app", 0));
    ns.grant("deployments", "--verb get,list,watch --resource deployments");
    let ran = ns.kubehale("wait --as user -o json").exits(0).says("warning: skipped");
    assert_eq!(verdicts(&ran), ["Deployment/web healthy"]);
    let skipped = ran.json()["skipped"].as_array().unwrap().clone();
    assert!(skipped.contains(&"jobs.batch".into()) && !skipped.contains(&"secrets".into()), "{skipped:?}");
}

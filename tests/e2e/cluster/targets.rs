use crate::{A_WHILE, namespace, verdicts, widgets};
use kubehale_tests::Proxy;
use kubehale_tests::play::deployment;
use serde_json::{Value, json};
use std::time::Duration;

#[test]
fn targets_mix_and_each_object_is_judged_once() {
    let ns = namespace();
    ns.apply(deployment("web", "app", 0));
    ns.apply(deployment("api", "app", 0));
    ns.kubectl("create cm settings");
    ns.write("app/web.json", deployment("web", "app", 0).to_string());
    let ran =
        ns.kubehale(&format!("wait Deployment.v1.apps api web cm/settings ns/{} -f app -o json", ns.name)).exits(0);
    let of_namespace = format!("Namespace/{} healthy", ns.name);
    assert_eq!(
        verdicts(&ran),
        ["Deployment/api healthy", "Deployment/web healthy", "ConfigMap/settings healthy", &of_namespace]
    );
    assert_eq!(verdicts(&ns.kubehale("check deploy,sts --all -o json").exits(0)).len(), 2);
    assert!(verdicts(&ns.kubehale("check all --all -o json")).iter().any(|it| it.starts_with("ReplicaSet/web")));
    ns.run("kubectl hale check deploy web", "").says("1 healthy");
}

#[test]
fn a_type_is_written_alike_as_a_target_and_as_one_to_ignore() {
    let ns = namespace();
    widgets(&ns, &["a"]);
    for of_type in [format!("widgets.{}", ns.name), format!("Widget.v1.{}", ns.group())] {
        ns.kubehale(&format!("check {of_type}/a")).exits(1).says("progressing");
        ns.kubehale(&format!("check {of_type}/a --ignore {of_type}")).exits(0);
    }
}

#[test]
fn a_selector_waits_for_an_object_and_picks_up_later_ones() {
    let (ns, other) = (namespace(), namespace());
    let of_type = widgets(&ns, &[]);
    let selection = format!("{of_type} -l app=shop");
    ns.kubehale(&format!("check {selection}")).exits(2).says("--allow-empty");
    ns.kubehale(&format!("wait {selection} --allow-empty")).exits(0);
    assert_eq!(ns.kubehale(&format!("wait {selection} --timeout 0 -o json")).exits(3).json()["passes"], false);

    let mut waiting = ns.start(&format!("wait {selection} -A -o json"), "");
    waiting.until("no object to judge yet");
    ns.apply(ns.custom("Widget", "a"));
    other.apply(ns.custom("Widget", "b"));
    waiting.until("b is progressing");
    ns.set_ready(&format!("{of_type}/a"), 1, true);
    waiting.until("a is healthy").keeps_running(A_WHILE);
    other.kubectl(&format!("label {of_type}/b app-"));
    assert_eq!(verdicts(&waiting.finish().exits(0)), ["Widget/a healthy"]);
}

#[test]
fn all_must_pass_at_the_same_moment() {
    let ns = namespace();
    let of_type = widgets(&ns, &["a", "b"]);
    let [a, b] = ["a", "b"].map(|name| format!("{of_type}/{name}"));
    ns.set_ready(&a, 1, true);
    let mut waiting = ns.start(&format!("wait {a} {b}"), "");
    waiting.until("b is progressing");
    ns.set_ready(&a, 1, false);
    ns.set_ready(&b, 1, true);
    waiting.until("b is healthy").keeps_running(A_WHILE);
    ns.set_ready(&a, 1, true);
    waiting.finish().exits(0);
}

#[test]
fn a_flap_starts_the_stable_time_anew() {
    let ns = namespace();
    let object = widgets(&ns, &["a"]) + "/a";
    let mut waiting = ns.start(&format!("wait {object} --stable-for 12s"), "");
    waiting.until("is progressing");
    ns.set_ready(&object, 1, true);
    waiting.until("is healthy").keeps_running(Duration::from_secs(4));
    ns.set_ready(&object, 1, false);
    waiting.until("is degraded");
    let before_recovery = std::time::Instant::now();
    ns.set_ready(&object, 1, true);
    waiting.finish().exits(0);
    assert!(before_recovery.elapsed() >= Duration::from_secs(12));
    ns.kubehale(&format!("wait {object} --stable-for 10m")).exits(2).says("shorter than --timeout");
}

#[test]
fn deletion_and_creation_can_be_waited_for() {
    let ns = namespace();
    let of_type = widgets(&ns, &[]);
    let mut creation = ns.start(&format!("wait {of_type}/a --for create"), "");
    creation.until("is missing");
    ns.apply(ns.custom("Widget", "a"));
    creation.finish().exits(0);

    ns.kubehale(&format!("wait {of_type}x/a --for delete")).exits(2).says("no type");
    let unserved = ns.custom("Widget", "a").to_string().replace("/v1", "/v2");
    ns.start("wait -f - --for delete --timeout 0", unserved).finish().exits(3);

    let mut waits = ["a", "--all"].map(|which| ns.start(&format!("wait {of_type} {which} --for=delete"), ""));
    waits.iter_mut().for_each(|waiting| _ = waiting.until("its deletion has not begun"));
    ns.kubectl(&format!("delete crd {of_type}"));
    waits.into_iter().for_each(|waiting| drop(waiting.finish().exits(0)));
}

#[test]
fn many_objects_share_paged_lists_and_one_watch_and_nothing_is_written() {
    let ns = namespace();
    let of_type = widgets(&ns, &[]);
    let items: Vec<Value> = (0..520).map(|number| ns.custom("Widget", &format!("w{number}"))).collect();
    ns.write("all.json", json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    ns.kubectl("create --validate=false -f all.json");
    let proxy = Proxy::start(&ns);
    let mut waiting = ns.start("wait -f all.json --kubeconfig proxy.kubeconfig", "");
    waiting.until("w519 is progressing");
    proxy.until_requests("/widgets?watch=1", 1);
    ns.set_ready(&format!("{of_type}/w7"), 1, true);
    waiting.until("w7 is healthy").keeps_running(A_WHILE * 2);
    assert_eq!(proxy.requests("/widgets?limit=").len(), 2, "{:#?}", proxy.requests(""));
    assert_eq!(proxy.requests("/widgets/"), [""; 0]);
    assert_eq!(proxy.requests("GET /").len(), proxy.requests("").len());
}

#[test]
fn targets_that_make_no_sense_are_refused() {
    let ns = namespace();
    ns.write("nameless.yaml", "{apiVersion: batch/v1, kind: Job, metadata: {generateName: a-}}");
    ns.write("typo.yaml", "- {apiVersion: v1, kind: Pod, nmae: a}").write("empty.yaml", "# nothing");
    for (arguments, advice) in [
        ("deploy", "Add a name, -l SELECTOR or --all"),
        ("empty.yaml", "write -f empty.yaml"),
        ("-l app=a", "-l needs a type"),
        ("deploy -l 'a in'", "selector"),
        ("deploy/web -A", "in one namespace"),
        ("apps/deploy/web", "not TYPE/NAME"),
        ("cm/..", "no object can be called"),
        ("--helm-release a,name=b", "not a release's name"),
        ("-f nameless.yaml", "has no name"),
        ("-f empty.yaml", "--allow-empty"),
        ("--from nameless.yaml", "for manifests, use -f"),
        ("--from typo.yaml", "typo.yaml:1: unknown key `nmae`; did you mean `name`?"),
        ("cm/a --timeout 30", "with its unit"),
    ] {
        ns.kubehale(&format!("wait {arguments}")).exits(2).says(advice);
    }
    assert_eq!(verdicts(&ns.kubehale("check cm/a,b=c?watch=1 -o json").exits(1)), ["ConfigMap/a,b=c?watch=1 missing"]);
}

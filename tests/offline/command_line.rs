//! Output, exit statuses, and the flags that say what passes.

use kubehale::Digest;
use kubehale_tests::{Ran, Workdir, repo};
use serde_json::{Value, json};

const HEALTHY: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}";
const PARKED: &str =
    "{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, namespace: shop}, spec: {suspend: true}}";
const FAILED: &str = "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: shop},
    status: {conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded, message: gave up}]}}";

fn eval(arguments: &str, objects: &[&str]) -> Ran {
    Workdir::new().start(&format!("eval - {arguments}"), objects.join("\n---\n")).finish()
}

#[test]
fn the_table_has_a_row_for_each_object_and_a_summary() {
    let ran = eval("", &[FAILED, PARKED, HEALTHY]).exits(1);
    let lines: Vec<&str> = ran.stdout.lines().collect();
    let starts = [
        "STATUS              KIND       NAME      REASON",
        "failed              Job        migrate   BackoffLimitExceeded: ",
        "suspended (passes)  CronJob    nightly   ",
        "healthy             ConfigMap  settings  ",
        "1 failed, 1 suspended, 1 healthy",
    ];
    assert!(
        lines.len() == starts.len() && lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{ran:?}"
    );
    eval("", &[HEALTHY, &HEALTHY.replace("shop", "bank")]).says("NAMESPACE").says("bank");
    eval("", &["{apiVersion: v1, kind: ConfigMap}"]).exits(0).says("(no name)");
}

#[test]
fn a_long_table_keeps_its_order_and_its_columns() {
    let objects: Vec<String> = (0..9000).map(|n| HEALTHY.replace("settings", &format!("n{n}"))).collect();
    let ran = eval("", &objects.iter().map(String::as_str).collect::<Vec<_>>()).exits(0);
    let rows: Vec<&str> = ran.stdout.lines().skip(1).collect();
    assert!((0..9000).all(|n| rows[n].starts_with(&format!("healthy  ConfigMap  n{n:<4}  Exists"))), "{}", rows[0]);
    assert_eq!(rows[9000..], ["9000 healthy"]);
}

#[test]
fn json_is_one_document_with_results_in_input_order() {
    let ran = eval("-o json", &[HEALTHY, FAILED]).exits(1);
    let report = ran.json();
    assert_eq!(
        json!([report["status"], report["passes"], report["counts"]]),
        json!(["failed", false, {"failed": 1, "healthy": 1}])
    );
    let core = Digest::of(&std::fs::read(repo("host/builtin/core.wasm")).unwrap());
    let expected = json!({
        "apiVersion": "batch/v1", "kind": "Job", "namespace": "shop", "name": "migrate", "status": "failed", "passes": false,
        "serving": false, "finished": true, "reason": "BackoffLimitExceeded", "causes": [], "rule": {"name": "core", "digest": core},
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&ran.results(field)[1], value, "{field}");
    }
    assert!(ran.results("fuel")[1].as_u64().unwrap() > 0);
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let is_coloured = |dir: Workdir| dir.start("eval -", HEALTHY).finish().exits(0).stdout.contains('\u{1b}');
    assert!(!is_coloured(Workdir::new()));
    assert!(is_coloured(Workdir::new().env("CLICOLOR_FORCE", "1")));
    assert!(!is_coloured(Workdir::new().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")));
}

#[test]
fn what_is_tolerable_passes_unless_strict() {
    eval("", &[PARKED]).exits(0).says("all pass");
    eval("--strict", &[PARKED]).exits(1);
    eval("--strict --allow suspended", &[PARKED]).exits(0);
}

#[test]
fn allow_passes_more_statuses() {
    eval("--allow degraded,failed", &[FAILED]).exits(0);
    eval("--allow degraded", &[FAILED]).exits(1);
    eval("--allow broken", &[FAILED]).exits(2).says("use one of healthy");
}

#[test]
fn an_ignored_object_passes_and_is_still_listed() {
    for ignored in ["job", "Job/migrate", "jobs.batch", "job.v1.batch/migrate", "deploy,job"] {
        eval(&format!("--ignore {ignored}"), &[FAILED]).exits(0).says("failed (ignored)");
    }
    for other in ["job/other", "cronjob", "job.acme.example"] {
        eval(&format!("--ignore {other}"), &[FAILED]).exits(1);
    }
    for (annotation, code) in [
        ("kubehale.dev/ignore: 'true'", 0),
        ("argocd.argoproj.io/ignore-healthcheck: 'true'", 0),
        ("kubehale.dev/ignore: 'false'", 1),
    ] {
        eval("", &[&FAILED.replace("name: migrate", &format!("annotations: {{{annotation}}}"))]).exits(code);
    }
}

#[test]
fn no_object_is_an_error_unless_allowed() {
    for empty in ["", "# nothing\n---\n", "{apiVersion: v1, kind: List, items: []}"] {
        eval("", &[empty]).exits(2).says("--allow-empty");
        assert_eq!(eval("--allow-empty -o json", &[empty]).exits(0).results("name"), [Value::Null; 0]);
    }
}

#[test]
fn wrong_usage_is_exit_2() {
    for arguments in ["", "eval", "evl -", "eval - -o xml", "eval - --ignore a/b/c", "which a/b/c/d"] {
        assert_eq!(Workdir::new().kubehale(arguments).exits(2).stdout, "", "{arguments}");
    }
}

#[test]
fn rules_which_and_inspect_explain_the_built_in_rules() {
    let dir = Workdir::new();
    dir.kubehale("rules").exits(0).says("apps/Deployment").says("cert-manager.io/Certificate");
    let rules = dir.kubehale("rules -o json").json();
    assert_eq!(rules["rules"].as_array().unwrap().last().unwrap()["rule"], "generic");
    for (kind, rule) in [
        ("apps/Deployment", "core"),
        ("Pod", "core"),
        ("cert-manager.io/v1/Issuer", "operators"),
        ("a.example/B", "generic"),
    ] {
        assert_eq!(dir.kubehale(&format!("which {kind} -o json")).json()["winner"]["rule"], rule);
    }
    dir.kubehale("which deployment").says("did you mean apps/Deployment");
    assert_eq!(dir.kubehale("inspect builtin:core -o json").json()["manifest"]["name"], "core");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Workdir::new().kubehale(&format!("completions {shell}")).exits(0).says("allow-empty");
    }
}

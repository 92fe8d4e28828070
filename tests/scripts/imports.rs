//! Argo CD's and Flux's own files.

use crate::objects::{object, signed, widget};
use kubehale_tests::{Ran, Workdir};
use serde_json::{Value, json};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:\n";

const KUSTOMIZATION: &str = "\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: shop}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop}
spec:
  healthCheckExprs:
    # Flux ignores the version.
    - apiVersion: acme.example/v1beta1
      kind: Widget
      current: status.phase == 'Lit'
      failed: status.phase == 'Ready'
    - apiVersion: acme.example/v1
      inProgress: status.phase == 'Ready'
      current: true
";

fn importing(file: &str, input: &str) -> Ran {
    Workdir::new().write("in.yaml", file).eval("--import in.yaml", input)
}

fn config_map(data: Value) -> String {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "argocd-cm"}, "data": data}).to_string()
}

fn older(keys: &[&str]) -> String {
    keys.iter()
        .map(|key| format!("'{key}':\n  health.lua.useOpenLibs: true\n  health.lua: |\n    {}\n", signed(key)))
        .collect()
}

/// For each `GROUP/KIND`, the message of the script that judged it, or "-" if none did.
fn judges(dir: &Workdir, arguments: &str, kinds: &[&str]) -> Vec<String> {
    let of_kind = |kind: &&str| match kind.split_once('/') {
        Some((group, kind)) => object(&format!("{group}/v1"), kind, ""),
        None => object("v1", kind, ""),
    };
    let report = dir.eval(arguments, kinds.iter().map(of_kind).collect::<String>()).json();
    let results = report["results"].as_array().unwrap().iter();
    results.map(|it| if it["rule"]["name"] == "lua" { it["message"].as_str().unwrap() } else { "-" }.into()).collect()
}

#[test]
fn a_key_of_its_own_wins_over_the_older_map() {
    let dir = Workdir::new();
    dir.write("cm.json", config_map(json!({
        "resource.customizations": older(&["acme.example/Widget", "acme.example/Gadget", "Service"]) + "apps/Deployment: {actions: x}",
        "resource.customizations.health.acme.example_Widget": signed("own"),
        "resource.customizations.useOpenLibs.acme.example_Widget": "true",
        "resource.customizations.health.Pod": signed("core"),
        "resource.customizations.actions.apps_Deployment": "not: [lua",
    })));
    let kinds = [
        "acme.example/Widget",
        "acme.example/Gadget",
        "Pod",
        "Service",
        "apps/Deployment",
        "serving.knative.dev/Service",
    ];
    assert_eq!(judges(&dir, "--import cm.json", &kinds), ["own", "acme.example/Gadget", "core", "Service", "-", "-"]);
}

#[test]
fn a_script_that_just_misses_its_kind_is_pointed_out() {
    for key in ["acme.example/widget", "Widget"] {
        let settings = config_map(json!({"resource.customizations": older(&[key])}));
        importing(&settings, &object("acme.example/v1", "Widget", "")).says("does not judge acme.example/Widget");
    }
    for (key, api_version, kind, warns) in [
        ("batch/jobs", "batch/v1", "Job", true),
        ("Job", "batch/v1", "Job", true),
        ("Service", "serving.knative.dev/v1", "Service", false),
    ] {
        let settings = config_map(json!({"resource.customizations": older(&[key])}));
        let ran = importing(&settings, &object(api_version, kind, ""));
        assert_eq!(ran.stderr.contains("does not judge"), warns, "{key}: {}", ran.stderr);
    }
}

#[test]
fn globs_match_as_in_argo_cd() {
    let kinds = ["a.acme.example/Widget", "apps/DaemonSet", "Pod"];
    for (glob, expected) in [
        ("*/*", [true, true, false]),
        ("*", [true, true, true]),
        ("*.acme.example/*", [true, false, false]),
        ("*.acme.*", [true, false, false]),
        ("*Set", [false, true, false]),
        ("*/Pod", [false, false, false]),
        ("{apps,batch}/{Job,DaemonSet}", [false, true, false]),
    ] {
        let dir = Workdir::new();
        dir.write("cm.json", config_map(json!({"resource.customizations": older(&[glob])})));
        assert_eq!(judges(&dir, "--import cm.json", &kinds), expected.map(|is| if is { glob } else { "-" }));
    }
    let dir = Workdir::new();
    dir.write("cm.json", config_map(json!({"resource.customizations.health.all": signed("all")})));
    assert_eq!(judges(&dir, "--import cm.json", &kinds), ["all", "all", "-"]);
}

#[test]
fn chart_values_and_lists_are_read_with_their_anchors() {
    let key = "resource.customizations.health.acme.example_Widget";
    for file in [
        format!("configs:\n  cm:\n    create: true\n    {key}: {}\n", signed("it")),
        format!("shared: &shared\n  {key}: {}\nargo-cd:\n  configs:\n    cm:\n      <<: *shared\n", signed("it")),
        format!("script: &script {}\nconfigs: {{cm: {{{key}: *script}}}}\n", signed("it")),
        format!(r#"{{"kind": "List", "items": [{}]}}"#, config_map(json!({key: signed("it")}))),
    ] {
        assert_eq!(importing(&file, &widget("")).exits(0).results("message"), ["it"]);
    }
}

#[test]
fn a_library_yields_to_argocd_cm_and_both_to_the_config() {
    let dir = Workdir::new();
    for path in ["acme.example/Widget", "acme.example/Gadget", "acme.example/Gizmo", "_.example/_", "Pod"] {
        dir.write(&format!("ci/library/{path}/health.lua"), signed(path));
    }
    dir.write("ci/library/apps/Deployment/actions/restart/action.lua", "not lua");
    dir.write("ci/cm.json", config_map(json!({"resource.customizations": older(&["*/G*"])})));
    let rule = format!("{{match: {{group: '*', kind: '*zmo'}}, lua: '{}'}}", signed("config"));
    dir.write("ci/kubehale.yaml", format!("import: [library, cm.json]\nrules: [{rule}]"));
    let kinds = [
        "acme.example/Widget",
        "acme.example/Gadget",
        "acme.example/Gizmo",
        "b.example/Thing",
        "Pod",
        "apps/Deployment",
    ];
    let expected = ["acme.example/Widget", "*/G*", "config", "_.example/_", "Pod", "-"];
    assert_eq!(judges(&dir, "--config ci/kubehale.yaml", &kinds), expected);
}

#[test]
fn two_imports_may_agree_but_not_differ() {
    let dir = Workdir::new();
    for (file, message) in [("a.yaml", "one"), ("b.yaml", "one"), ("c.yaml", "another")] {
        dir.write(
            file,
            format!("{CONFIG_MAP}  resource.customizations.health.acme.example_Widget: {}", signed(message)),
        );
    }
    dir.eval("--import a.yaml --import b.yaml", widget("")).exits(0);
    dir.eval("--import a.yaml --import c.yaml", widget("")).exits(2).says("a.yaml:5").says("c.yaml:5");
}

#[test]
fn an_import_names_the_built_in_rules_that_it_shadows() {
    let shadowing = |keys: &[&str]| {
        importing(&config_map(json!({"resource.customizations": older(keys)})), &widget("Ready")).stderr
    };
    assert_eq!(
        shadowing(&["apps/*Set", "cert-manager.io/Certificate", "acme.example/Widget"]),
        "warning: in.yaml shadows built-in rules: core for apps/DaemonSet, apps/ReplicaSet, apps/StatefulSet; \
         operators for cert-manager.io/Certificate\n"
    );
    assert_eq!(shadowing(&["acme.example/Widget"]), "");
    assert!(shadowing(&["*/*"]).contains(" more"));
}

#[test]
fn a_syntax_error_is_placed_through_yaml_within_yaml() {
    let nested = "  resource.customizations: |\n    a.example/B:\n      health.lua: |\n        hs = {}\n        hs.status = = 1\n";
    importing(&format!("{CONFIG_MAP}{nested}"), &widget("")).exits(2).says("error: in.yaml:9:21: unexpected symbol");

    let json = config_map(json!({"resource.customizations": "a.example/B:\n  health.lua: \"x = 1\\ny = ? 2\""}));
    importing(&json, &widget("")).exits(2).says(&format!("in.yaml:1:{}: ", json.find('?').unwrap() + 1));

    let dir = Workdir::new();
    dir.write("library/a.example/B/health.lua", "\u{feff}x = 1\r\ny = = 2\r\n");
    dir.eval("--import library", widget("")).exits(2).says("health.lua:2:5: ");

    importing(&KUSTOMIZATION.replace("== 'Lit'", "== == 1"), &widget("")).exits(2).says("in.yaml:13:32: ");
}

#[test]
fn flux_expressions_judge_a_kind_or_a_whole_group() {
    let input = widget("Lit") + &widget("Ready") + &object("acme.example/v2", "Gadget", "Ready");
    let release = KUSTOMIZATION.replace("kustomize.toolkit.fluxcd.io/v1", "helm.toolkit.fluxcd.io/v2");
    for file in [KUSTOMIZATION.into(), release.replace("Kustomization", "HelmRelease")] {
        assert_eq!(importing(&file, &input).results("status"), ["healthy", "failed", "progressing"]);
    }
}

#[test]
fn what_cannot_be_imported_is_refused() {
    let anchors = |count: usize, list: &str| {
        let levels = (1..count).map(|n| format!("a{n}: &a{n} {}\n", list.replace('*', &format!("*a{}", n - 1))));
        format!("a0: &a0 x\n{}", levels.collect::<String>())
    };
    for (file, problem) in [
        (String::new(), "expected an argocd-cm"),
        (widget(""), "expected an argocd-cm"),
        ("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization".into(), "expected an argocd-cm"),
        ("a: [".into(), "invalid YAML"),
        ("- ".repeat(10_000), "in.yaml:1:"),
        (anchors(30, "[*, *, *]"), "16 MiB"),
        (anchors(500, "[[*]]"), "200 levels"),
        (format!("{CONFIG_MAP}  resource.customizations.health.Pod: {{a: b}}"), "must be text"),
        (format!("{CONFIG_MAP}  resource.customizations: 'apps/Deployment: return'"), "apps/Deployment must be a map"),
        (config_map(json!({"resource.customizations": older(&["a?/B"])})), "use only * and {a,b}"),
        (config_map(json!({"resource.customizations": older(&[&"{a,b}".repeat(40)])})), "use only * and {a,b}"),
        (KUSTOMIZATION.replace("failed:", "faild:"), "entry 1 of healthCheckExprs: unknown key `faild`"),
        (KUSTOMIZATION.replace("current: true", ""), "entry 2 of healthCheckExprs: `current` is missing"),
    ] {
        importing(&file, &widget("Ready")).exits(2).says("in.yaml").says(problem);
    }
    Workdir::new().eval("--import gone.yaml", widget("Ready")).exits(2).says("cannot read gone.yaml");
    Workdir::new().eval("--import .", widget("Ready")).exits(2).says("expected an argocd-cm");
}

#[test]
fn an_import_that_can_judge_nothing_is_a_warning() {
    importing(CONFIG_MAP, &widget("Ready")).exits(0).says("in.yaml holds no health check");
    for key in ["apps/v1/Deployment", "core/Pod", "/Pod"] {
        let file = config_map(json!({"resource.customizations": older(&[key])}));
        importing(&file, &widget("Ready")).exits(0).says("this script is for no kind");
    }
}

#[test]
fn a_script_under_another_key_is_pointed_out() {
    let settings = older(&["acme.example/Widget"]).replace("health.lua:", "health:") + "a.example/B: {actions: x}";
    let ran = importing(&config_map(json!({"resource.customizations": settings})), &widget("Ready"));
    let ran = ran.says("acme.example/Widget has the key `health`").says("goes under `health.lua`");
    assert!(!ran.stderr.contains("a.example/B"));
}

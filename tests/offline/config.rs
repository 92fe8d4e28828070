//! `kubehale.yaml`, and which rule judges.

use crate::guest::{Guest, INPUT, set_message};
use crate::probe::{asking, bound_with, seen};
use kubehale::Digest;
use kubehale_tests::Workdir;
use serde_json::json;

const INGRESS: &str = "{apiVersion: networking.k8s.io/v1, kind: Ingress}";
const OVERRIDE: &str =
    "rules:\n  - match: {group: networking.k8s.io, kind: Ingress}\n    module: builtin:always-healthy\n";

#[test]
fn a_built_in_rule_can_be_overridden() {
    let dir = Workdir::new();
    assert_eq!(dir.eval("", INGRESS).exits(1).results("rule/name"), ["core"]);
    assert_eq!(
        dir.write("kubehale.yaml", OVERRIDE).eval("", INGRESS).exits(0).results("rule/name"),
        ["always-healthy"]
    );
    let which = dir.kubehale("which networking.k8s.io/Ingress -o json").exits(0).json();
    assert_eq!((&which["winner"]["origin"], &which["beats"][0]["rule"]), (&json!("kubehale.yaml:2"), &json!("core")));
}

#[test]
fn the_flag_names_the_file_before_the_variable_before_the_working_directory() {
    let dir = Workdir::new().env("KUBEHALE_CONFIG", "variable.yaml");
    dir.write("kubehale.yaml", "not: read").write("variable.yaml", OVERRIDE).write("flag.yaml", "# nothing yet\n");
    dir.eval("", INGRESS).exits(0);
    dir.eval("--config flag.yaml", INGRESS).exits(1);
    dir.eval("--config absent.yaml", INGRESS).exits(2).says("cannot read absent.yaml");
}

#[test]
fn it_may_be_saved_in_any_encoding() {
    let text = format!("\u{feff}---\n{OVERRIDE}---\n").replace('\n', "\r\n");
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        Workdir::new().write("kubehale.yaml", bytes).eval("", INGRESS).exits(0);
    }
}

#[test]
fn a_module_is_relative_to_the_file() {
    let dir = Workdir::new();
    dir.write("ci/echo.wasm", Guest::echo().bytes()).write("ci/health.yaml", "rules: [{module: ./echo.wasm}]");
    assert_eq!(dir.eval("--config ci/health.yaml", INPUT).exits(0).results("rule/name")[0], "guest");
}

#[test]
fn one_changed_byte_in_a_pinned_module_names_both_digests() {
    let saying = |text: &str| {
        let guest = Guest::running(&set_message("(i32.const 64)", "(i32.const 1)"));
        guest.with(&format!(r#"(data (i32.const 64) "{text}")"#)).bytes()
    };
    let (pinned, changed) = (Digest::of(&saying("a")).to_string(), Digest::of(&saying("b")).to_string());
    let dir = Workdir::new();
    dir.write("kubehale.yaml", format!("rules: [{{module: r.wasm, digest: '{pinned}'}}]"));
    assert_eq!(dir.write("r.wasm", saying("a")).eval("", INPUT).exits(0).results("rule/digest")[0], pinned);
    assert_eq!(dir.write("r.wasm", saying("b")).eval("", INPUT).exits(2).says(&pinned).says(&changed).stdout, "");
}

#[test]
fn params_reach_the_rule_which_may_refuse_them() {
    let object = asking(json!({"do": "params"})).to_string();
    assert_eq!(seen(&bound_with("").eval("", &object)), json!({}));
    assert_eq!(
        seen(&bound_with("params: {minReady: 2, zones: [a]}").eval("", &object)),
        json!({"minReady": 2, "zones": ["a"]})
    );
    bound_with("params: {refuse: too few}").eval("", &object).exits(2).says("kubehale.yaml:2").says("too few");
}

#[test]
fn limits_can_be_lowered_and_raised() {
    let error_with = |pages: u32, limits: &str| {
        let dir = Workdir::new();
        dir.write("r.wasm", Guest::running(&format!("(drop (memory.grow (i32.const {pages})))")).bytes());
        dir.write("kubehale.yaml", format!("rules: [{{module: r.wasm, limits: {limits}}}]"));
        dir.eval("", INPUT).results("error/kind").remove(0)
    };
    assert_eq!(error_with(1, "{fuel: 3}"), "fuel-exhausted");
    assert_eq!(error_with(13, "{memory: 1Mi}"), "memory-limit");
    assert_eq!(error_with(12, "{memory: 1Mi}"), json!(null));
    assert_eq!(error_with(2000, "{memory: 128Mi}"), json!(null));
}

#[test]
fn a_mistake_names_its_line_and_the_way_out() {
    for (entry, line, message) in [
        ("modul: a.wasm", 2, "unknown key `modul`; did you mean `module`?"),
        ("module: a.wasm\n    limits:\n      feul: 1", 4, "did you mean `fuel`?"),
        ("module: a.wasm\n    match: {group: a, knd: B}", 3, "did you mean `kind`?"),
        ("module: a.wasm\n    limits: {memory: lots}", 2, "such as 32Mi"),
        ("module: a.wasm\n    digest: abc", 2, "sha256:"),
        ("module: a.wasm\n    params: [1]", 2, "must be a map"),
        ("module: builtin:healthy", 2, "builtin:always-healthy"),
        ("module: absent.wasm", 2, "cannot read the rule absent.wasm"),
    ] {
        let dir = Workdir::new();
        dir.write("kubehale.yaml", format!("rules:\n  - {entry}\n"));
        dir.eval("", INGRESS).exits(2).says(&format!("kubehale.yaml:{line}")).says(message);
    }
}

#[test]
fn text_in_place_of_a_list_a_map_or_a_script_is_explained() {
    for (config, message) in [
        ("import: ok.yaml", "1:9: expected a list; put the entries in [brackets]"),
        ("rules: {module: a.wasm}", "1:8: expected a list"),
        ("trust: ['oci://é.example/']", "1:9: expected a map; the keys here are source, key"),
        ("rules:\n- cel: a == 'é'\n  match: {}", "2:8: expected a map; the keys here are current, inProgress, failed"),
        ("rules: [{lua: ./health.lua}]", "1: `lua` holds a script, not the name of one"),
    ] {
        let dir = Workdir::new();
        dir.write("kubehale.yaml", config).eval("", INGRESS).exits(2).says(&format!("kubehale.yaml:{message}"));
    }
}

#[test]
fn which_points_out_a_misspelt_kind_and_not_a_new_one() {
    let which = |kind: &str| Workdir::new().kubehale(&format!("which {kind}")).exits(0);
    for kind in ["apps/Deploymnt", "app/Deployment", "deployments", "aps/Depolyment"] {
        which(kind).says("did you mean apps/Deployment");
    }
    for kind in ["acme.example/Widget", "acme.example/Pad", "apps/Widget"] {
        assert_eq!(which(kind).stderr, "");
    }
}

#[test]
fn a_rule_that_cannot_be_loaded_never_falls_through_and_is_not_read_unless_needed() {
    let dir = Workdir::new();
    dir.write("kubehale.yaml", OVERRIDE.replace("builtin:always-healthy", "absent.wasm"));
    dir.eval("", INGRESS).exits(2).says("absent.wasm");
    dir.eval("", "{apiVersion: v1, kind: ConfigMap}").exits(0);
}

#[test]
fn the_closest_match_wins_and_a_tie_is_an_error() {
    let best_first = [
        "{group: test.example, version: v1, kind: Guest}",
        "{group: test.example, kind: Guest}",
        "{group: '*', kind: Guest}",
        "{group: test.example, kind: '*'}",
        "{group: '*.example', kind: '*'}",
        "{group: '*e', kind: '*'}",
    ];
    let dir = Workdir::new();
    let bind = |patterns: &[&str]| {
        let entries =
            patterns.iter().rev().map(|kinds| format!("- {{module: 'builtin:always-healthy', match: {kinds}}}\n"));
        dir.write("kubehale.yaml", format!("rules:\n{}", entries.collect::<String>()))
    };
    for from in 0..best_first.len() {
        let which = bind(&best_first[from..]).kubehale("which test.example/v1/Guest -o json").json();
        assert_eq!(which["winner"]["origin"], format!("kubehale.yaml:{}", best_first.len() - from + 1));
    }
    bind(&[best_first[1]; 2]).eval("", INPUT).exits(2).says("kubehale.yaml:2").says("kubehale.yaml:3");
    let ran = dir.write("echo.wasm", Guest::echo().bytes()).eval("--rule echo.wasm", INPUT).exits(0);
    assert_eq!(ran.results("rule/name")[0], "guest");
}

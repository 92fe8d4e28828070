//! What is decided about a rule's source before anything is fetched.

use crate::earlier_versions::{PINNED, crd_naming, files_of, scaling_up};
use kubehale_tests::{Server, Workdir};

fn without_config() -> (Workdir, Server) {
    let (dir, network) = files_of("0.1");
    std::fs::remove_file(dir.path("kubehale.yaml")).unwrap();
    (dir, network)
}

#[test]
fn an_untrusted_annotation_is_skipped_with_one_warning_and_no_request() {
    let (dir, network) = without_config();
    let input = scaling_up("Widget") + &scaling_up("Widget").replace("/v1", "/v2") + &crd_naming(PINNED);
    for trust in ["", "--trust oci://registry.example/acm --trust oci://registry.example:5000/ --trust oci://example/"]
    {
        let ran = dir.eval(trust, &input);
        assert_eq!(ran.results("rule/name")[..2], ["generic"; 2]);
        assert!(ran.results("rule/skipped")[1].as_str().unwrap().contains("not trusted"));
        assert_eq!(
            ran.stderr.matches("--trust oci://registry.example/acme/widget-health\n").count(),
            1,
            "{}",
            ran.stderr
        );
    }
    dir.eval("--require-rule", &input).exits(2).says("--trust oci://registry.example/acme/widget-health");
    let trusted = dir.eval("--require-rule --trust oci://registry.example/acme/widget-health", &input).exits(1);
    assert_eq!(trusted.results("reason")[..2], ["ScalingUp"; 2]);
    assert!(trusted.results("rule/skipped")[0].is_null() && trusted.stderr.is_empty());
    assert_eq!(network.requests(), [""; 0]);
}

#[test]
fn an_untrusted_rule_is_reported_also_when_the_crds_expressions_stand_in() {
    let (dir, _) = without_config();
    let crd =
        crd_naming(PINNED).replace(r#""annotations":{"#, r#""annotations":{"kubehale.dev/cel":"current: 'true'","#);
    let ran = dir.eval("", scaling_up("Widget") + &crd).says("warning: the CRD");
    assert!(ran.results("rule/name")[0] == "cel" && ran.results("rule/skipped")[0].is_string());
    dir.eval("--require-rule", scaling_up("Widget") + &crd).exits(2).says("not trusted");
}

#[test]
fn an_annotation_can_name_nothing_but_a_registry() {
    let (dir, network) = without_config();
    let web = PINNED.replace("oci:", "https:");
    for rule in ["builtin:always-healthy", "./rule.wasm", &web, "oci://registry.example/acme/../x", "\u{1b}[2J"] {
        let ran = dir.eval("--trust oci://registry.example/", scaling_up("Widget") + &crd_naming(rule));
        assert_eq!(ran.results("rule/name")[0], "generic");
        assert!(!ran.says("is followed only to oci://").stderr.contains('\u{1b}'));
    }
    let cut_short = scaling_up("Widget") + &crd_naming(&PINNED[..80]);
    dir.eval("--trust oci://registry.example/", cut_short).exits(2).says("CRD widgets.acme.example");
    assert_eq!(network.requests(), [""; 0]);
}

#[test]
fn the_users_rule_wins_over_the_crds() {
    let (dir, network) = without_config();
    let absent = crd_naming(&PINNED.replace("a22b", "0000"));
    for trust in ["", "--trust oci://registry.example/"] {
        let ran =
            dir.eval(&format!("--rule rule.wasm --require-rule {trust}"), scaling_up("Widget") + &absent).exits(1);
        assert_eq!((ran.results("reason")[0].as_str(), &*ran.stderr), (Some("ScalingUp"), ""));
    }
    dir.eval("--trust oci://registry.example/ --offline", scaling_up("Widget") + &absent)
        .exits(2)
        .says("not in the store");
    assert_eq!(network.requests(), [""; 0]);
}

#[test]
fn a_required_rule_is_not_the_generic_one() {
    Workdir::new()
        .eval("--require-rule", scaling_up("Widget"))
        .exits(2)
        .says("only the generic one matches acme.example/Widget");
}

#[test]
fn a_mistake_about_a_source_names_its_line() {
    let (dir, network) = without_config();
    for (entry, cause) in [
        ("trust:\n- source: registry.example/acme", "does not start with oci://"),
        ("trust:\n- source: oci://registry.example/*", "is not a source"),
        ("trust:\n- {source: 'oci://registry.example/', key: }", "`key` is empty"),
        ("trust:\n- {source: 'oci://registry.example/', key: absent.pub}", "cannot read absent.pub"),
        ("trust:\n- {source: 'oci://registry.example/', key: kubehale.lock}", "holds no public key"),
        ("mirrors:\n- to: https://mirror.example", "is not a source"),
        ("registries:\n- host: https://mirror.example", "is not a host"),
        ("rules:\n- module: oci://registry.example/acme/widget-health:2", "kubehale lock"),
        (
            "rules:\n- module: https://me:secret@rules.example/a.wasm?secret",
            "https://rules.example/a.wasm needs its digest",
        ),
        (&format!("rules:\n- {{module: '{PINNED}', digest: '{}'}}", &PINNED[42..]), "is pinned"),
    ] {
        dir.write("kubehale.yaml", entry);
        dir.eval("", scaling_up("Widget")).exits(2).says("kubehale.yaml:2: ").says(cause);
    }
    assert_eq!(network.requests(), [""; 0]);
}

#[test]
fn a_lock_file_that_cannot_be_read_is_never_overwritten() {
    let (dir, _) = files_of("0.1");
    for (text, cause) in [("version: 2\nother: 1", "upgrade kubehale"), ("version: 1\npins: {a: b}", "is not a digest")]
    {
        dir.write("kubehale.lock", text);
        dir.kubehale("lock --offline --mirror layout").exits(2).says("kubehale.lock").says(cause);
        assert_eq!(std::fs::read_to_string(dir.path("kubehale.lock")).unwrap(), text);
    }
}

//! Scripts in the config, in flags and in a CRD's annotation.

use crate::objects::{object, signed, widget};
use kubehale_tests::Workdir;
use serde_json::json;

const WIDGETS: &str = "rules:\n  - match: {group: acme.example, kind: Widget}\n";

fn configured(config: &str) -> Workdir {
    let dir = Workdir::new();
    dir.write("kubehale.yaml", config);
    dir
}

fn crd(annotations: serde_json::Value) -> String {
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.acme.example", "annotations": annotations},
        "spec": {"group": "acme.example", "names": {"kind": "Widget"}},
    });
    format!("{crd}\n")
}

#[test]
fn each_language_has_a_config_key() {
    for (script, when_broken) in [
        (
            "lua: 'return {status = ({Ready = \"Healthy\", Broken = \"Degraded\"})[obj.status.phase] or \"Progressing\"}'",
            "degraded",
        ),
        ("cel: {current: \"status.phase == 'Ready'\", failed: \"status.phase == 'Broken'\"}", "failed"),
        ("condition: {success: status.phase = Ready, failure: status.phase = Broken}", "failed"),
    ] {
        let ran = configured(&format!("{WIDGETS}    {script}"))
            .eval("", ["Ready", "Starting", "Broken"].map(widget).concat());
        assert_eq!(ran.exits(1).results("status"), ["healthy", "progressing", when_broken]);
    }
}

#[test]
fn a_rule_says_one_thing() {
    for (config, problem) in [
        (format!("{WIDGETS}    lua: return\n    cel: {{current: a}}"), "has one of `module`"),
        (format!("{WIDGETS}    lua: return\n    module: builtin:generic"), "has one of `module`"),
        (format!("{WIDGETS}    lua: return\n    params: {{a: 1}}"), "a script takes neither"),
        (format!("{WIDGETS}    module: builtin:generic\n    checkGeneration: false"), "a module takes `params`"),
        (format!("{WIDGETS}    cel: {{curent: a}}"), "did you mean `current`"),
        (format!("{WIDGETS}    condition: {{}}"), "give `success`"),
        ("rules:\n  - lua: return".into(), "a script needs a `match`"),
    ] {
        configured(&config).eval("", widget("Ready")).exits(2).says("kubehale.yaml:").says(problem);
    }
}

#[test]
fn a_syntax_error_is_placed_in_the_config_however_the_script_is_written() {
    for (script, place) in [
        ("lua: |\n      local a = 1\n\n      if a = 1 then end\n", "6:12"),
        ("lua: |- # é\r\n\r\n        x = 'é'\r\n        y = = 2\r\n", "6:13"),
        ("lua: |\n      \"a\" = 1\n", "4:7"),
        ("lua: >\n      local a =\n      1 + * 2\n", "5:11"),
        ("lua: \"x = \\\"\\u00e9\\\"\\nnot_this = = 2\"", "3:38"),
        ("lua: 'x = ''a'' y = = 2'", "3:25"),
        ("lua: x = = 2", "3:14"),
        ("lua: |\n      if true then\n        x = 1\n\n", "5"),
        ("cel:\n      current: 'true'\n      failed: status.phase == == 1", "5:31"),
    ] {
        // No Widget is judged: an error in any script stops the run.
        let ran = configured(&format!("{WIDGETS}    {script}")).eval("", object("v1", "ConfigMap", "")).exits(2);
        assert!(ran.stderr.starts_with(&format!("error: kubehale.yaml:{place}: ")), "{script}\n{}", ran.stderr);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn a_runtime_error_is_that_objects_and_names_both_lines() {
    let dir =
        configured(&format!("{WIDGETS}    lua: |\n      local phase = obj.status.phase\n      return phase.a.b\n"));
    let ran = dir.eval("", widget("Ready") + &object("v1", "ConfigMap", "")).exits(1);
    assert_eq!(ran.results("status"), ["unknown", "healthy"]);
    let message = "script:2: attempt to index field 'a' (a nil value) (kubehale.yaml:5)";
    assert_eq!(ran.results("error")[0], json!({"kind": "rule-error", "message": message}));
}

#[test]
fn eval_makes_the_generation_check_only_if_the_config_asks() {
    let stale = json!({"apiVersion": "acme.example/v1", "kind": "Widget", "metadata": {"generation": 2}, "status": {"observedGeneration": 1}});
    for script in [format!("lua: {}", signed("")), "condition: {success: status}".into()] {
        for (of_rule, of_all, status) in [
            ("", "", "healthy"),
            ("checkGeneration: true", "", "progressing"),
            ("", "checkGeneration: true", "progressing"),
            ("checkGeneration: false", "checkGeneration: true", "healthy"),
        ] {
            let dir = configured(&format!("{WIDGETS}    {script}\n    {of_rule}\n{of_all}"));
            assert_eq!(dir.eval("", stale.to_string()).results("status"), [status], "{script} {of_rule} {of_all}");
        }
    }
}

#[test]
fn an_expression_flag_judges_every_object_over_the_config() {
    let dir = configured(&format!("{WIDGETS}    module: builtin:always-healthy"));
    let input = widget("Starting") + &object("v1", "ConfigMap", "Broken") + &object("v1", "Pod", "Ready");
    for (flags, when_broken) in [
        (r#"--current status.phase=="Ready" --failed status.phase=="Broken" --in-progress false"#, "failed"),
        ("--success 'status.phase = Ready' --failure 'status.phase = Broken'", "failed"),
        ("--for jsonpath={.status.phase}=Ready", "progressing"),
    ] {
        assert_eq!(dir.eval(flags, &input).exits(1).results("status"), ["progressing", when_broken, "healthy"]);
    }
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    for (flags, problem) in [
        ("--current true --success a", "cannot be used with"),
        ("--failed true --success a", "cannot be used with"),
        ("--failure a --for condition=Ready", "cannot be used with"),
        ("--failed true", "--current"),
        ("--for delete", "only `kubehale wait`"),
        ("--for ready", "ready"),
        ("--current 'a == == b'", "error: current:1:6: "),
    ] {
        Workdir::new().eval(flags, widget("Ready")).exits(2).says(problem);
    }
}

#[test]
fn a_crd_can_carry_its_rule_as_cel() {
    let crd = crd(json!({"kubehale.dev/cel": "current: status.phase == 'Lit'\nfailed: status.phase == 'Ready'\n"}));
    let input = widget("Lit") + &widget("Ready") + &object("acme.example/v1", "Gadget", "Ready") + &crd;
    assert_eq!(Workdir::new().eval("--offline", &input).results("status")[..3], ["healthy", "failed", "healthy"]);
    let overridden = configured(&format!("{WIDGETS}    lua: {}", signed("config")));
    assert_eq!(overridden.eval("", &input).results("message")[1], "config");
}

#[test]
fn a_crds_cel_stands_in_for_its_untrusted_rule() {
    let reference = format!("oci://registry.example/acme/widget@sha256:{}", "0".repeat(64));
    let crd = crd(json!({"kubehale.dev/rule": reference, "kubehale.dev/cel": "current: status.phase == 'Lit'"}));
    assert_eq!(Workdir::new().eval("--offline", widget("Lit") + &crd).results("rule")[0]["name"], "cel");
}

#[test]
fn a_mistake_in_a_crds_cel_is_an_error_and_no_other_rule_judges() {
    for (annotation, problem) in [
        ("failed: 'false'\ncurrent: a == == b", "CRD widgets.acme.example: kubehale.dev/cel:2:15: "),
        ("currently: a", "did you mean `current`"),
        ("", "holds no expression"),
        ("status.phase == 'Ready'", r#"write `current: "EXPRESSION"`"#),
        ("!has(status.error)", r#"write `current: "EXPRESSION"`"#),
    ] {
        Workdir::new().eval("", widget("Ready") + &crd(json!({"kubehale.dev/cel": annotation}))).exits(2).says(problem);
    }
}

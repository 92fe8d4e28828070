//! `new`, `build` and `test` for scripts, with no compiler on `PATH`.

use crate::objects::widget;
use kubehale_tests::Workdir;
use serde_json::json;

const SCRIPT: &str = "\
if obj.status.phase == 'New' then return {} end
return {status = obj.status.phase, message = 'it is ' .. obj.status.phase}";

fn started(language: &str) -> Workdir {
    let dir = Workdir::new().env("PATH", "");
    dir.kubehale(&format!("new rule --group acme.example --kind Widget --lang {language}")).exits(0);
    dir
}

fn ready(observed_generation: i64) -> String {
    let status =
        json!({"observedGeneration": observed_generation, "conditions": [{"type": "Ready", "status": "True"}]});
    json!({"apiVersion": "acme.example/v1", "kind": "Widget", "metadata": {"generation": 2}, "status": status})
        .to_string()
}

#[test]
fn a_new_script_is_shown_the_whole_object() {
    let dir = started("cel");
    dir.write("rule/cel.yaml", "current: has(status.observedGeneration) && spec.size == 1")
        .kubehale("build rule")
        .exits(0);
    let object = ready(2).replacen('{', r#"{"spec":{"size":1},"#, 1);
    dir.eval("--rule rule/rule.wasm", object).exits(0);
}

#[test]
fn a_new_script_builds_passes_its_cases_and_judges_as_a_rule() {
    for language in ["lua", "cel", "condition"] {
        let dir = started(language);
        dir.kubehale("build rule").exits(0);
        dir.kubehale("test rule --strict").exits(0).says("5 passed, 0 failed");
        let ran = dir.eval("--rule rule/rule.wasm", ready(2) + &ready(1));
        assert_eq!(ran.results("status"), ["healthy", "progressing"], "{language}");
        assert_eq!(ran.results("rule")[0]["name"], "widget-health");
    }
}

#[test]
fn a_manifests_params_yield_to_the_bindings() {
    let dir = started("lua");
    dir.kubehale("build rule").exits(0);
    dir.write("kubehale.yaml", "rules: [{module: rule/rule.wasm, params: {checkGeneration: false}}]");
    dir.eval("", ready(1)).exits(0);
}

#[test]
fn a_built_script_is_parsed_once_and_runs_even_if_this_kubehale_has_another_interpreter() {
    let dir = started("lua");
    dir.kubehale("build rule").exits(0);
    let empty_custom_section = [0, 2, 1, b'x'];
    dir.write("other.wasm", [std::fs::read(dir.path("rule/rule.wasm")).unwrap(), empty_custom_section.into()].concat());
    let [own, other] = ["rule/rule.wasm", "other.wasm"]
        .map(|rule| dir.eval(&format!("--rule {rule}"), ready(2)).exits(0).results("fuel")[0].as_u64().unwrap());
    assert!(own * 3 < other, "{own} against {other}");
}

#[test]
fn a_syntax_error_stops_the_build() {
    for (language, file, content, place) in [
        ("lua", "health.lua", "x = 1\ny = = 2", "health.lua:2:5: "),
        ("cel", "cel.yaml", "# why\ncurrent: a == == b", "cel.yaml:2:15: "),
    ] {
        let dir = started(language);
        dir.write(&format!("rule/{file}"), content).kubehale("build rule").exits(2).says(place);
        assert!(!dir.path("rule/rule.wasm").exists());
    }
}

#[test]
fn a_rule_that_is_older_than_its_script_is_not_tested() {
    let dir = started("cel");
    dir.kubehale("build rule").exits(0);
    dir.write("rule/cel.yaml", "current: 'true'").kubehale("test rule").exits(2).says("run `kubehale build` again");
}

fn library(tests: &str) -> Workdir {
    let dir = Workdir::new();
    dir.write("library/acme.example/Widget/health.lua", SCRIPT)
        .write("library/acme.example/Widget/health_test.yaml", tests);
    for phase in ["Healthy", "Degraded", "Missing", "New", "Odd"] {
        dir.write(&format!("library/acme.example/Widget/testdata/{phase}.yaml"), widget(phase));
    }
    let deleted = widget("Healthy").replace(r#""name""#, r#""deletionTimestamp":"2026-01-01T00:00:00Z","name""#);
    dir.write("library/acme.example/Widget/testdata/deleted.yaml", deleted);
    dir
}

#[test]
fn argo_cds_own_tests_are_compared_after_mapping() {
    let dir = library(
        "tests:
- {inputPath: testdata/Healthy.yaml, healthStatus: {status: Healthy, message: it is Healthy}}
- {InputPath: testdata/Degraded.yaml, HealthStatus: {Status: Degraded, Message: it is Degraded}}
- {inputPath: testdata/Missing.yaml, healthStatus: {status: Missing, message: it is Missing}}
- {inputPath: testdata/New.yaml, healthStatus: {}}
- {inputPath: testdata/Odd.yaml, healthStatus: {status: Unknown, message: Lua returned an invalid health status}}
- {inputPath: testdata/deleted.yaml, healthStatus: {status: Progressing, message: Pending deletion}}",
    );
    for path in ["library", "library/acme.example", "library/acme.example/Widget"] {
        dir.kubehale(&format!("test {path}")).exits(0).says("6 passed, 0 failed");
    }
    dir.kubehale("test library --filter Odd").exits(0).says("1 passed");
    dir.kubehale("test library --filter nothing").exits(2).says("no test to run");
}

#[test]
fn a_test_of_argo_cd_fails_on_its_status_or_its_message() {
    let dir = library(
        "tests:
- {inputPath: testdata/Degraded.yaml, healthStatus: {status: Healthy, message: it is Degraded}}
- {inputPath: testdata/Healthy.yaml, healthStatus: {status: Healthy}}
- {inputPath: testdata/Missing.yaml, healthStatus: {status: Unknown, message: it is Missing}}",
    );
    dir.kubehale("test library").exits(1).says("0 passed, 3 failed").says("health_test.yaml: test 2");
}

#[test]
fn a_kinds_own_script_judges_it_in_a_wildcards_suite_too() {
    let dir = library("tests: [{inputPath: testdata/New.yaml}]");
    let test = "{inputPath: widget.yaml, healthStatus: {status: Degraded, message: it is Degraded}}";
    dir.write("library/_.example/_/health_test.yaml", format!("tests: [{test}]"));
    dir.write("library/_.example/_/widget.yaml", widget("Degraded")).write("library/_.example/_/health.lua", "return");
    dir.kubehale("test library").exits(0).says("2 passed");
}

#[test]
fn a_suite_that_cannot_run_is_an_error() {
    for (tests, problem) in [
        ("", "holds no test"),
        ("tests: [{healthStatus: {status: Healthy}}]", "`inputPath` is missing"),
        ("tests: [{inputPath: gone.yaml}]", "gone.yaml"),
        ("tests: [{inputPath: testdata/Odd.yaml, healthStatus: {status: Fine}}]", "\"Fine\" is not a status"),
    ] {
        library(tests).kubehale("test library").exits(2).says("health_test.yaml").says(problem);
    }
}

use kubehale_tests::{Ran, Workdir, repo};

const WIDGET: &str = "examples/widget/rust/rule.wasm";
const PROBE: &str = "tests/probe/rule.wasm";

/// A directory with this component under this manifest.
fn rule(component: &str, manifest: &str) -> Workdir {
    let dir = Workdir::new();
    dir.write("rule.yaml", format!("{{name: mine, match: [{{group: a.example, kind: A}}], {manifest}}}"));
    dir.kubehale(&format!("build --component '{}'", repo(component).display())).exits(0);
    dir
}

fn test(dir: &Workdir, object: &str, rest: &str) -> Ran {
    let case = format!("# Cases\n- {{name: one, object: {{apiVersion: a.example/v1, kind: A, {object}}}, {rest}}}");
    dir.write("cases.yaml", case).kubehale("test")
}

#[test]
fn the_example_passes_its_cases() {
    let example = repo("examples/widget/rust");
    let ran = Workdir::new().kubehale(&format!("test '{0}' --rule '{0}/rule.wasm' --strict", example.display()));
    ran.exits(0).says("ok    ready (healthy; ").says("% of the limit)").says(" passed, 0 failed\n");
}

#[test]
fn a_failure_shows_its_place_each_difference_and_the_log() {
    let dir = rule(PROBE, "");
    let expect = "expect: {status: failed, reason: Probed, message: a, messageContains: b, logContains: c}";
    let ran = test(&dir, r#"spec: {do: log, text: "hi\e[2J"}"#, expect).exits(1);
    let lines: Vec<&str> = ran.stdout.lines().skip(1).map(str::trim).collect();
    assert_eq!(
        lines,
        [
            "at ./cases.yaml:2",
            r#"status: expected "failed", got "healthy""#,
            r#"message: expected "a", got "1""#,
            r#"message: expected "b" in "1""#,
            r#"log: expected a line with "c""#,
            r"log: hi\u{1b}[2J",
            "0 passed, 1 failed"
        ]
    );
}

#[test]
fn a_rule_that_breaks_passes_only_where_that_is_expected() {
    let dir = rule(PROBE, "");
    let object = "spec: {do: error, text: oops}";
    test(&dir, object, "expect: {status: unknown}").exits(1).says("the rule broke: rule-error: oops");
    test(&dir, object, "expect: {error: rule-error}").exits(0);
    test(&dir, "spec: {do: now}", "expect: {error: rule-error}").exits(1).says("got null");
    test(&dir, object, "params: {refuse: nope}, expect: {status: unknown}").exits(1).says("nope");
    test(&dir, object, "params: {refuse: nope}, expect: {error: params-refused}").exits(0);
}

#[test]
fn a_case_that_another_rule_would_judge_fails() {
    let dir = rule(PROBE, "");
    dir.write("cases.yaml", "- {name: one, object: {apiVersion: v1, kind: ConfigMap}, expect: {status: healthy}}");
    dir.kubehale("test").exits(1).says("`match` does not cover v1 ConfigMap");
}

#[test]
fn a_field_that_reads_hides_fails_the_case() {
    let object = "spec: {replicas: 3}, status: {readyReplicas: 1, conditions: [{type: Ready, status: 'True'}]}";
    test(&rule(WIDGET, "reads: [status]"), object, "expect: {status: healthy}")
        .exits(1)
        .says(r#"`reads` hides: shown all, status "healthy" becomes "progressing""#);

    let dir = rule(PROBE, "lookups: [{group: '', kind: Pod, reads: [spec]}]");
    let rest = "related: [{apiVersion: v1, kind: Pod, status: {phase: Failed}}], expect: {status: healthy}";
    test(&dir, "spec: {do: lookup, kind: Pod}", rest).exits(1).says("`reads` hides");
}

/// Answers `healthy` to everything, with none of an SDK's checks.
const CARELESS: &str = r#"(component
  (core module $m
    (memory (export "memory") 1)
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) i32.const 1024)
    (func (export "evaluate") (param i32 i32) (result i32) i32.const 0))
  (core instance $i (instantiate $m))
  (type $status' (enum "healthy" "progressing" "suspended" "degraded" "failed" "terminating" "unknown"))
  (import "status" (type $status (eq $status')))
  (type $cause' (record (field "api-version" string) (field "kind" string) (field "name" string) (field "message" string)))
  (import "cause" (type $cause (eq $cause')))
  (type $verdict' (record (field "status" $status) (field "reason" string) (field "message" string)
    (field "serving" bool) (field "tolerable" bool) (field "finished" bool)
    (field "recheck-after" (option u32)) (field "causes" (list $cause))))
  (import "verdict" (type $verdict (eq $verdict')))
  (func (export "evaluate") (param "object" string) (result (result $verdict (error string)))
    (canon lift (core func $i "evaluate") (memory (core memory $i "memory")) (realloc (core func $i "realloc")))))"#;

#[test]
fn the_classic_mistakes_are_warned_of() {
    let dir = rule(PROBE, "");
    let object = "status: {conditions: [{type: Ready, status: 'True', observedGeneration: 4}]}";
    // The probe's message is its object.
    test(&dir, object, "expect: {status: healthy}").exits(0).says("depends on the order of conditions");

    dir.write("careless.wasm", wat::parse_str(CARELESS).unwrap());
    dir.kubehale("build --component careless.wasm").exits(0);
    let ran = dir.kubehale("test").exits(0).says("1 passed, 0 failed, 3 warnings");
    ran.says("with no status").says("with a stale generation").says("while being deleted");
    dir.kubehale("test --strict").exits(1);
}

#[test]
fn a_rule_that_is_out_of_date_is_pointed_out() {
    let dir = rule(PROBE, "");
    let source = std::fs::File::create(dir.path("rule.c")).unwrap();
    let built = dir.path("rule.wasm").metadata().unwrap().modified().unwrap();
    source.set_modified(built + std::time::Duration::from_millis(100)).unwrap();
    assert!(!test(&dir, "spec: {do: now}", "expect: {status: healthy}").exits(0).stderr.contains("newer"));
    source.set_modified(built + std::time::Duration::from_secs(5)).unwrap();
    test(&dir, "spec: {do: now}", "expect: {status: healthy}").exits(0).says("rule.c is newer than");
    dir.kubehale("test --strict").exits(2).says("rule.c is newer than");
    dir.write("rule.yaml", "{name: other}").kubehale("test").exits(2).says("run `kubehale build` again");
}

#[test]
fn mistakes_in_cases_name_their_line() {
    let dir = rule(PROBE, "");
    for (rest, problem) in [
        ("expect: {}", "needs a `status` or an `error`"),
        ("expect: {status: fine}", "is not a status"),
        ("expect: {status: healthy, resaon: X}", "resaon"),
        ("now: noon, expect: {status: healthy}", "write a time like"),
        ("related: [absent.yaml], expect: {status: healthy}", "absent.yaml"),
    ] {
        test(&dir, "spec: {}", rest).exits(2).says("cases.yaml:2: ").says(problem);
    }
    dir.write("cases.yaml", "# none yet\n").kubehale("test").exits(2).says("holds no case");
}

#[test]
fn many_cases_may_share_one_anchor() {
    let first =
        "- {name: a, object: &o {apiVersion: a.example/v1, kind: A, spec: {do: now}}, expect: {status: healthy}}\n";
    let cases = first.to_owned() + &"- {name: b, object: *o, expect: {status: healthy}}\n".repeat(150);
    rule(PROBE, "").write("cases.yaml", cases).kubehale("test").exits(0).says("151 passed");
}

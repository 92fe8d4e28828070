//! Conditions in jq.

use crate::{assert_table, judge, success, widget};
use kubehale_sdk::Status::{Failed, Healthy, Progressing};
use serde_json::json;

#[test]
fn the_library_that_is_defined_here_acts_as_jqs() {
    let table = r#"
        yes jq: any(.status.conditions[]; .type == "Ready" and .status == "False")
        yes jq: .status.phase | IN("Running", "Done")
        no  jq: IN(.spec.zones[]; "c", "d")
        yes jq: IN(.spec.zones[1]; .spec.zones[])
        yes jq: .status.phase | test("^run"; "i") and (test("^run") | not)
        yes jq: ("é v12" | match("\\d+") | [.offset, .length, .string]) == [3, 2, "12"]
        yes jq: ("v1.2" | capture("v(?<major>\\d+)").major) == "1" and ("a1b2" | [scan("\\d")]) == ["1", "2"]
        yes jq: ("a-b-c" | sub("-"; "") + gsub("-"; "+")) == "ab-ca+b+c" and ("a, b" | [splits(", *")]) == ["a", "b"]
        yes jq: now - (.status.since | fromdate) == 3600 and (now | todate) == "2026-01-01T00:00:00Z"
        yes jq: ("up" | @base64) == "dXA=" and ("dXA=" | @base64d) == "up" and (-9 | fabs | sqrt) == 3
        yes jq: .spec.config | fromjson | .on
    "#;
    assert_table(success, table);
}

#[test]
fn a_program_cannot_tell_that_it_is_given_only_what_it_reaches() {
    for program in [
        "[.spec.zones[0], .spec.ratio, .spec.none, .spec.gone.deeper, .kind.x?, (.spec | length)]",
        "[(.spec | length), .spec.up]",
        "[.spec.zones[.spec.spec.inner], .spec.zones[:.spec.spec.inner], .[\"kin\" + \"d\"]]",
        ".spec.replicas as $n | [$n, .metadata.generation, \"\\(.kind)\"]",
        "[.kind, length, (.[] | type)]",
        "[.kind, (keys | length)]",
        "[any(.status.conditions[]; .tries == 4), first(.spec.zones[]), -.spec.ratio // 1]",
        "(.spec.up = 1) | length",
        "def true: .kind; true",
        "if .spec.gone then 1 end | length",
    ] {
        let result = |start: &str| {
            let message = success(&format!("jq: {start}{program}")).unwrap().message;
            message.split_once("` is ").unwrap().1.to_owned()
        };
        assert_eq!(result(""), result(". | "), "{program}");
    }
}

#[test]
fn success_needs_every_result_and_failure_any() {
    for (program, as_success, as_failure) in [
        ("true, 0, \"\"", Healthy, Failed),
        ("false, true", Progressing, Failed),
        ("true, null", Progressing, Failed),
        ("false, null", Progressing, Healthy),
        ("empty", Progressing, Healthy),
        (".status.pods[].ready", Progressing, Progressing),
    ] {
        let status = |key: &str| judge(json!({key: format!("jq:{program}")}), &widget()).unwrap().status;
        assert_eq!((status("success"), status("failure")), (as_success, as_failure), "{program}");
    }
}

#[test]
fn a_failure_condition_that_cannot_be_told_does_not_pass() {
    let status = |failure: &str| judge(json!({"success": "jq: true", "failure": failure}), &widget()).unwrap().status;
    assert_eq!(status("jq: any(.status.errors[]; .fatal) or true"), Progressing);
    assert_eq!(status("jq: any(.status.errors[]?; .fatal)"), Healthy);
}

#[test]
fn an_assignment_is_not_taken_for_a_comparison() {
    assert!(success(r#"jq: .status.phase = "Ready""#).unwrap_err().contains("write `==`"));
}

#[test]
fn a_field_that_is_not_written_yet_is_no_error() {
    for program in
        [".a[]", ".a | test(\"x\")", ".a - 1", "1 - .a", ".a | startswith(\"x\")", ".a | keys", ".a | fromdate"]
    {
        let message = success(&format!("jq: {program}")).unwrap().message;
        assert!(message.contains("reads a field that is not set"), "{message}");
    }
}

#[test]
fn a_message_gives_the_values_of_plain_paths() {
    assert_eq!(
        success("jq: .status.ready == .spec.replicas").unwrap().message,
        "success `.status.ready == .spec.replicas` is false: status.ready is not set, spec.replicas = 2"
    );
}

#[test]
fn reading_the_clock_asks_for_another_look() {
    assert_eq!(success("jq: now > 0").unwrap().recheck_after, Some(5));
    assert_eq!(success("jq: .now").unwrap().recheck_after, None);
}

#[test]
fn an_error_has_its_place() {
    for (condition, error) in [
        ("jq: .a |\n  nosuch(1)", "2:3: there is no filter `nosuch/1`"),
        ("jq: $ENV.HOME", "1:5: there is no variable `$ENV`"),
        ("jq: input", "1:5: there is no filter `input/0`"),
        ("jq: import \"a\" as a; 1", "1:13: a condition cannot import modules"),
        ("jq: .a ==", "1:10: expected term, but the expression ends"),
        ("jq: (.a", "1:8: expected closing parenthesis"),
        ("jq: .status.phase + 1", "1:5: cannot calculate \"Running\" + 1"),
        ("jq: halt", "1:5: the program halted"),
    ] {
        let refusal = success(condition).unwrap_err();
        assert!(refusal.starts_with(&format!("success:{error}")), "{refusal}");
    }
}

//! What Flux makes of the three expressions, and what the user is told.

use crate::{current, judge, widget};
use kubehale_sdk::Status::{Failed, Healthy, Progressing, Terminating};
use serde_json::json;

#[test]
fn in_progress_comes_first_then_failed_then_current() {
    for (in_progress, failed, current, status, reason) in [
        ("true", "true", "true", Progressing, "InProgress"),
        ("false", "true", "true", Failed, "Failed"),
        ("false", "false", "true", Healthy, "Current"),
        ("", "", "true", Healthy, "Current"),
        ("false", "false", "false", Progressing, "NotCurrent"),
        ("false", "status.missing", "true", Progressing, "FieldNotSet"),
    ] {
        let verdict =
            judge(json!({"inProgress": in_progress, "failed": failed, "current": current}), &widget()).unwrap();
        assert_eq!((verdict.status, &*verdict.reason), (status, reason));
    }
}

#[test]
fn flux_compares_generations_only_as_integers_and_the_sdks_check_is_added_on_request() {
    for (observed, unasked, asked) in [
        (json!(3), Healthy, Healthy),
        (json!(2), Progressing, Progressing),
        (json!(4), Progressing, Progressing),
        (json!("2"), Healthy, Progressing),
        (json!("5f6c"), Healthy, Healthy),
    ] {
        let object = json!({"metadata": {"generation": 3}, "status": {"observedGeneration": observed}});
        let status = |checks| judge(json!({"current": "true", "checkGeneration": checks}), &object).unwrap().status;
        assert_eq!((status(false), status(true)), (unasked, asked), "{observed}");
    }
}

#[test]
fn deletion_comes_first_and_a_pause_does_not() {
    let params = json!({"current": "true", "checkGeneration": true});
    let deleted = json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}});
    assert_eq!(judge(params.clone(), &deleted).unwrap().status, Terminating);
    assert_eq!(judge(params, &json!({"spec": {"suspend": true}})).unwrap().status, Healthy);
}

#[test]
fn a_false_expression_gives_the_values_that_made_it_so() {
    let ready = r#"status.conditions[1].type = "Ready", status.conditions[1].status = "False""#;
    for (expression, values) in [
        ("status.phase == 'Ready'", r#"status.phase = "Starting""#),
        ("spec.replicas > 2 || spec.replicas > metadata.generation", "spec.replicas = 2, metadata.generation = 3"),
        ("status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')", ready),
        ("status.conditions.filter(c, c.type == 'Ready').all(c, c.status == 'True')", ready),
        ("status.conditions.all(c, c.status == 'True')", r#"status.conditions[1].status = "False""#),
        ("spec.zones.exists(z, z == 'c')", r#"spec.zones = ["a","b"]"#),
        ("spec.empty.exists(e, e.up)", "spec.empty = []"),
        ("size(spec.zones) == 3", r#"spec.zones = ["a","b"]"#),
        ("has(status.url)", "status.url is not set"),
        ("status.?ready.orValue(false)", "status.ready is not set"),
        ("metadata.annotations['acme.example/tier'] == ''", r#"metadata.annotations["acme.example/tier"] = "gold""#),
    ] {
        assert_eq!(current(expression).unwrap().message, format!("current is false: {values}"));
    }
}

#[test]
fn a_message_stays_short_however_much_was_read() {
    let items: Vec<_> = (0..5000).map(|n| json!({"name": format!("{n:01000}")})).collect();
    let verdict = judge(json!({"current": "items.exists(i, i.name == '')"}), &json!({"items": items})).unwrap();
    assert!(verdict.message.ends_with(", …") && verdict.message.len() < 1500, "{}", verdict.message);
}

#[test]
fn a_field_that_is_not_written_yet_is_progressing_and_named() {
    for (expression, why) in [
        ("data.ready", "data is not set"),
        ("status.ceph.health == 'OK'", "status.ceph is not set"),
        ("status.conditions.all(c, c.reason != '')", "status.conditions[0].reason is not set"),
        ("spec.empty[0] == 1", "spec.empty[0] is not set"),
        ("status.conditions.filter(c, c.type == 'Up')[0].status == 'True'", "there is no element 0"),
        ("spec.none.x", "spec.none = null"),
        ("spec.none.all(e, false)", "spec.none = null"),
        ("status.?url.value() == ''", "an optional has no value"),
    ] {
        let verdict = current(expression).unwrap();
        assert_eq!((verdict.status, verdict.message), (Progressing, format!("current cannot be told yet: {why}")));
    }
}

#[test]
fn a_type_error_has_its_place_and_its_values() {
    for (expression, error) in [
        ("true &&\n  status.phase > 1", r#"2:16: `>` cannot be applied to the string "Starting" and the int 1"#),
        ("status.phase", r#"1:8: the result is the string "Starting", not a bool"#),
        ("status.conditions.type == ''", r#"1:19: a list has no "type""#),
        ("spec.replicas.all(r, true)", "1:6: this is the int 2, not a list"),
        ("spec.replicas && true", "1:6: this is the int 2, not a bool"),
        ("int(status.phase) == 1", r#"1:1: `int` cannot convert the string "Starting""#),
        ("1 / (spec.replicas - 2) == 1", "1:3: division by zero"),
    ] {
        assert_eq!(current(expression).unwrap_err(), format!("current:{error}"));
    }
}

#[test]
fn a_syntax_error_is_refused_with_its_place_and_the_way_out() {
    for (expression, error) in [
        ("status.phase = 'Ready'", "1:14: unexpected `=`; write `==`"),
        ("a and b", "1:3: CEL has no `and`; write `&&`"),
        ("a &&\n  (b || 'é' ==\n", "2:15: expected a value, but the expression ends"),
        ("has(self.status)", "1:5: Flux's CEL has no `self`; start at a field, as in status.phase"),
        ("[1].all(self, self > 0) && self.a", "1:28: Flux's CEL has no `self`; start at a field, as in status.phase"),
        ("a == 'b", "1:6: this string is not closed"),
        ("has(status)", "1:1: `has` takes one field of something, as in has(status.phase)"),
        ("a.all(true)", "1:3: `all` takes a name and an expression, as in all(e, …)"),
        ("a.toLower() == ''", "1:3: Flux's CEL has no method `toLower`"),
        ("a.matches('(')", "1:11: cannot use this regular expression: found open group without closing ')'"),
        ("9223372036854775808 > 0", "1:1: this number is out of range"),
    ] {
        let refusal = judge(json!({"current": "true", "failed": expression}), &json!({})).unwrap_err();
        assert_eq!(refusal, format!("failed:{error}"));
    }
}

#[test]
fn params_need_current_and_nothing_unknown() {
    assert!(judge(json!({"failed": "true"}), &widget()).unwrap_err().contains("`current` is missing"));
    assert!(judge(json!({"current": "true", "faild": "true"}), &widget()).unwrap_err().contains("`faild`"));
}

//! Argo Workflows' selectors, and the GJSON paths in them.

use crate::{assert_table, judge, success, widget};
use kubehale_sdk::Status::{Failed, Healthy, Progressing};
use serde_json::json;

#[test]
fn operators_mean_what_they_do_in_a_label_selector() {
    let table = r#"
        yes status.phase=Running
        yes status.phase == Running , spec.up = true
        no  status.phase == Running, spec.up = false
        no  status.phase = running
        yes status.phase in (Succeeded, Running)
        no  status.phase notin (Succeeded,Running)
        yes status.other != Running
        yes status.other notin (Running)
        no  status.other =
        yes spec.none =
        yes spec.none, !status.other
        no  !status.phase
        yes spec.replicas > 1, spec.replicas < 3, spec.replicas >= 2, spec.replicas <= 2
        no  spec.replicas > 2
        no  spec.ratio < 1
        no  status.other < 1
        no  spec.replicas = 2.0
        yes spec.ratio = 0.5
        yes status.note == "a, \"b\"", status.note in ('a, "b"')
    "#;
    assert_table(success, table);
}

#[test]
fn paths_are_gjsons() {
    let table = r#"
        yes status.conditions.1.type = Ready, spec.zones.# = 2, spec.@type = t
        yes metadata.labels.acme\.example/tier = gold, metadata.l?bels.*tier = gold
        no  spec.inner
        yes status.conditions.#(type=="Ready").status == "False"
        yes status.conditions.#(type == 'Ready').status == False
        no  status.conditions.#(type=="Gone").status == ""
        yes status.conditions.#(reason=="").type = Old
        yes status.conditions.#(status="True")#|# = 2
        yes status.conditions.#(status=="True")#|#(tries<2).type = Synced
        yes status.conditions.#(status=="True")#.type = '["Synced","Old"]'
        yes status.conditions.#.tries|@reverse.0 = 4
        yes status.conditions.#(tries>=4).type = Ready, status.conditions.#(message).type = Ready
        yes status.conditions.#(type%"R*y").tries = 4, status.conditions.#(type!%"*e*").type = Old
        yes status.conditions.#(tags.#(=="x")).type = Synced, spec.zones.#(!="a") = b
        yes status.conditions.#(status==~false).type = Ready, status.conditions.#(tries==~null).type = Old
        yes metadata.labels.@keys.0 = acme.example/tier, metadata.labels.@values.0 = gold
        yes spec.config.@fromstr.on = true, spec.zones.@tostr = '["a","b"]', @this.kind = Widget
        yes [spec.zones,[spec.zones]].@flatten.# = 3, [spec.zones,[spec.zones]].@flatten:{"deep":true}.# = 4
        yes status.conditions.@join.type = Old, {"z":spec.zones}.@group.1.z = b
        yes status.@dig:reason = '["Pending",""]'
        yes {status.phase,"n":spec.replicas,"k":!true,nothing} = '{"phase":"Running","n":2,"k":true}'
    "#;
    assert_table(success, table);
}

#[test]
fn failure_comes_first_and_its_commas_mean_or() {
    for (params, status) in [
        (json!({"success": "spec.up", "failure": "status.phase = Failed, spec.replicas > 1"}), Failed),
        (json!({"success": "spec.up", "failure": "status.phase = Failed, spec.replicas > 2"}), Healthy),
        (json!({"success": "spec.down", "failure": "status.phase = Failed"}), Progressing),
        (json!({"failure": "status.phase = Failed"}), Healthy),
    ] {
        assert_eq!(judge(params.clone(), &widget()).unwrap().status, status, "{params}");
    }
}

#[test]
fn a_message_names_the_requirements_that_are_false_with_their_values() {
    assert_eq!(
        success("spec.up, status.phase = Done, status.url").unwrap().message,
        r#"success `status.phase = Done` is false: the value is "Running"; `status.url` is false: the value is not set"#
    );
}

#[test]
fn a_syntax_error_is_refused_with_its_place_and_the_way_out() {
    for (condition, error) in [
        ("a = 1 && b = 2", "1:7: expected a comma, found `&&`"),
        ("a = 1,\n b is 2", "2:4: expected ==, !=, <, >, in, notin or a comma, found `is`"),
        ("a,", "1:3: expected a key, but the expression ends"),
        ("a > 1.5", "1:5: `<` and `>` compare with an integer"),
        ("a in (b", "1:8: expected `)`"),
        (".status.phase = A", "1:1: a path starts with a key"),
        ("a[0].b != c", "1:2: a GJSON path has no brackets"),
        ("a.#(b==\"c).d != e", "1:8: this string is not closed"),
        ("a.#(b==1 && c==2)", "1:10: a query has one test"),
        (&"[".repeat(100_000), "1:101: this path has more than 100 parts"),
    ] {
        let refusal = success(condition).unwrap_err();
        assert!(refusal.starts_with(&format!("success:{error}")), "{refusal}");
    }
}

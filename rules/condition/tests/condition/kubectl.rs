//! `--for`. `tests/e2e/cluster/kubectl_wait.rs` compares it with kubectl itself.

use crate::{assert_table, judge, wait, widget};
use serde_json::json;

#[test]
fn a_condition_counts_in_any_letter_case_unless_it_is_stale() {
    let table = "
        yes condition=Synced
        yes condition=ready=FALSE
        no  condition=Ready
        no  condition=Gone=false
        no  condition=Old
    ";
    assert_table(wait, table);
    let stale = |condition| {
        let object =
            json!({"metadata": {"generation": 2}, "status": {"observedGeneration": 1, "conditions": [condition]}});
        judge(json!({"for": ["condition=Ready"]}), &object).unwrap().reason
    };
    assert_eq!(stale(json!({"type": "Ready", "status": "True"})), "ConditionNotMet");
    assert_eq!(stale(json!({"type": "Ready", "status": "True", "observedGeneration": 2})), "ConditionMet");
}

#[test]
fn a_json_path_is_kubectls() {
    let table = r#"
        yes jsonpath={.status.phase}=Running
        yes jsonpath=status.phase="Running"
        no  jsonpath=.status.phase=running
        yes jsonpath={.spec.none}
        no  jsonpath={.spec.other}
        yes jsonpath={.spec.big}=2.5000005e+06
        yes jsonpath={.metadata.labels['acme\.example/tier']}=gold
        yes jsonpath={.metadata.labels.*}=gold
        yes jsonpath={..message}=no node
        yes jsonpath={.spec.zones[-1]}=b
        yes jsonpath={.spec.zones[::2]}=a
        no  jsonpath={.spec.empty[0]}
        yes jsonpath={.status.conditions[?(@.type=="Ready")].status}=False
        yes jsonpath={.status.conditions[?(@.tries >= 4)].type}=Ready
        yes jsonpath={.status.conditions[?(@.status!='True')].type}=Ready
        yes jsonpath={.status.conditions[?(@.message)].type}=Ready
        no  jsonpath={.spec.none[?(@.type=="Ready")]}
    "#;
    assert_table(wait, table);
}

#[test]
fn all_must_hold_and_the_message_names_those_that_do_not() {
    let waits = ["condition=Synced", "condition=Ready", "condition=Up", "jsonpath={.spec.replicas}=3"];
    assert_eq!(
        judge(json!({"for": waits}), &widget()).unwrap().message,
        "`condition=Ready` is false: Ready is False: Pending: no node; \
         `condition=Up` is false: the conditions are Synced, Ready, Old; \
         `jsonpath={.spec.replicas}=3` is false: the value is 2"
    );
}

#[test]
fn an_error_has_the_expressions_number_for_its_line() {
    for (expression, error) in [
        ("Ready", "1: write condition=NAME"),
        ("condition=", "11: write condition=Ready"),
        ("jsonpath={.a", "13: expected `}`"),
        ("jsonpath={.a}=", "15: a value must follow"),
        ("jsonpath={.a}==1", "15: write one `=`"),
        ("jsonpath={.a[?(@.type==Ready)]}", "24: expected @.field"),
        ("jsonpath={.a[::0]}", "14: expected an index"),
        ("jsonpath={.spec.zones[*]}=a", "10: the path leads to 2 values"),
        ("jsonpath={.spec.zones}=a", "10: the path leads to a list or a map"),
        ("jsonpath={.status.phase[0]}", "10: \"Running\" is not a list"),
        ("jsonpath={.status.conditions[?(@.tries==\"4\")]}", "10: the filter compares an integer with a string"),
    ] {
        let refusal = judge(json!({"for": ["condition=Synced", expression]}), &widget()).unwrap_err();
        assert!(refusal.starts_with(&format!("for:2:{error}")), "{refusal}");
    }
}

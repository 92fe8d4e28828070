//! CEL and conditions, as the committed components run them.

use kubehale_tests::{Ran, Workdir};
use serde_json::{Value, json};

/// Judges the objects with one script for every kind, under its key in the config.
fn eval(key: &str, script: Value, objects: &[Value]) -> Ran {
    let dir = Workdir::new();
    dir.write("kubehale.yaml", json!({"rules": [{"match": {"group": "*", "kind": "*"}, key: script}]}).to_string());
    dir.eval("", objects.iter().map(|object| format!("{object}\n")).collect::<String>())
}

fn pod(status: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "status": status})
}

fn running(conditions: &[(&str, &str)]) -> Value {
    let conditions: Vec<_> = conditions.iter().map(|(kind, status)| json!({"type": kind, "status": status})).collect();
    pod(json!({"phase": "Running", "conditions": conditions}))
}

fn error_kinds(ran: &Ran) -> Vec<Value> {
    ran.results("error").iter().map(|error| error["kind"].clone()).collect()
}

#[test]
fn a_running_pod_that_is_not_ready_passes_by_its_phase_and_not_by_its_condition() {
    let (scheduled, unready) = (("PodScheduled", "True"), ("Ready", "False"));
    let pods = [running(&[scheduled, unready]), running(&[unready, scheduled]), running(&[("Ready", "True")])];
    let input: String = pods.iter().map(Value::to_string).collect();
    Workdir::new().eval("--success 'status.phase = Running'", &input).exits(0);
    for flag in [
        r#"--success 'status.conditions.#(type=="Ready").status == "True"'"#,
        r#"--success 'jq: .status.conditions[] | select(.type == "Ready") | .status == "True"'"#,
        r#"--current 'status.conditions.exists(c, c.type == "Ready" && c.status == "True")'"#,
        "--for condition=Ready",
        r#"--for 'jsonpath={.status.conditions[?(@.type=="Ready")].status}=True'"#,
    ] {
        let ran = Workdir::new().eval(flag, &input).exits(1);
        assert_eq!(ran.results("status"), ["progressing", "progressing", "healthy"], "{flag}");
    }
}

#[test]
fn cel_has_fluxs_environment_and_says_what_it_read() {
    let ready =
        |status: &str| format!("status.?conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == '{status}')");
    let extensions =
        "sets.contains(['running'], [status.phase.lowerAscii()]) && base64.encode(b'a') == 'YQ==' && 1 < 1.5";
    let script = json!({"current": format!("{} && {extensions}", ready("True")), "failed": ready("False")});
    let pods = [running(&[("Ready", "True")]), running(&[("Ready", "False")]), pod(json!({}))];
    let ran = eval("cel", script, &pods).exits(1);
    assert_eq!(ran.results("status"), ["healthy", "failed", "progressing"]);
    assert_eq!(
        ran.results("message")[1..],
        [
            r#"failed is true: status.conditions[0].type = "Ready", status.conditions[0].status = "False""#,
            "current is false: status.conditions is not set",
        ]
    );
}

#[test]
fn a_type_error_is_that_objects_alone() {
    let pods = [pod(json!({"ready": "2"})), pod(json!({"ready": 2}))];
    for (key, script, place) in [
        ("cel", json!({"current": "true &&\nstatus.ready > 1"}), "current:2:14: "),
        ("condition", json!({"success": "jq: .status.ready - 1 > 0"}), "success:1:5: "),
    ] {
        let ran = eval(key, script, &pods).exits(1).says(place);
        assert_eq!(ran.results("status"), ["unknown", "healthy"]);
        assert_eq!(error_kinds(&ran)[0], "rule-error");
    }
}

#[test]
fn a_syntax_error_in_a_flag_stops_the_run() {
    for (flag, problem) in [
        ("--current 'status.phase = 1'", "1:14: unexpected `=`"),
        ("--success 'status.phase is Running'", "1:14: expected =="),
        ("--success 'jq: .status | nosuch'", "1:15: there is no filter"),
        ("--for jsonpath={.status", "1:18: expected `}`"),
    ] {
        Workdir::new().eval(flag, running(&[]).to_string()).exits(2).says(problem);
    }
}

#[test]
fn runaway_expressions_end_in_a_typed_error_and_the_next_object_is_judged() {
    let pods = [pod(json!({"n": Vec::from_iter(0..1000)})), pod(json!({"n": []}))];
    let cel = |current: &str| ("cel", json!({"current": current}));
    let jq = |program: &str| ("condition", json!({"success": format!("jq: .status.n == [] or ({program})")}));
    let doubling = format!("status.n == [] || ['x']{}[0] == ''", ".map(s, s + s)".repeat(40));
    for ((key, script), kind) in [
        (cel("status.n.all(a, status.n.all(b, status.n.all(c, a + b + c >= 0)))"), "fuel-exhausted"),
        (cel(&doubling), "memory-limit"),
        (jq("def f: f; f"), "fuel-exhausted"),
        (jq("def f: 1 + f; f"), "trap"),
        (jq("\"x\" * 1000000000"), "memory-limit"),
    ] {
        let ran = eval(key, script.clone(), &pods).exits(1);
        assert_eq!(error_kinds(&ran), [json!(kind), Value::Null], "{script}");
        assert_eq!(ran.results("status"), ["unknown", "healthy"]);
    }
}

#[test]
fn the_deepest_expressions_that_are_accepted_fit_the_stack() {
    let deep = (0..190).fold(json!(1), |inner, _| json!({"a": inner}));
    let loops = format!("{}status == status{}", "[1].all(e, ".repeat(98), ")".repeat(98));
    for (key, script) in [
        ("cel", json!({"current": loops})),
        ("cel", json!({"current": format!("status{}.size() == 1", ".?a.value()".repeat(120))})),
        ("cel", json!({"current": format!("'%s'.format([status]){} != ''", ".trim()".repeat(240))})),
        ("condition", json!({"success": format!("{}status{}", "[".repeat(99), "]".repeat(99))})),
    ] {
        eval(key, script, &[pod(deep.clone())]).exits(0);
    }
    // jaq sets no limit of its own.
    let bottomless = json!({"success": format!("jq: {}", "(".repeat(100_000))});
    assert_eq!(error_kinds(&eval("condition", bottomless, &[pod(deep)]).exits(1)), ["trap"]);
}

#[test]
fn a_script_is_parsed_once_and_no_object_leaves_a_trace() {
    let pods = ["Running", "Pending", "Running", "Failed", "Running"].map(|phase| pod(json!({"phase": phase})));
    for (key, name, test, filler) in [
        ("cel", "current", "status.phase == 'Running' || kind == '' && (false", " || false"),
        ("condition", "success", "jq: .status.phase == \"Running\" or .kind == 0 and (false", " or false"),
    ] {
        let run = |length| eval(key, json!({name: format!("{test}{})", filler.repeat(length))}), &pods).exits(1);
        let (short, long) = (run(20), run(200));
        let messages = long.results("message");
        assert_eq!([&messages[2], &messages[4]], [&messages[0]; 2]);
        let most_fuel = |ran: &Ran| ran.results("fuel").iter().filter_map(Value::as_u64).max().unwrap();
        assert!(most_fuel(&long) < most_fuel(&short) * 3 / 2, "{key}: {} {}", most_fuel(&short), most_fuel(&long));
    }
}

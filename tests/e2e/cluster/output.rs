use crate::{namespace, widgets};
use kubehale_tests::Running;
use kubehale_tests::play::deployment;
use serde_json::{Value, json};

#[test]
fn ctrl_c_explains_what_was_pending_with_the_latest_warning() {
    let ns = namespace();
    ns.apply(deployment("web", "app", 1));
    let pod = &ns.new_pods("app=web", 1)[0];
    for (name, kind, time) in [("old", "Warning", "01"), ("latest", "Warning", "02"), ("normal", "Normal", "03")] {
        ns.apply(json!({"apiVersion": "v1", "kind": "Event", "metadata": {"name": name}, "type": kind, "reason": "FailedMount",
            "message": format!("the {name} event"), "lastTimestamp": format!("2026-01-{time}T00:00:00Z"),
            "involvedObject": {"kind": "Pod", "name": pod, "namespace": ns.name}}));
    }
    let mut waiting = ns.start("wait deploy/web", "");
    waiting.until("0 of 1 pod ready").signal("INT");
    waiting
        .finish()
        .exits(130)
        .says(pod)
        .says("FailedMount: the latest event")
        .says("--ignore deployment/web")
        .says("interrupted");
}

#[test]
fn json_lines_are_each_change_and_a_summary() {
    let ns = namespace();
    let object = widgets(&ns, &["a"]) + "/a";
    let mut waiting = ns.start(&format!("wait {object} -o jsonl"), "");
    waiting.until("progressing");
    ns.kubectl(&format!("label {object} changes=nothing"));
    ns.set_ready(&object, 1, false);
    waiting.until("degraded");
    ns.set_ready(&object, 1, true);
    let lines: Vec<Value> = waiting.finish().exits(0).stdout.lines().map(|line| line.parse().unwrap()).collect();
    let said: Vec<[&str; 2]> =
        lines.iter().map(|line| ["type", "status"].map(|key| line[key].as_str().unwrap())).collect();
    assert_eq!(
        said,
        [["result", "progressing"], ["result", "degraded"], ["result", "healthy"], ["summary", "healthy"]]
    );
}

#[test]
fn text_from_an_object_stays_text_in_junit_and_in_the_log() {
    let ns = namespace();
    let object = widgets(&ns, &["a"]) + "/a";
    let ready =
        json!({"type": "Ready", "status": "False", "reason": "Broken", "message": "</failure>&\"\u{1b}[2J\u{ffff}"});
    ns.set_status(&object, json!({"conditions": [ready]}));
    let ran = ns.kubehale(&format!("wait {object} ns/default --timeout 1s -o junit")).exits(3);
    assert!(ran.stderr.contains("is degraded") && !ran.stderr.contains('\u{1b}'), "{}", ran.stderr);
    ns.write("read.py", "import sys, xml.etree.ElementTree as E\nr = E.parse(sys.stdin).getroot()\nprint(r.get('tests'), r.get('failures'), r.find('.//failure').get('message'))");
    ns.run("python3 read.py", &ran.stdout).says("2 1 Broken: ").says("</failure>&\"\\u{1b}[2J\\u{ffff}");
}

#[test]
fn a_terminal_gets_a_live_view() {
    let ns = namespace();
    ns.write("terminal.py", "import pty, sys\npty.spawn(['sh', '-c', 'stty cols 120 rows 40; ' + sys.argv[1]])");
    let mut command = ns.command("python3");
    let mut waiting =
        Running::start(command.args(["terminal.py", "kubehale wait cm/a ns/default"]).env("TERM", "xterm"), b"");
    waiting.until("1 of 2 pass").until("a is missing");
    ns.kubectl("create cm a");
    waiting.finish().says("2 healthy, after");
}

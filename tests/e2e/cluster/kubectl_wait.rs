//! `wait --for` beside the real `kubectl wait`, on the same objects.

use crate::{namespace, widgets};
use kubehale_tests::{Namespace, Running, binary};
use serde_json::json;

/// Whether each expression is met. kubectl must agree, so no answer here is ours alone.
const TABLE: &str = r#"
    yes condition=Synced
    yes condition=synced=TRUE
    no  condition=Synced=false
    no  condition=Ready
    yes condition=Ready=False
    yes condition=Probed=unknown
    no  condition=Absent
    no  condition=Absent=false
    no  condition=Stale
    no  condition=Twice
    no  condition=
    no  Ready
    yes create
    no  delete
    yes jsonpath={.status.phase}=Running
    yes jsonpath={status.phase}=Running
    yes jsonpath=.status.phase=Running
    yes jsonpath=status.phase="Running"
    no  jsonpath={.status.phase}=running
    no  jsonpath={.status.phase}==Running
    no  jsonpath={.status.phase}=
    no  jsonpath={$.status.phase}=Running
    no  jsonpath={.status.phase}{.kind}
    yes jsonpath={.status.phase}
    yes jsonpath={.status.blank}
    yes jsonpath={.status.zones}
    no  jsonpath={.status.absent}
    no  jsonpath={.status.phase.deeper}
    yes jsonpath={.status.padded}=two words
    yes jsonpath={.status.count}=3
    no  jsonpath={.status.count}=3.0
    yes jsonpath={.status.huge}=9007199254740993
    yes jsonpath={.status.ratio}=0.25
    yes jsonpath={.status.large}=2.5000005e+06
    no  jsonpath={.status.large}=2500000.5
    yes jsonpath={.status.up}=true
    no  jsonpath={.status.up}=True
    yes jsonpath={.status.none}
    yes jsonpath={.status.none}=<nil>
    no  jsonpath={.status.none}=null
    no  jsonpath={.status.zones}=a
    yes jsonpath={.status.zones[0]}=a
    yes jsonpath={.status.zones[-1]}=c
    yes jsonpath={.status.zones[1:2]}=b
    yes jsonpath={.status.zones[-1:]}=c
    yes jsonpath={.status.zones[0:2:2]}=a
    no  jsonpath={.status.zones[3]}
    no  jsonpath={.status.zones[2:9]}
    no  jsonpath={.status.zones[*]}=a
    no  jsonpath={.status.zones[0,1]}
    no  jsonpath={.status.empty[*]}
    yes jsonpath={.status['phase']}=Running
    yes jsonpath={.status['phase','absent']}=Running
    yes jsonpath={.metadata.labels.acme\.example/tier}=gold
    yes jsonpath={.metadata.labels['acme\.example/tier']}=gold
    no  jsonpath={.metadata.labels['acme.example/tier']}=gold
    no  jsonpath={.status["phase"]}=Running
    yes jsonpath={.metadata.labels.*}=gold
    yes jsonpath={..reason}=Pending
    no  jsonpath={..type}=Synced
    yes jsonpath={.status.conditions[*].reason}=Pending
    yes jsonpath={.status.conditions[?(@.type=="Ready")].status}=False
    yes jsonpath={.status.conditions[?(@.type == 'Ready')].status}=False
    no  jsonpath={.status.conditions[?(@.type=="Ready")].status}=True
    no  jsonpath={.status.conditions[?(@.type==Ready)].status}=False
    yes jsonpath={.status.conditions[?(@.type=="Stale")].status}=True
    no  jsonpath={.status.conditions[?(@.type=="Twice")].status}=True
    no  jsonpath={.status.conditions[?(@.type=="Absent")]}
    yes jsonpath={.status.conditions[?(@.reason)].type}=Ready
    yes jsonpath={.status.conditions[?(@.tries>3)].type}=Ready
    no  jsonpath={.status.conditions[?(@.tries>3.5)].type}=Ready
    no  jsonpath={.status.conditions[?(@.tries=="4")].type}=Ready
    yes jsonpath={.status.zones[?(@<"b")]}=a
"#;

/// Makes the object that the table is about, and gives its `TYPE/NAME`.
fn sample(ns: &Namespace) -> String {
    let sample = format!("{}/one", widgets(ns, &["one"]));
    ns.kubectl(&format!("label {sample} app- acme.example/tier=gold"));
    let status = json!({
        "phase": "Running", "blank": "", "padded": " two words ", "up": true, "none": null,
        "count": 3, "huge": 9_007_199_254_740_993_i64, "ratio": 0.25, "large": 2_500_000.5,
        "zones": ["a", "b", "c"], "empty": [],
        "conditions": [
            {"type": "Synced", "status": "True", "observedGeneration": 1, "tries": 1},
            {"type": "Ready", "status": "False", "reason": "Pending", "tries": 4},
            {"type": "Probed", "status": "Unknown"},
            {"type": "Stale", "status": "True", "observedGeneration": 0},
            {"type": "Twice", "status": "False"},
            {"type": "Twice", "status": "True"},
        ],
    });
    // A JSON patch, because a merge patch would drop the null.
    let patch = json!([{"op": "add", "path": "/status", "value": status}]);
    ns.run(
        &format!("kubectl patch {sample} --subresource status --type json --patch-file /dev/stdin"),
        patch.to_string(),
    );
    sample
}

#[test]
fn wait_for_agrees_with_kubectl_wait() {
    let ns = namespace();
    let sample = sample(&ns);
    let is_met = |program: &std::ffi::OsStr, expression: &str, timeout: &str| {
        let mut command = ns.command(program);
        command.args(["wait", &sample, "--timeout", timeout, "--for", expression]);
        let ran = Running::start(&mut command, b"").finish();
        assert!(!ran.stderr.contains("panicked"), "{expression}: {}", ran.stderr);
        ran.code == Some(0)
    };
    let kubehale = binary("kubehale");
    let mut disagreements = Vec::new();
    for line in TABLE.trim().lines() {
        let (answer, expression) = line.trim().split_once(' ').unwrap();
        let (expected, expression) = (answer == "yes", expression.trim());
        // With a timeout of zero each looks once. kubectl needs more to wait for `create`.
        let timeout = if expression == "create" { "30s" } else { "0s" };
        let answers = ["kubectl".as_ref(), kubehale.as_os_str()].map(|program| is_met(program, expression, timeout));
        if answers != [expected; 2] {
            disagreements.push(format!("{expression}: expected {expected}; kubectl and kubehale say {answers:?}"));
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

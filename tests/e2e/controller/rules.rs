use crate::guest::Guest;
use crate::{assert_says, installed, ready_with_check, until};
use kubehale_tests::Namespace;
use serde_json::json;

fn bind_widgets(ns: &Namespace, module: &str) {
    let rule = json!({"match": {"group": ns.group(), "kind": "Widget"}, "module": module});
    ns.write("rules/kubehale.yaml", json!({"rules": [rule]}).to_string());
}

#[test]
fn a_rule_that_burns_its_fuel_spoils_only_its_own_checks() {
    let ns = installed("");
    ns.write("rules/endless.wasm", Guest::running("(loop (br 0))").bytes());
    bind_widgets(&ns, "./endless.wasm");
    let _replica = ns.start_controller("");
    ready_with_check(&ns, "Widget", "shop");
    let gadget = ready_with_check(&ns, "Gadget", "other");
    assert_says(&until(&ns, "hc/shop", "Healthy=Unknown Ready=Unknown Installed=True"), "Healthy", "fuel");
    until(&ns, "hc/other", "Ready=True");
    ns.set_ready(&gadget, 1, false);
    until(&ns, "hc/other", "Ready=False");

    ns.write("rules/endless.wasm", include_bytes!("../../../host/builtin/always-healthy.wasm"));
    until(&ns, "hc/shop", "Ready=True");
}

#[test]
fn a_changed_config_is_used_and_a_bad_one_is_not() {
    let ns = installed("");
    let mut replica = ns.start_controller("");
    let widget = ready_with_check(&ns, "Widget", "shop");
    ns.set_ready(&widget, 1, false);
    until(&ns, "hc/shop", "Ready=False/BackendDown");
    bind_widgets(&ns, "builtin:always-healthy");
    until(&ns, "hc/shop", "Ready=True");

    ns.write("rules/kubehale.yaml", "rulez: []");
    replica.process.until("rulez");
    bind_widgets(&ns, "./absent.wasm");
    replica.process.until("absent.wasm");
    assert_eq!(replica.metric("kubehale_config_valid"), 0);
    ns.kubectl(r#"patch hc shop --type merge -p {"spec":{"revision":"2"}}"#);
    until(&ns, "hc/shop", "Ready=True");
    ns.attempt("kubehale-controller --listen 127.0.0.1:0 --config rules/kubehale.yaml", "")
        .exits(2)
        .says("absent.wasm");

    ns.write("rules/kubehale.yaml", "");
    until(&ns, "hc/shop", "Ready=False/BackendDown");
}

#[test]
fn a_rule_that_a_crd_names_judges_but_is_fetched_only_if_it_is_trusted() {
    let ns = installed("");
    let _replica = ns.start_controller("");
    ready_with_check(&ns, "Widget", "shop");
    let rule = format!("oci://registry.example/acme/widget@sha256:{}", "0".repeat(64));
    ns.kubectl(&format!("annotate crd widgets.{} kubehale.dev/rule={rule}", ns.group()));
    ns.until("get hc shop -o jsonpath={.status.warnings}", |warnings| warnings.contains("trust"));
    until(&ns, "hc/shop", "Ready=True");

    let script = "kubehale.dev/cel={current: spec.size == 2}";
    ns.kubectl(&format!("annotate crd widgets.{} '{script}'", ns.group()));
    until(&ns, "hc/shop", "Ready=False");

    // The mirror is a directory that lacks the rule, so nothing leaves this machine.
    ns.write("rules/layout/oci-layout", r#"{"imageLayoutVersion": "1.0.0"}"#);
    ns.write("rules/kubehale.yaml", "{trust: [{source: 'oci://registry.example/acme/'}], mirrors: [{to: ./layout}]}");
    assert_says(&until(&ns, "hc/shop", "Ready=Unknown/RuleNotLoaded"), "Ready", "CRD widgets.");
}

use crate::language::{Language, workdir};
use kubehale_tests::repo;
use serde_json::json;

const CHECKS: &[&str] = &["sh -c 'test -z \"$(gofmt -l .)\"'", "go vet .", "go test ."];

const GO: Language = Language {
    name: "go",
    example: "go",
    source: "rule.go",
    checks: CHECKS,
    install_command: "brew install go",
    guest: include_str!("guests/guest.go"),
    prints_and_tells_time: true,
};

language_tests!(GO);
language_tests!(GO, builds_reproducibly);

#[test]
fn the_sdk_and_the_example_pass_their_own_checks() {
    for module in ["guest-sdk/go", "examples/widget/go"] {
        for check in CHECKS {
            workdir().run(&format!("env -C '{}' {check}", repo(module).display()), "");
        }
    }
    workdir().run(&format!("env -C '{}' GOOS=wasip1 GOARCH=wasm go vet .", repo("guest-sdk/go").display()), "");
}

#[test]
fn a_crash_keeps_its_message_and_the_collector_may_run_in_a_lookup() {
    let dir = GO.built_guest();
    let guest = |action: &str| json!({"apiVersion": "acme.example/v1", "kind": "Guest", "spec": {"do": action, "target": "out of cheese"}});
    for action in ["fatal", "goroutine"] {
        let ran = dir.eval("--rule rule.wasm", guest(action).to_string());
        assert_eq!(ran.results("error/kind"), ["rule-error"]);
        assert!(ran.results("message")[0].as_str().unwrap().contains("out of cheese"), "{}", ran.stdout);
    }
    let pod = |n| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": n}, "spec": {"padding": "x".repeat(20_000)}});
    let input: Vec<String> = [guest("lookup")].into_iter().chain((0..1_000).map(pod)).map(|o| o.to_string()).collect();
    assert_eq!(dir.eval("--rule rule.wasm", input.join("\n")).results("message")[0], "20000000");
}

#[test]
fn a_rule_decodes_into_kubernetes_api_types() {
    let dir = GO.new_rule("Widget");
    dir.write("rule.go", include_str!("guests/typed.go"));
    dir.run("go get k8s.io/apimachinery@v0.34.1", "");
    dir.run("go mod tidy", "");
    dir.kubehale("test --filter just").exits(0);
    let ready =
        json!({"type": "Ready", "status": "True", "reason": "Up", "lastTransitionTime": "2026-03-01T12:00:00Z"});
    let widget = json!({"apiVersion": "acme.example/v1", "kind": "Widget", "status": {"conditions": [ready]}});
    let judged = dir.eval("--rule rule.wasm --now 2026-03-01T12:05:00Z", widget.to_string()).exits(0);
    assert_eq!(judged.results("message"), ["ready for 5m0s"]);
}

#[test]
fn asking_the_host_while_packages_are_initialised_fails_the_build() {
    let dir = GO.new_rule("Widget");
    dir.write("early.go", "package main\nimport \"kubehale.dev/kubehale\"\nvar _ = kubehale.Params(new(any))\n");
    dir.kubehale("build").exits(2).says("could not be initialised: it calls the host's `params`");
}

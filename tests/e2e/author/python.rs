//! Each component takes most of a minute to build and compile, so there are only three.

use crate::language::{Language, workdir};
use kubehale_tests::repo;
use serde_json::json;

const CHECKS: &[&str] = &[
    "ruff format --check --no-cache",
    "ruff check --no-cache",
    "mypy --cache-dir /dev/null",
    "pytest -p no:cacheprovider",
];

const PYTHON: Language = Language {
    name: "python",
    example: "python",
    source: "rule.py",
    checks: CHECKS,
    install_command: "pip install 'componentize-py",
    guest: include_str!("guests/guest.py"),
    prints_and_tells_time: true,
};

language_tests!(
    PYTHON,
    a_new_rule_builds_passes_and_judges,
    a_missing_toolchain_is_named,
    the_example_passes_the_shared_cases
);

#[test]
fn a_guest_with_its_wasi_imports_runs_and_gets_nothing() {
    let dir = PYTHON.a_guest_gets_nothing();
    dir.kubehale("inspect rule.wasm").exits(0).says("wasi:filesystem/types").says("wasi:sockets/tcp");
    dir.write("cases.yaml", include_str!("guests/scripted.yaml")).kubehale("test").exits(0).says("6 passed");

    for (action, error) in [("exit", "SystemExit: out of cheese"), ("recurse", "RecursionError")] {
        let guest = json!({"apiVersion": "acme.example/v1", "kind": "Guest", "spec": {"do": action, "target": "out of cheese"}});
        let ran = dir.eval("--rule rule.wasm", guest.to_string()).says(error);
        assert_eq!(ran.results("error/kind"), ["rule-error"]);
    }
}

#[test]
fn the_sdk_and_the_example_pass_their_own_checks() {
    for project in ["guest-sdk/python", "examples/widget/python"] {
        for check in CHECKS {
            workdir().run(&format!("env -C '{}' {check}", repo(project).display()), "");
        }
    }
}

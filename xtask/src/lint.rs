//! The linters and type checkers of the workspace. Those of each SDK's language run with its end-to-end tests.

use crate::shell::{Run, cargo, root};
use crate::tools;
use anyhow::Result;
use std::process::Command;

const CONDITION_RULE: &str = "--manifest-path=rules/condition/Cargo.toml";

pub fn run() -> Result<()> {
    cargo(&["fmt", "--all", "--check"]).run()?;
    cargo(&["fmt", "--check", CONDITION_RULE]).run()?;
    for manifest in ["--manifest-path=Cargo.toml", CONDITION_RULE] {
        let mut deny = Command::new("cargo-deny");
        deny.args([manifest, "--workspace", "check", "--config=deny.toml", "licenses", "sources"]);
        deny.current_dir(root()).env("PATH", tools::path_with(&[tools::DENY])?).run()?;
    }
    let mut vet = Command::new("go");
    vet.args(["vet", "."])
        .current_dir(root().join("bench/peers"))
        .env("PATH", tools::path_with(&[tools::GO])?)
        .run()?;
    // Test targets that `cargo test` leaves out are linted only when named.
    clippy(&["--workspace", "--all-targets", "--test", "*"])?;
    clippy(&["--all-targets", CONDITION_RULE])?;
    clippy(&["--package", "kubehale", "--no-default-features"])
}

fn clippy(selection: &[&str]) -> Result<()> {
    cargo(&["clippy"]).args(selection).args(["--", "--deny", "warnings"]).run()
}

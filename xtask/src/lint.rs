//! The linters and type checkers of the workspace. Those of each SDK's language run with its end-to-end tests.

use crate::shell::{Run, cargo, root};
use crate::{notice, tools};
use anyhow::Result;
use std::process::Command;

pub fn run() -> Result<()> {
    cargo(&["fmt", "--all", "--check"]).run()?;
    let mut deny = Command::new("cargo-deny");
    deny.args(["--workspace", "check", "licenses", "sources"]);
    deny.current_dir(root()).env("PATH", tools::path_with(&[tools::DENY])?).run()?;
    notice::check()?;
    let mut vet = Command::new("go");
    vet.args(["vet", "."])
        .current_dir(root().join("bench/peers"))
        .env("PATH", tools::path_with(&[tools::GO])?)
        .run()?;
    // Test targets that `cargo test` leaves out are linted only when named.
    clippy(&["--workspace", "--all-targets", "--test", "*"])?;
    clippy(&["--package", "kubehale", "--no-default-features"])
}

fn clippy(selection: &[&str]) -> Result<()> {
    cargo(&["clippy"]).args(selection).args(["--", "--deny", "warnings", "--cfg", "fuzzing"]).run()
}

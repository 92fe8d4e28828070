//! Runs the tests that need real servers and toolchains.

use crate::shell::{self, Run, cargo, root};
use crate::tools;
use anyhow::Result;
use std::process::Command;

pub fn run(selection: &[&str]) -> Result<()> {
    let (suite, filters) = selection.split_first().unwrap_or((&"*", &[]));
    let target = format!("e2e-{suite}");
    let test = || cargo(&["test", "--workspace", "--no-fail-fast", "--test", &target]);
    // The tests run this binary, which building them alone would not bring up to date.
    shell::kubehale()?;
    test().arg("--no-run").run()?;

    // One control plane serves every test that does not break it.
    let (path, dir) =
        (tools::path_with(tools::ALL)?, std::env::temp_dir().join(format!("kubehale-e2e-{}", std::process::id())));
    let cluster =
        |verb: &str| Command::new(root().join("tests/cluster.sh")).arg(verb).arg(&dir).env("PATH", &path).run();
    cluster("up")?;
    // Cargo must keep its own rustc; the tests put the tools on PATH for what they start.
    let tested =
        test().arg("--").args(filters).env("KUBEHALE_TEST_PATH", &path).env("KUBEHALE_TEST_CLUSTER", &dir).run();
    cluster("down")?;
    std::fs::remove_dir_all(&dir)?;
    tested
}

//! The optimised build, with the built-in rules compiled ahead of time.

use crate::shell::{Run, cargo, root, target_dir};
use anyhow::Result;
use std::process::Command;

/// Builds the workspace's programs into `target/release`.
pub fn build() -> Result<()> {
    let precompiled = target_dir().join("precompiled");
    // The whole workspace both times, so that its dependencies are built only once.
    let build = |programs: &str| {
        cargo(&["build", "--release", "--workspace", programs]).env("KUBEHALE_PRECOMPILED", &precompiled).run()
    };
    build("--bin=kubehale-precompile")?;
    let mut precompile = Command::new(target_dir().join("release/kubehale-precompile"));
    precompile.arg(root().join("host/builtin")).arg(&precompiled).run()?;
    build("--bins")
}

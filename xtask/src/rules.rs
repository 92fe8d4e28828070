//! The components that are committed prebuilt, so that stock Rust can build and test the rest.

use crate::shell::{self, Run, root};
use crate::tools;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Rules beside the built-in ones. Each is committed as `rule.wasm` in its directory.
const OTHERS: [&str; 2] = ["examples/widget/rust", "tests/probe"];

struct Component {
    source: PathBuf,
    committed: PathBuf,
}

fn components() -> Result<Vec<Component>> {
    let mut components = Vec::new();
    for entry in std::fs::read_dir(root().join("rules"))? {
        let entry = entry?;
        let committed = root().join("host/builtin").join(entry.file_name()).with_extension("wasm");
        components.push(Component { source: entry.path(), committed });
    }
    components.retain(|component| component.source.join("rule.yaml").exists());
    components.sort_by(|a, b| a.source.cmp(&b.source));
    components.extend(
        OTHERS.map(|dir| Component { source: root().join(dir), committed: root().join(dir).join("rule.wasm") }),
    );
    Ok(components)
}

impl Component {
    /// Whether a fresh build differs from what is committed. The build is left at `scratch`.
    fn differs(&self, kubehale: &Path, scratch: &Path) -> Result<bool> {
        let mut build = Command::new(kubehale);
        build.arg("build").arg(&self.source).arg("--out").arg(scratch);
        build
            .env("PATH", tools::path_with(&[tools::RUST_WASM, tools::ZIG])?)
            .env("CARGO_TARGET_DIR", shell::target_dir().join("rules"))
            .run()?;
        Ok(std::fs::read(&self.committed).ok() != Some(std::fs::read(scratch)?))
    }
}

pub fn rebuild(names: &[&str]) -> Result<()> {
    let mut components = components()?;
    components.retain(|component| names.is_empty() || names.iter().any(|name| component.source.ends_with(name)));
    ensure!(components.len() >= names.len(), "name rules by their directories, such as core or probe");
    let (kubehale, scratch) = (shell::kubehale()?, shell::target_dir().join("rule.wasm"));
    for component in components {
        // Touching an unchanged one would make cargo build the host again.
        if component.differs(&kubehale, &scratch)? {
            std::fs::copy(&scratch, &component.committed)?;
        }
    }
    Ok(())
}

pub fn check() -> Result<()> {
    let (kubehale, scratch) = (shell::kubehale()?, shell::target_dir().join("rule.wasm"));
    let mut stale = Vec::new();
    for component in components()? {
        if component.differs(&kubehale, &scratch)? {
            stale.push(component.committed.display().to_string());
        }
    }
    ensure!(
        stale.is_empty(),
        "these differ from their source; run `cargo xtask rules` and commit them:\n{}",
        stale.join("\n")
    );
    Ok(())
}

//! Compiles a rule that is written in Rust.

use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TARGET: &str = "wasm32-unknown-unknown";

/// A profile of our own leaves the author's, and what was built with them, alone.
const PROFILE: [&str; 5] = ["inherits='release'", "lto=true", "codegen-units=1", "panic='abort'", "strip=true"];

pub fn compile(dir: &Path) -> Result<PathBuf> {
    let target_libraries = run(dir, "rustc", &["--print", "target-libdir", "--target", TARGET])?;
    if !Path::new(target_libraries.trim()).is_dir() {
        bail!("Rust's target {TARGET} is not installed; add it with `rustup target add {TARGET}`");
    }
    let mut cargo = Command::new("cargo");
    cargo.args(["rustc", "--lib", "--crate-type", "cdylib", "--target", TARGET, "--profile", "kubehale"]);
    cargo.args(PROFILE.iter().flat_map(|setting| ["--config".into(), format!("profile.kubehale.{setting}")]));
    cargo.args(["--message-format", "json-render-diagnostics"]);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", path_remappings(dir)?.join("\x1f"));
    let messages = output(dir, &mut cargo)?;

    let artifacts = messages.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut files = artifacts.flat_map(|artifact| artifact["filenames"].as_array().cloned().unwrap_or_default());
    files
        .find_map(|file| file.as_str().filter(|name| name.ends_with(".wasm")).map(PathBuf::from))
        .context("cargo wrote no .wasm file")
}

/// Panic messages hold source paths. Without these, no two machines would build the same bytes.
fn path_remappings(dir: &Path) -> Result<Vec<String>> {
    let metadata: Value =
        serde_json::from_str(&run(dir, "cargo", &["metadata", "--format-version", "1", "--filter-platform", TARGET])?)?;
    let workspace = Path::new(metadata["workspace_root"].as_str().unwrap_or_default());
    let manifests =
        metadata["packages"].as_array().into_iter().flatten().filter_map(|package| package["manifest_path"].as_str());
    let outside = manifests.map(Path::new).filter(|manifest| !manifest.starts_with(workspace));
    let parents: BTreeSet<&Path> = outside.filter_map(|manifest| manifest.parent()?.parent()).collect();

    let sysroot = run(dir, "rustc", &["--print", "sysroot"])?;
    let version = run(dir, "rustc", &["-vV"])?;
    let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: ")).unwrap_or("unknown");

    // The last prefix that fits is the one that counts.
    let mut mappings: Vec<String> = parents.iter().map(|parent| format!("{}=/crates", parent.display())).collect();
    mappings.push(format!("{}=.", workspace.display()));
    mappings.push(format!("{}/lib/rustlib/src/rust=/rustc/{commit}", sysroot.trim()));
    Ok(mappings.iter().map(|mapping| format!("--remap-path-prefix={mapping}")).collect())
}

fn run(dir: &Path, program: &str, arguments: &[&str]) -> Result<String> {
    output(dir, Command::new(program).args(arguments))
}

fn output(dir: &Path, command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.current_dir(dir).stderr(Stdio::inherit()).output().with_context(|| {
        format!("cannot run {program}; install Rust from https://rustup.rs, then run `rustup target add {TARGET}`")
    })?;
    if !output.status.success() {
        bail!("{program} failed in {}", dir.display());
    }
    Ok(String::from_utf8(output.stdout)?)
}

//! Rules in Rust.

use super::tool::Tool;
use super::{Language, files, read};
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const RUST: Language = Language {
    name: "rust",
    marker: "Cargo.toml",
    template: files!("rust/template", ["Cargo.toml.in", "src/lib.rs"]),
    sdk: files!(
        "rust/sdk",
        [
            "rust-macros/Cargo.toml.in",
            "rust-macros/src/lib.rs",
            "rust/Cargo.toml.in",
            "rust/src/checks.rs",
            "rust/src/condition.rs",
            "rust/src/document.rs",
            "rust/src/heap.rs",
            "rust/src/host.rs",
            "rust/src/json.rs",
            "rust/src/lib.rs",
            "rust/src/object.rs",
            "rust/src/rule.rs",
            "rust/src/testing.rs",
            "rust/src/testing/native.rs",
            "rust/src/time.rs",
            "rust/src/verdict.rs",
            "rust/src/wasm.rs",
            "rust/wit/rule.wit"
        ]
    ),
    ignored: &["target"],
    compile,
};

const INSTALL: &str = "install Rust from https://rustup.rs, then run `rustup target add wasm32-unknown-unknown`";
const CARGO: Tool = Tool { program: "cargo", install: INSTALL };
const RUSTC: Tool = Tool { program: "rustc", install: INSTALL };

const TARGET: &str = "wasm32-unknown-unknown";

/// A profile of our own leaves the author's, and what was built with them, alone.
const PROFILE: [&str; 5] = ["inherits='release'", "lto=true", "codegen-units=1", "panic='abort'", "strip=true"];

/// After each object the host searches all of an instance's memory for pages to reset, and Rust's
/// usual stack of 1 MiB would be most of it.
const STACK: &str = "-Clink-arg=-zstack-size=262144";

fn compile(dir: &Path, _scratch: &Path) -> Result<Vec<u8>> {
    let target_libraries = RUSTC.run(dir, &["--print", "target-libdir", "--target", TARGET])?;
    if !Path::new(target_libraries.trim()).is_dir() {
        bail!("Rust's target {TARGET} is not installed; add it with `rustup target add {TARGET}`");
    }
    let mut cargo = CARGO.command(dir);
    cargo.args(["rustc", "--lib", "--crate-type", "cdylib", "--target", TARGET, "--profile", "kubehale"]);
    cargo.args(PROFILE.iter().flat_map(|setting| ["--config".into(), format!("profile.kubehale.{setting}")]));
    cargo.args(["--message-format", "json-render-diagnostics"]);
    cargo.args(["--", STACK]);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", path_remappings(dir)?.join("\x1f"));
    let messages = CARGO.output(&mut cargo)?;

    let artifacts = messages.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut files = artifacts.flat_map(|artifact| artifact["filenames"].as_array().cloned().unwrap_or_default());
    let module = files.find_map(|file| file.as_str().filter(|name| name.ends_with(".wasm")).map(PathBuf::from));
    read(&module.context("cargo wrote no .wasm file")?)
}

/// Panic messages hold source paths. Without these, no two machines would build the same bytes.
fn path_remappings(dir: &Path) -> Result<Vec<String>> {
    let metadata: Value =
        serde_json::from_str(&CARGO.run(dir, &["metadata", "--format-version", "1", "--filter-platform", TARGET])?)?;
    let workspace = Path::new(metadata["workspace_root"].as_str().unwrap_or_default());
    let manifests =
        metadata["packages"].as_array().into_iter().flatten().filter_map(|package| package["manifest_path"].as_str());
    let outside = manifests.map(Path::new).filter(|manifest| !manifest.starts_with(workspace));
    let parents: BTreeSet<&Path> = outside.filter_map(|manifest| manifest.parent()?.parent()).collect();

    let sysroot = RUSTC.run(dir, &["--print", "sysroot"])?;
    let version = RUSTC.run(dir, &["-vV"])?;
    let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: ")).unwrap_or("unknown");

    // The last prefix that fits is the one that counts.
    let mut mappings: Vec<String> = parents.iter().map(|parent| format!("{}=/crates", parent.display())).collect();
    mappings.push(format!("{}=.", workspace.display()));
    mappings.push(format!("{}/lib/rustlib/src/rust=/rustc/{commit}", sysroot.trim()));
    Ok(mappings.iter().map(|mapping| format!("--remap-path-prefix={mapping}")).collect())
}

//! `kubehale build`

mod component;
mod rust;

use crate::cli::output::{self, printable};
use anyhow::{Context, Result, bail};
use kubehale::{Checker, Manifest, Rule};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The directory that holds rule.yaml and the source
    #[arg(default_value = ".")]
    dir: PathBuf,

    /// Take this component, from any toolchain, in place of compiling the source
    #[arg(long, value_name = "FILE.wasm")]
    component: Option<PathBuf>,

    /// Where to write the rule [default: DIR/rule.wasm]
    #[arg(long, value_name = "FILE.wasm")]
    out: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let manifest = Manifest::from_file(arguments.dir.join("rule.yaml"))?;
    let compiled = arguments.component.map_or_else(|| compile(&arguments.dir), Ok)?;
    let source = compiled.display().to_string();
    let wasm = std::fs::read(&compiled).with_context(|| format!("cannot read {source}"))?;
    let rule = Rule::from_bytes(&source, component::with_manifest(&wasm, &manifest).context(source.clone())?)?;
    Checker::builder().user_cache().build()?.compile(&rule)?;

    let out = arguments.out.unwrap_or_else(|| arguments.dir.join("rule.wasm"));
    replace_file(&out, rule.bytes()).with_context(|| format!("cannot write {}", out.display()))?;
    let name = out.display().to_string();
    output::print(|stdout| writeln!(stdout, "{}  {} bytes  {}", printable(&name), rule.bytes().len(), rule.digest()))
}

/// Compiles the source in whichever language it is, and gives the path of the module or component.
fn compile(dir: &Path) -> Result<PathBuf> {
    if dir.join("Cargo.toml").exists() {
        return rust::compile(dir);
    }
    bail!("{} holds no Cargo.toml; for a component from another toolchain, pass --component FILE.wasm", dir.display())
}

/// A reader sees the old file or the new one, never a part.
fn replace_file(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new("")))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

//! `kubehale build`

mod component;

use super::RULE_FILE;
use super::language::{self, Language};
use crate::cli::output::{self, printable};
use anyhow::{Context, Result};
use kubehale::{Checker, Rule};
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

pub fn run(Arguments { dir, component, out }: Arguments) -> Result<()> {
    build(&dir, component.as_deref(), &out.unwrap_or_else(|| dir.join(RULE_FILE))).map(drop)
}

/// Writes the rule to `out`, unless the host would refuse to load it.
pub fn build(dir: &Path, component: Option<&Path>, out: &Path) -> Result<Rule> {
    let manifest = language::manifest(dir)?;
    let wasm = component.map_or_else(|| compile(dir), language::read)?;
    let source = component.unwrap_or(dir).display().to_string();
    let rule = Rule::from_bytes(&source, component::with_manifest(&wasm, &manifest).context(source.clone())?)?;
    Checker::builder().user_cache().on_compile(output::compiling).build()?.compile(&rule)?;

    let name = out.display().to_string();
    replace_file(out, rule.bytes()).with_context(|| format!("cannot write {name}"))?;
    output::print(|stdout| writeln!(stdout, "{}  {} bytes  {}", printable(&name), rule.bytes().len(), rule.digest()))?;
    Ok(rule)
}

fn compile(dir: &Path) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary directory")?;
    (Language::of(dir)?.compile)(dir, &std::path::absolute(scratch.path())?)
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

//! The languages that `new` and `build` know. Each is a module that fills in a [`Language`].

mod c;
mod go;
mod javascript;
mod python;
mod rust;
mod script;
mod tool;
mod wasip1;

pub use script::manifest;

use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};

/// The first is what `new` uses by default. If a directory fits several, `build` takes the first.
const ALL: &[&Language] = &[
    &rust::RUST,
    &go::GO,
    &c::C,
    &python::PYTHON,
    &javascript::TS,
    &javascript::JS,
    &script::LUA,
    &script::CEL,
    &script::CONDITION,
];

/// Where `new` puts the SDK, within the rule's directory.
pub const SDK_DIR: &str = "kubehale-sdk";

const RULE_WIT: &str = include_str!("files/wasi/rule.wit");

pub struct Language {
    /// As `--lang` takes it.
    pub name: &'static str,
    /// The file by which `build` knows the language: a name, or an ending such as `*.go`.
    marker: &'static str,
    /// A new rule's source, with the placeholders that `new` fills in.
    pub template: &'static [File],
    /// What goes into [`SDK_DIR`].
    pub sdk: &'static [File],
    /// What the toolchain leaves in the directory, for `.gitignore`.
    pub ignored: &'static [&'static str],
    /// Gives a component, or a core module that holds its interface. `scratch` is an empty directory.
    pub compile: fn(dir: &Path, scratch: &Path) -> Result<Vec<u8>>,
}

/// A file that travels inside the binary.
pub struct File {
    stored_as: &'static str,
    pub content: &'static str,
}

impl File {
    pub fn path(&self) -> &'static str {
        self.stored_as.strip_suffix(".in").unwrap_or(self.stored_as)
    }

    pub const fn new(stored_as: &'static str, content: &'static str) -> Self {
        Self { stored_as, content }
    }
}

/// The named files of a directory below `files/`.
macro_rules! files {
    ($dir:literal, [$($path:literal),* $(,)?]) => {
        &[$($crate::cli::author::language::File::new(
            $path,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/cli/author/files/", $dir, "/", $path)),
        )),*]
    };
}
pub(super) use files;

impl Language {
    pub const DEFAULT: &'static str = ALL[0].name;

    /// Reads `--lang`.
    pub fn parser() -> impl clap::builder::TypedValueParser<Value = &'static Self> {
        use clap::builder::{PossibleValuesParser, TypedValueParser};
        PossibleValuesParser::new(ALL.iter().map(|language| language.name))
            .map(|name| *ALL.iter().find(|language| language.name == name).expect("clap allows no other"))
    }

    /// The language of the source in a directory.
    pub fn of(dir: &Path) -> Result<&'static Self> {
        let names = file_names(dir)?;
        let holds = |marker: &str| match marker.strip_prefix('*') {
            Some(ending) => names.iter().any(|name| name.ends_with(ending)),
            None => names.iter().any(|name| name == marker),
        };
        if let Some(language) = ALL.iter().find(|language| holds(language.marker)) {
            return Ok(language);
        }
        let markers: Vec<&str> = ALL.iter().map(|language| language.marker).collect();
        bail!(
            "{} holds none of {}; for a component from another toolchain, run `kubehale build` with --component FILE.wasm",
            dir.display(),
            markers.join(", ")
        )
    }
}

/// What is directly in a directory, sorted, without hidden files.
fn file_names(dir: &Path) -> Result<Vec<String>> {
    let entries = std::fs::read_dir(dir).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let entries = entries.with_context(|| format!("cannot read {}", dir.display()))?;
    let mut names: Vec<String> = entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}

fn require_sdk(dir: &Path, language: &str) -> Result<()> {
    ensure!(
        dir.join(SDK_DIR).is_dir(),
        "{} holds no {SDK_DIR}; copy that directory from a rule that `kubehale new --lang {language}` wrote",
        dir.display()
    );
    Ok(())
}

/// Puts the rule interface where a toolchain can read it.
fn write_wit(scratch: &Path) -> Result<PathBuf> {
    let path = scratch.join("rule.wit");
    std::fs::write(&path, RULE_WIT).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// Reads what a compiler wrote.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

//! A rule as it is shipped: one component, with its manifest inside.

pub(crate) mod builtin;
mod kind_match;
mod manifest;
mod projection;

pub use kind_match::KindMatch;
pub(crate) use kind_match::Specificity;
pub use manifest::Manifest;
pub(crate) use projection::Projection;

use crate::{Digest, Error, Result};
use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use wasmparser::{Chunk, Parser, Payload};

pub(crate) const MAX_COMPONENT_BYTES: usize = 64 << 20;

/// A rule's component, not yet compiled. Cheap to clone.
#[derive(Clone)]
pub struct Rule(Arc<Inner>);

struct Inner {
    /// What the user knows it by: a path, a reference or `builtin:NAME`.
    source: String,
    bytes: Cow<'static, [u8]>,
    digest: OnceLock<Digest>,
    manifest: Option<Manifest>,
    interfaces: Interfaces,
}

#[derive(Default)]
struct Interfaces {
    imports: Vec<String>,
    exports: Vec<String>,
}

impl Rule {
    /// Takes a component's bytes. `source` stands for them in errors and reports.
    ///
    /// ```no_run
    /// use kubehale::{Binding, Checker, Rule};
    ///
    /// let rule = Rule::from_bytes("widget", std::fs::read("widget.wasm")?)?;
    /// let checker = Checker::builder().bind(Binding::new(rule)).build()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If they are not a component, are more than 64 MiB, or hold a manifest that cannot be read.
    pub fn from_bytes(source: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let bytes = bytes.into();
        let (manifest, interfaces) = survey(&bytes).map_err(|problem| Error::rule(problem).at(source))?;
        Ok(Self(Arc::new(Inner { source: source.into(), bytes, digest: OnceLock::new(), manifest, interfaces })))
    }

    /// Reads a component from a file. With a `digest`, other bytes are refused unread.
    pub fn from_file(path: impl AsRef<Path>, digest: Option<Digest>) -> Result<Self> {
        let source = path.as_ref().display().to_string();
        if path.as_ref().is_dir() {
            return Err(Error::rule(format_args!(
                "{source} is a directory; name the rule.wasm that `kubehale build` writes"
            )));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_COMPONENT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::rule(format_args!("cannot read the rule {source}: {error}")))?;
        Self::verified(&source, bytes, digest)
    }

    fn verified(source: &str, bytes: Vec<u8>, expected: Option<Digest>) -> Result<Self> {
        let actual = Digest::of(&bytes);
        if let Some(expected) = expected.filter(|expected| *expected != actual && bytes.len() <= MAX_COMPONENT_BYTES) {
            return Err(not_as_pinned(source, actual, expected));
        }
        Self::of_digest(source, bytes, actual)
    }

    /// For bytes that have just been hashed.
    pub(crate) fn of_digest(source: &str, bytes: Vec<u8>, digest: Digest) -> Result<Self> {
        let rule = Self::from_bytes(source, bytes)?;
        rule.0.digest.get_or_init(|| digest);
        Ok(rule)
    }

    pub(crate) fn pinned(self, expected: Option<Digest>) -> Result<Self> {
        match expected {
            Some(expected) if expected != self.digest() => Err(not_as_pinned(self.source(), self.digest(), expected)),
            _ => Ok(self),
        }
    }

    /// The component.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The SHA-256 of the component.
    pub fn digest(&self) -> Digest {
        *self.0.digest.get_or_init(|| Digest::of(self.bytes()))
    }

    /// The manifest, if the component has one.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.0.manifest.as_ref()
    }

    /// The manifest's name, else the source.
    pub fn name(&self) -> &str {
        self.manifest().map_or(&self.0.source, Manifest::name)
    }

    /// The names of the interfaces that the component imports.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.0.interfaces.imports.iter().map(String::as_str)
    }

    #[cfg(feature = "oci")]
    pub(crate) fn exports(&self) -> impl Iterator<Item = &str> {
        self.0.interfaces.exports.iter().map(String::as_str)
    }

    pub(crate) fn source(&self) -> &str {
        &self.0.source
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Rule").field(&self.0.source).finish()
    }
}

fn not_as_pinned(source: &str, actual: Digest, expected: Digest) -> Error {
    Error::rule(format_args!(
        "{source} has the digest {actual}, but {expected} is pinned; restore the module, or pin the new digest if you trust it"
    ))
}

/// Reads the manifest and the interfaces from the outermost component, skipping what it contains.
fn survey(mut bytes: &[u8]) -> Result<(Option<Manifest>, Interfaces), String> {
    if bytes.len() > MAX_COMPONENT_BYTES {
        return Err("the component is larger than 64 MiB, which is the limit".into());
    }
    if !Parser::is_component(bytes) {
        return Err(match Parser::is_core_wasm(bytes) {
            true => "this is a core WebAssembly module, not a component; make one with `kubehale build DIR --component FILE`".into(),
            false => "this is not a WebAssembly component; build one with `kubehale build DIR`".into(),
        });
    }
    let damaged = |error: wasmparser::BinaryReaderError| format!("the component is damaged: {error}");
    let (mut parser, mut manifest, mut interfaces) = (Parser::new(0), None, Interfaces::default());
    while let Chunk::Parsed { consumed, payload } = parser.parse(bytes, true).map_err(damaged)? {
        bytes = &bytes[consumed..];
        match payload {
            Payload::ModuleSection { unchecked_range, .. } | Payload::ComponentSection { unchecked_range, .. } => {
                bytes = bytes.get(unchecked_range.len()..).ok_or("the component is cut short")?;
            }
            Payload::ComponentImportSection(section) => {
                for import in section {
                    interfaces.imports.push(import.map_err(damaged)?.name.name.to_owned());
                }
            }
            Payload::ComponentExportSection(section) => {
                for export in section {
                    interfaces.exports.push(export.map_err(damaged)?.name.name.to_owned());
                }
            }
            Payload::CustomSection(section) if section.name() == Manifest::SECTION => {
                let found = Manifest::from_section(section.data())?;
                if manifest.replace(found).is_some() {
                    return Err("the component holds two manifests; build it again with `kubehale build`".into());
                }
            }
            Payload::End(_) => break,
            _ => {}
        }
    }
    Ok((manifest, interfaces))
}

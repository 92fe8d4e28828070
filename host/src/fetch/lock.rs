//! `kubehale.lock`: the digest that each tag stands for.

use super::{FetchSettings, Reference, write_atomically};
use crate::{Digest, Error, Result, yaml};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::Path;

pub(crate) const LOCK_FILE_NAME: &str = "kubehale.lock";
const VERSION: u32 = 1;

#[derive(Default)]
pub(crate) struct LockFile(BTreeMap<String, Digest>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pins: Option<BTreeMap<String, Digest>>,
}

/// Read first, since a later version may have other keys.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl LockFile {
    /// Empty if there is no such file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let (name, text) = (path.display().to_string(), yaml::read_text(path).map_err(Error::config)?);
        let damaged =
            |problem| Error::config(format_args!("{problem}; mend the file, or delete it and run `kubehale lock`"));
        if let Some(Versioned { version }) = yaml::parse(&name, &text).map_err(damaged)?
            && version != VERSION
        {
            let message = format!("{name} has version {version}, and this kubehale reads {VERSION}; upgrade kubehale");
            return Err(Error::config(message));
        }
        let written: Option<Written> = yaml::parse(&name, &text).map_err(damaged)?;
        Ok(Self(written.and_then(|written| written.pins).unwrap_or_default()))
    }

    /// Gives the digest that was pinned before.
    pub(crate) fn pin(&mut self, reference: &Reference, digest: Digest) -> Option<Digest> {
        self.0.insert(reference.to_string(), digest)
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let pins = self.0.iter().map(|(reference, digest)| format!("  {}: {digest}\n", serde_json::json!(reference)));
        let text = format!("# Written by `kubehale lock`.\nversion: {VERSION}\npins:\n{}", pins.collect::<String>());
        // Through a link, and not over it.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        write_atomically(&path, path.parent().unwrap_or(Path::new("")), text.as_bytes())
    }
}

impl FetchSettings {
    /// The reference with a digest: its own, else the one that its tag is locked to.
    pub(crate) fn pinned(&self, reference: &Reference) -> Result<Reference> {
        if reference.digest.is_some() {
            return Ok(reference.clone());
        }
        let file = self.lock_file.as_deref().map(LockFile::read).transpose()?.unwrap_or_default();
        let digest = file.0.get(&reference.to_string()).ok_or_else(|| {
            Error::config(format_args!(
                "{reference} has no digest, and a tag can be moved; add @sha256:…, or pin it with `kubehale lock {reference}`"
            ))
        })?;
        Ok(Reference { digest: Some(*digest), ..reference.clone() })
    }
}

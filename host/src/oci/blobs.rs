//! A directory of files that are named by their digest, as in an OCI layout.

use super::artifact::Package;
use crate::fetch::write_atomically;
use crate::{Digest, Error, Result};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) struct Blobs {
    pub(super) root: PathBuf,
}

impl Blobs {
    fn path(&self, digest: Digest) -> PathBuf {
        self.root.join("blobs/sha256").join(digest.hex())
    }

    pub(super) fn has(&self, digest: Digest) -> bool {
        self.path(digest).is_file()
    }

    /// Unchecked, and cut just past `limit`.
    pub(super) fn read(&self, digest: Digest, limit: u64) -> Result<Vec<u8>> {
        let path = self.path(digest);
        read_file(&path, limit).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::rule(format_args!("{} does not hold {digest}", self.root.display())),
            _ => Error::rule(format_args!("cannot read {}: {error}", path.display())),
        })
    }

    /// Replaces a damaged file. Processes that write one digest at once write the same bytes.
    pub(super) fn write(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        if self.read(digest, bytes.len() as u64).is_ok_and(|known| known == bytes) {
            return Ok(());
        }
        write_atomically(&self.path(digest), &self.root, bytes)
    }

    /// Each manifest after its blobs, so that none is ever there without them.
    pub(super) fn write_package(&self, package: &Package) -> Result<()> {
        self.write(package.rule.digest(), package.rule.bytes())?;
        for artifact in package.signatures.iter().chain([&package.artifact]) {
            artifact.blobs.iter().try_for_each(|(digest, bytes)| self.write(*digest, bytes))?;
            self.write(artifact.digest, &artifact.json)?;
        }
        Ok(())
    }
}

pub(super) fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

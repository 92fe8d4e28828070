//! What has been fetched, kept so that it needs no network again.
//!
//! | path | holds |
//! | --- | --- |
//! | `blobs/sha256/DIGEST` | components, manifests and signatures |
//! | `signatures/MANIFEST/SIGNATURE` | nothing; says which manifest holds a signature of which |
//! | `origins/MANIFEST/HASH` | nothing; says that the repository with this hash of its name served it |
//!
//! Digests and signatures are checked on every read, so no file here needs a lock.

use super::artifact::{Descriptor, MAX_MANIFEST_BYTES, Package};
use super::blobs::Blobs;
use super::provider::Provider;
use crate::fetch::{Repository, write_atomically};
use crate::{Digest, Result};
use std::path::{Path, PathBuf};

pub(super) struct Store {
    pub(super) blobs: Blobs,
}

impl Store {
    pub(super) fn new(cache_dir: &Path) -> Self {
        Self { blobs: Blobs { root: cache_dir.join("store") } }
    }

    pub(super) fn write(&self, package: &Package, origin: &Repository) -> Result<()> {
        self.blobs.write_package(package)?;
        let subject = package.artifact.digest;
        let signatures = package.signatures.iter().map(|signed| self.signatures(subject).join(signed.digest.hex()));
        let mut missing = signatures.chain([self.origin(subject, origin)]).filter(|mark| !mark.exists());
        missing.try_for_each(|mark| write_atomically(&mark, &self.blobs.root, b""))
    }

    pub(super) fn came_from(&self, manifest: Digest, repository: &Repository) -> bool {
        self.origin(manifest, repository).exists()
    }

    fn origin(&self, manifest: Digest, repository: &Repository) -> PathBuf {
        let hash = Digest::of(repository.to_string().as_bytes());
        self.blobs.root.join("origins").join(manifest.hex()).join(hash.hex())
    }

    fn signatures(&self, subject: Digest) -> PathBuf {
        self.blobs.root.join("signatures").join(subject.hex())
    }
}

impl Provider for Store {
    fn manifest(&self, digest: Digest) -> Result<Vec<u8>> {
        self.blobs.read(digest, MAX_MANIFEST_BYTES)
    }

    fn blob(&self, descriptor: &Descriptor) -> Result<Vec<u8>> {
        self.blobs.read(descriptor.digest, descriptor.size)
    }

    fn signature_manifests(&self, subject: Digest) -> Result<Vec<Vec<u8>>> {
        let marks = std::fs::read_dir(self.signatures(subject)).into_iter().flatten().flatten();
        let digests = marks.filter_map(|mark| format!("sha256:{}", mark.file_name().display()).parse().ok());
        Ok(digests.filter_map(|digest| self.manifest(digest).ok()).collect())
    }
}

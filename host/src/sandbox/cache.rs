//! Compiled components on disk.
//!
//! wasmtime runs such code unchecked. So the directory must be its user's alone, and each file
//! carries a checksum that ties it to the component and the engine. Whatever goes wrong here, the
//! component is simply compiled again.

use crate::Digest;
use sha2::{Digest as _, Sha256};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use wasmtime::Engine;
use wasmtime::component::Component;

/// Older files are removed whenever one is added, so that those of past versions do not pile up.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 3600);

pub(super) struct CompileCache {
    dir: PathBuf,
    /// Stands for wasmtime's version, its settings and the processor.
    engine_hash: u64,
}

impl CompileCache {
    pub(super) fn open(root: &Path, engine: &Engine) -> Option<Self> {
        let dir = root.join("compiled");
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&dir).ok()?;
        let mut hasher = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut hasher);
        is_private(&fs::metadata(&dir).ok()?).then(|| Self { dir, engine_hash: hasher.finish() })
    }

    fn file_name(&self, digest: Digest) -> String {
        format!("{}-{:016x}", digest.hex(), self.engine_hash)
    }

    pub(super) fn read(&self, engine: &Engine, digest: Digest) -> Option<Component> {
        let name = self.file_name(digest);
        let mut file = fs::File::open(self.dir.join(&name)).ok()?;
        // Asked of the open file, so that it cannot be swapped after the check.
        file.metadata().ok().filter(|metadata| metadata.is_file() && is_private(metadata))?;
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut file, &mut bytes).ok()?;
        let (code, _) = bytes.split_last_chunk().filter(|(code, sum)| **sum == checksum(&name, code))?;
        // SAFETY: only this user can have written the file, and the checksum shows that it is
        // whole and is what `write` stored for this component.
        unsafe { Component::deserialize(engine, code) }.ok()
    }

    pub(super) fn write(&self, digest: Digest, component: &Component) {
        let name = self.file_name(digest);
        let store = || -> Option<()> {
            let code = component.serialize().ok()?;
            let mut file = tempfile::NamedTempFile::new_in(&self.dir).ok()?;
            file.write_all(&code).and_then(|()| file.write_all(&checksum(&name, &code))).ok()?;
            file.persist(self.dir.join(&name)).ok().map(drop)
        };
        if store().is_some() {
            self.remove_old_files();
        }
    }

    fn remove_old_files(&self) {
        for entry in fs::read_dir(&self.dir).into_iter().flatten().flatten() {
            let age =
                entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > MAX_AGE) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn checksum(name: &str, code: &[u8]) -> [u8; 32] {
    Sha256::new().chain_update(name).chain_update(code).finalize().into()
}

#[cfg(unix)]
fn is_private(metadata: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0
}

/// A user's profile directory is private by default.
#[cfg(not(unix))]
fn is_private(_: &fs::Metadata) -> bool {
    true
}

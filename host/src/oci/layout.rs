//! An OCI image layout: the directory that carries rules across an air gap.

use super::artifact::{Descriptor, INDEX_TYPE, MAX_MANIFEST_BYTES, OciManifest, Package, entries_of};
use super::blobs::{Blobs, read_file};
use super::provider::{Provider, Upstream};
use super::signature;
use crate::fetch::{Reference, Repository, write_atomically};
use crate::{Digest, Error, Result};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::{fmt, iter};

const NAME: &str = "org.opencontainers.image.ref.name";

pub(super) struct Layout {
    pub(super) blobs: Blobs,
    /// The repository that it stands in for, whose tags it is asked about.
    repository: Option<Repository>,
}

impl Layout {
    pub(super) fn new(dir: &Path, repository: Option<&Repository>) -> Self {
        Self { blobs: Blobs { root: dir.into() }, repository: repository.cloned() }
    }

    /// Adds a rule to what is there. Its signatures go where cosign and oras put them.
    pub(super) fn write(&self, package: &Package, reference: Option<&Reference>) -> Result<()> {
        let root = &self.blobs.root;
        let _alone = self.lock().map_err(|error| Error::rule(format_args!("cannot write to {self}: {error}")))?;
        let path = root.join("index.json");
        let mut index = match path.exists() {
            true => self.index()?,
            false => json!({"schemaVersion": 2, "mediaType": INDEX_TYPE}),
        };
        self.blobs.write_package(package)?;

        let rule =
            reference.iter().fold(package.artifact.descriptor(), |entry, named| entry.annotated(NAME, &name(named)));
        let signatures = package.signatures.iter().map(|signed| match signed.manifest.subject {
            Some(_) => signed.descriptor(),
            None => signed.descriptor().annotated(NAME, &signature::tag_of(package.artifact.digest)),
        });
        let mut entries = index["manifests"].as_array().cloned().unwrap_or_default();
        for entry in iter::once(rule).chain(signatures).map(|entry| json!(entry)) {
            // What loses its name to a newer version stays, for those who pinned it.
            for known in entries.iter_mut().filter(|known| known["annotations"][NAME].is_string()) {
                if known["annotations"][NAME] == entry["annotations"][NAME] && known["digest"] != entry["digest"] {
                    known["annotations"].as_object_mut().map(|annotations| annotations.remove(NAME));
                }
            }
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        index["manifests"] = entries.into();
        write_atomically(&path, root, format!("{index:#}\n").as_bytes())
    }

    /// Makes the directory a layout, and keeps other processes from its index until the file is dropped.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.blobs.root)?;
        let mut marker = File::options().append(true).create(true).open(self.blobs.root.join("oci-layout"))?;
        // Some network file systems have no locks, and a single writer needs none.
        _ = marker.lock();
        if marker.metadata()?.len() == 0 {
            marker.write_all(br#"{"imageLayoutVersion":"1.0.0"}"#)?;
        }
        Ok(marker)
    }

    fn index(&self) -> Result<Value> {
        let path = self.blobs.root.join("index.json");
        let index = read_file(&path, MAX_MANIFEST_BYTES).and_then(|json| Ok(serde_json::from_slice(&json)?));
        index.map(Value::Object).map_err(|error| {
            Error::rule(format_args!(
                "cannot read {}: {error}; make a layout with `kubehale pull --to`",
                path.display()
            ))
        })
    }

    fn entries(&self) -> Result<Vec<Descriptor>> {
        Ok(entries_of(&self.index()?).collect())
    }
}

/// A whole reference, as containerd writes it, since one layout holds many repositories.
fn name(Reference { repository, tag, digest }: &Reference) -> String {
    let Repository { host, path } = repository;
    match (tag, digest) {
        (Some(tag), _) => format!("{host}/{path}:{tag}"),
        (None, Some(digest)) => format!("{host}/{path}@{digest}"),
        (None, None) => format!("{host}/{path}"),
    }
}

impl Provider for Layout {
    fn manifest(&self, digest: Digest) -> Result<Vec<u8>> {
        self.blobs.read(digest, MAX_MANIFEST_BYTES)
    }

    fn blob(&self, descriptor: &Descriptor) -> Result<Vec<u8>> {
        self.blobs.read(descriptor.digest, descriptor.size)
    }

    fn signature_manifests(&self, subject: Digest) -> Result<Vec<Vec<u8>>> {
        let tag = signature::tag_of(subject);
        let signs = |entry: &Descriptor| {
            let json = self.manifest(entry.digest).ok()?;
            let refers = OciManifest::parse(&json).ok()?.subject.is_some_and(|to| to.digest == subject);
            (refers || entry.annotation(NAME) == Some(&tag)).then_some(json)
        };
        Ok(self.entries()?.iter().filter_map(signs).take(signature::MAX_MANIFESTS).collect())
    }
}

impl Upstream for Layout {
    fn resolve(&self, tag: &str) -> Result<Digest> {
        let wanted =
            self.repository.clone().map(|repository| Reference { repository, tag: Some(tag.into()), digest: None });
        let wanted = wanted.as_ref().map(name).unwrap_or_default();
        let found = self.entries()?.into_iter().find(|entry| entry.annotation(NAME) == Some(&wanted));
        found.map(|entry| entry.digest).ok_or_else(|| Error::rule(format_args!("{self} does not hold {wanted}")))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blobs.root.display().fmt(f)
    }
}

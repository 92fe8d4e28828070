//! Takes a rule from whatever holds it, and believes nothing that it is given.

use super::artifact::{Artifact, Descriptor, Package};
use super::key::PublicKey;
use super::signature;
use crate::{Digest, Error, Result, Rule};
use std::fmt::Display;

/// For an artifact's config and its other layers, and for each signature's.
const MAX_OTHER_BLOBS: usize = 64;
const MAX_OTHER_BYTES: u64 = 4 << 20;

pub(super) const OF_A_COMPONENT: &str = "this is the digest of a component, as `kubehale build` prints it; \
    a reference takes that of the OCI manifest, which `kubehale push` prints";

/// A registry, a layout or the store. What it gives is not yet checked.
pub(super) trait Provider {
    fn manifest(&self, digest: Digest) -> Result<Vec<u8>>;

    /// Reads little more than the descriptor's size.
    fn blob(&self, descriptor: &Descriptor) -> Result<Vec<u8>>;

    /// The manifests that may hold signatures of a manifest.
    fn signature_manifests(&self, subject: Digest) -> Result<Vec<Vec<u8>>>;
}

/// A provider that knows tags, and that the user knows by a name.
pub(super) trait Upstream: Provider + Display {
    fn resolve(&self, tag: &str) -> Result<Digest>;
}

/// What is asked of a provider.
pub(super) struct Order<'a> {
    /// What the rule is called in errors and reports.
    pub(super) name: &'a str,
    pub(super) digest: Digest,
    /// If there are any, one of them must have signed the manifest.
    pub(super) keys: &'a [PublicKey],
    /// Whether to take every blob and signature, for use elsewhere, or just what running it needs.
    pub(super) is_whole: bool,
}

/// Checks the manifest, then the signature, and only then asks for the component.
pub(super) fn take(provider: &dyn Provider, order: &Order<'_>) -> Result<Package> {
    let json = provider.manifest(order.digest)?;
    if json.starts_with(b"\0asm") {
        return Err(Error::rule(OF_A_COMPONENT));
    }
    let mut artifact = Artifact::parse(checked("manifest", json, order.digest)?)?;
    let layer = artifact.manifest.component()?.clone();
    let mut signatures = Vec::new();
    if order.is_whole || !order.keys.is_empty() {
        let mut unreadable = None;
        for json in provider.signature_manifests(order.digest)? {
            // One that is broken must not hide a good one.
            match take_signature(provider, json) {
                Ok(signature) => signatures.extend(signature),
                Err(error) => unreadable = Some(error),
            }
        }
        if !order.keys.is_empty() {
            signature::require(&signatures, order.digest, order.keys).map_err(|error| match unreadable {
                Some(cause) => Error::rule(format_args!("{error} (a signature could not be read: {cause})")),
                None => error,
            })?;
        }
    }
    let bytes = take_blob("layer", provider, &layer)?;
    let rule = Rule::of_digest(order.name, bytes, layer.digest)?;
    if order.is_whole {
        take_blobs(provider, &mut artifact, Some(layer.digest))?;
    }
    Ok(Package { rule, artifact, signatures })
}

fn take_signature(provider: &dyn Provider, json: Vec<u8>) -> Result<Option<Artifact>> {
    let mut artifact = Artifact::parse(json)?;
    if !artifact.manifest.layers().iter().any(signature::may_be_in) {
        return Ok(None);
    }
    take_blobs(provider, &mut artifact, None).map(|()| Some(artifact))
}

fn take_blobs(provider: &dyn Provider, artifact: &mut Artifact, except: Option<Digest>) -> Result<()> {
    let mut left = MAX_OTHER_BYTES;
    for descriptor in artifact.manifest.config.iter().chain(artifact.manifest.layers()) {
        if Some(descriptor.digest) == except || artifact.blob(descriptor.digest).is_some() {
            continue;
        }
        left =
            left.checked_sub(descriptor.size).filter(|_| artifact.blobs.len() < MAX_OTHER_BLOBS).ok_or_else(|| {
                Error::rule("beside a component, a manifest may name 64 blobs of 4 MiB in all, and this one names more")
            })?;
        artifact.blobs.push((descriptor.digest, take_blob("blob", provider, descriptor)?));
    }
    Ok(())
}

fn take_blob(what: &str, provider: &dyn Provider, descriptor: &Descriptor) -> Result<Vec<u8>> {
    let bytes = checked(what, provider.blob(descriptor)?, descriptor.digest)?;
    match (bytes.len() as u64, descriptor.size) {
        (actual, stated) if actual == stated => Ok(bytes),
        (actual, stated) => Err(Error::rule(format_args!(
            "the {what} has {actual} bytes, but its manifest says {stated}; publish the rule again"
        ))),
    }
}

pub(super) fn checked(what: &str, bytes: Vec<u8>, expected: Digest) -> Result<Vec<u8>> {
    match Digest::of(&bytes) {
        actual if actual == expected => Ok(bytes),
        actual => Err(Error::rule(format_args!(
            "the {what} has the digest {actual}, but {expected} is pinned: it was altered or damaged"
        ))),
    }
}

//! Cosign's signatures, in both forms in which it stores them.

use super::artifact::{Artifact, Descriptor};
use super::key::PublicKey;
use crate::{Digest, Error, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

/// How many manifests are searched for a signature, and how many signatures are tried in each.
pub(super) const MAX_MANIFESTS: usize = 32;
const MAX_SIGNATURES: usize = 64;
/// A signature has a few kilobytes. A larger bundle is an attestation, such as a bill of materials.
const MAX_SIGNATURE_BYTES: u64 = 128 << 10;

/// Cosign 1 and 2: the layer is the signed statement, and its annotation is the signature.
const SIMPLE_SIGNING: &str = "application/vnd.dev.cosign.simplesigning.v1+json";
const SIMPLE_SIGNATURE: &str = "dev.cosignproject.cosign/signature";

/// Cosign 3: the layer is a Sigstore bundle with an in-toto statement in a DSSE envelope.
const BUNDLE: &str = "application/vnd.dev.sigstore.bundle";
const IN_TOTO: &str = "application/vnd.in-toto+json";
const SIGNING_PREDICATE: &str = "https://sigstore.dev/cosign/sign/v1";

/// The tag of the manifest that holds the older form.
pub(super) fn tag_of(subject: Digest) -> String {
    format!("sha256-{}.sig", subject.hex())
}

pub(super) fn may_be_in(layer: &Descriptor) -> bool {
    (layer.media_type == SIMPLE_SIGNING || layer.media_type.starts_with(BUNDLE)) && layer.size <= MAX_SIGNATURE_BYTES
}

/// Whether an entry in a list of referrers is worth fetching. Some list the config's type instead.
pub(super) fn may_be_behind(referrer: &Descriptor) -> bool {
    let hints = ["sigstore", "cosign", "oci.empty", "oci.image.config"];
    referrer.artifact_type.as_ref().is_none_or(|stated| hints.iter().any(|hint| stated.contains(hint)))
}

/// Fails unless one of the keys has signed a statement that names this very manifest.
pub(super) fn require(artifacts: &[Artifact], subject: Digest, keys: &[PublicKey]) -> Result<()> {
    let mut found = artifacts.iter().flat_map(|artifact| signatures_in(artifact, subject)).peekable();
    let is_signed = found.peek().is_some();
    if found.any(|signed| keys.iter().any(|key| key.has_signed(&signed.message, &signed.signature))) {
        return Ok(());
    }
    let mut names: Vec<&str> = keys.iter().map(|key| key.name.as_str()).collect();
    names.dedup();
    let names = names.join(" or ");
    Err(Error::rule(match is_signed {
        true => format!("no signature of it is by the key {names}; check the key with the rule's vendor"),
        false => {
            format!("it has no signature, and `trust` requires one by the key {names}; sign it with `cosign sign`")
        }
    }))
}

pub(super) fn count(artifacts: &[Artifact], subject: Digest) -> usize {
    artifacts.iter().flat_map(|artifact| signatures_in(artifact, subject)).count()
}

struct Signed {
    message: Vec<u8>,
    signature: Vec<u8>,
}

fn signatures_in(artifact: &Artifact, subject: Digest) -> impl Iterator<Item = Signed> {
    // Cosign appends, so the newest are last.
    let layers = artifact.manifest.layers().iter().rev().filter(|layer| may_be_in(layer)).take(MAX_SIGNATURES);
    layers.filter_map(move |layer| match artifact.blob(layer.digest)? {
        statement if layer.media_type == SIMPLE_SIGNING => simple(layer, statement, subject),
        bundle => bundled(bundle, subject),
    })
}

fn simple(layer: &Descriptor, statement: &[u8], subject: Digest) -> Option<Signed> {
    let critical = &serde_json::from_slice::<Value>(statement).ok()?["critical"];
    let signature = STANDARD.decode(layer.annotation(SIMPLE_SIGNATURE)?).ok()?;
    let fits = critical["type"] == "cosign container image signature"
        && critical["image"]["docker-manifest-digest"] == subject.to_string();
    fits.then(|| Signed { message: statement.into(), signature })
}

fn bundled(bundle: &[u8], subject: Digest) -> Option<Signed> {
    let envelope = &serde_json::from_slice::<Value>(bundle).ok()?["dsseEnvelope"];
    let payload = STANDARD.decode(envelope["payload"].as_str()?).ok()?;
    // A bundle has exactly one.
    let signature = STANDARD.decode(envelope["signatures"][0]["sig"].as_str()?).ok()?;
    let statement: Value = serde_json::from_slice(&payload).ok()?;
    // An attestation by the same key, such as a scan's report, says nothing in the rule's favour.
    let fits = envelope["payloadType"] == IN_TOTO
        && statement["predicateType"] == SIGNING_PREDICATE
        && statement["subject"].as_array()?.iter().any(|named| named["digest"]["sha256"] == subject.hex());
    let header = format!("DSSEv1 {} {IN_TOTO} {} ", IN_TOTO.len(), payload.len());
    fits.then(|| Signed { message: [header.as_bytes(), &payload].concat(), signature })
}

//! OCI manifests, and a rule in the layout that wasm tools share.

use crate::rule::MAX_COMPONENT_BYTES;
use crate::{Digest, Error, Result, Rule};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

pub(super) const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
pub(super) const INDEX_TYPE: &str = "application/vnd.oci.image.index.v1+json";
const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";
const TITLE: &str = "org.opencontainers.image.title";

/// What the distribution specification expects every client to accept.
pub(super) const MAX_MANIFEST_BYTES: u64 = 4 << 20;

/// Points to a blob or a manifest.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Descriptor {
    #[serde(default)]
    pub(super) media_type: String,
    pub(super) digest: Digest,
    pub(super) size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) artifact_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<BTreeMap<String, String>>,
}

impl Descriptor {
    pub(super) fn new(media_type: &str, digest: Digest, size: usize) -> Self {
        Self { media_type: media_type.into(), digest, size: size as u64, artifact_type: None, annotations: None }
    }

    pub(super) fn annotated(mut self, key: &str, value: &str) -> Self {
        self.annotations.get_or_insert_default().insert(key.into(), value.into());
        self
    }

    pub(super) fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.as_ref()?.get(key).map(String::as_str)
    }
}

/// The entries of an index. One with a digest other than SHA-256 is passed over, and hides no other.
pub(super) fn entries_of(index: &Value) -> impl Iterator<Item = Descriptor> {
    index["manifests"].as_array().into_iter().flatten().filter_map(|entry| Descriptor::deserialize(entry).ok())
}

/// An image manifest, or an index that was named in place of one.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct OciManifest {
    schema_version: u32,
    media_type: String,
    pub(super) config: Option<Descriptor>,
    layers: Option<Vec<Descriptor>>,
    #[serde(skip_serializing)]
    manifests: Option<IgnoredAny>,
    #[serde(skip_serializing)]
    pub(super) subject: Option<Descriptor>,
}

impl OciManifest {
    pub(super) fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).map_err(|error| Error::rule(format_args!("this is not an OCI manifest: {error}")))
    }

    pub(super) fn layers(&self) -> &[Descriptor] {
        self.layers.as_deref().unwrap_or_default()
    }

    /// The layer that holds the component. `oras push` labels a file as an archive unless told otherwise.
    pub(super) fn component(&self) -> Result<&Descriptor> {
        if self.manifests.is_some() {
            return Err(Error::rule("this is an index, not a rule; name the digest of one of its manifests"));
        }
        let is_wasm = |layer: &&Descriptor| {
            layer.media_type == LAYER_TYPE
                || layer.media_type.ends_with("+wasm")
                || layer.annotation(TITLE).is_some_and(|title| title.ends_with(".wasm"))
        };
        match self.layers().iter().filter(is_wasm).collect::<Vec<_>>()[..] {
            [layer] if layer.size <= MAX_COMPONENT_BYTES as u64 => Ok(layer),
            [_] => Err(Error::rule("the component is larger than 64 MiB, which is the limit")),
            ref layers => Err(Error::rule(format_args!(
                "this is not a rule: it has {} layers of type {LAYER_TYPE}, not one; publish it with `kubehale push`",
                layers.len()
            ))),
        }
    }
}

/// A manifest with those of its blobs that have been fetched and checked.
pub(super) struct Artifact {
    pub(super) digest: Digest,
    pub(super) json: Vec<u8>,
    pub(super) manifest: OciManifest,
    pub(super) blobs: Vec<(Digest, Vec<u8>)>,
}

impl Artifact {
    pub(super) fn parse(json: Vec<u8>) -> Result<Self> {
        Ok(Self { digest: Digest::of(&json), manifest: OciManifest::parse(&json)?, json, blobs: Vec::new() })
    }

    /// The manifest and config of a rule. They depend on its bytes alone: no clock, no file name.
    pub(super) fn of_rule(rule: &Rule) -> Self {
        let config = WasmConfig {
            created: "1970-01-01T00:00:00Z",
            architecture: "wasm",
            os: "wasip2",
            layer_digests: [rule.digest()],
            component: Interfaces { exports: rule.exports().collect(), imports: rule.imports().collect() },
        };
        let config = serde_json::to_vec(&config).expect("a config is plain data");
        let layer = Descriptor::new(LAYER_TYPE, rule.digest(), rule.bytes().len()).annotated(TITLE, "rule.wasm");
        let manifest = OciManifest {
            schema_version: 2,
            media_type: MANIFEST_TYPE.into(),
            config: Some(Descriptor::new(CONFIG_TYPE, Digest::of(&config), config.len())),
            layers: Some(vec![layer]),
            ..OciManifest::default()
        };
        let json = serde_json::to_vec(&manifest).expect("a manifest is plain data");
        Self { digest: Digest::of(&json), json, manifest, blobs: vec![(Digest::of(&config), config)] }
    }

    pub(super) fn blob(&self, digest: Digest) -> Option<&[u8]> {
        self.blobs.iter().find(|(known, _)| *known == digest).map(|(_, bytes)| &bytes[..])
    }

    pub(super) fn descriptor(&self) -> Descriptor {
        let media_type = Some(self.manifest.media_type.as_str()).filter(|stated| !stated.is_empty());
        Descriptor::new(media_type.unwrap_or(MANIFEST_TYPE), self.digest, self.json.len())
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WasmConfig<'a> {
    created: &'a str,
    architecture: &'a str,
    os: &'a str,
    layer_digests: [Digest; 1],
    component: Interfaces<'a>,
}

#[derive(Serialize)]
struct Interfaces<'a> {
    exports: Vec<&'a str>,
    imports: Vec<&'a str>,
}

/// A rule with all that came with it.
pub(super) struct Package {
    pub(super) rule: Rule,
    /// Its blobs are those beside the component.
    pub(super) artifact: Artifact,
    pub(super) signatures: Vec<Artifact>,
}

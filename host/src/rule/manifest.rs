//! What a rule says of itself.

use super::projection::split_path;
use super::{KindMatch, Projection};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::Path;

const MANIFEST_VERSION: u32 = 1;
const MAX_SECTION_BYTES: usize = 1 << 20;

/// A rule's name, the kinds that it judges, and what it needs to see.
///
/// Serializes as the JSON of the custom section [`Manifest::SECTION`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Manifest {
    #[serde(default = "current_version")]
    manifest_version: u32,
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(default, rename = "match")]
    matches: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reads: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lookups: Vec<Entry>,
    /// What a binding's params start from. A script is shipped here, in a copy of its interpreter.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub(crate) params: Map<String, Value>,
}

fn current_version() -> u32 {
    MANIFEST_VERSION
}

/// A pattern, with the fields that are read of what it matches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "WrittenEntry")]
struct Entry {
    #[serde(flatten)]
    pattern: KindMatch,
    #[serde(skip_serializing_if = "Option::is_none")]
    reads: Option<Vec<String>>,
}

/// serde cannot refuse unknown keys beside a flattened field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenEntry {
    group: String,
    version: Option<String>,
    kind: String,
    reads: Option<Vec<String>>,
}

impl From<WrittenEntry> for Entry {
    fn from(WrittenEntry { group, version, kind, reads }: WrittenEntry) -> Self {
        let pattern = KindMatch::new(&group, &kind);
        Self { pattern: version.into_iter().fold(pattern, |pattern, version| pattern.with_version(&version)), reads }
    }
}

impl Manifest {
    /// The name of the component's custom section that holds the manifest.
    pub const SECTION: &'static str = "kubehale-manifest";

    /// Reads a `rule.yaml`.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let manifest: Option<Self> = crate::yaml::read_text(path.as_ref())
            .and_then(|text| crate::yaml::parse(&name, &text))
            .map_err(Error::config)?;
        let manifest = manifest.ok_or("the file is empty; a manifest needs `name` and `match`".into());
        manifest.and_then(Self::checked).map_err(|problem| Error::config(problem).at(name))
    }

    pub(super) fn from_section(json: &[u8]) -> Result<Self, String> {
        if json.len() > MAX_SECTION_BYTES {
            return Err("the manifest is larger than 1 MiB, which is the limit".into());
        }
        serde_json::from_slice(json).map_or_else(
            |error| {
                // A later version may have other keys, and its number is then the better explanation.
                let version = serde_json::from_slice::<serde_json::Value>(json)
                    .ok()
                    .and_then(|json| json["manifestVersion"].as_u64());
                check_version(version.unwrap_or(MANIFEST_VERSION.into()))?;
                Err(format!("cannot read the manifest: {error}"))
            },
            Self::checked,
        )
    }

    fn checked(self) -> Result<Self, String> {
        check_version(self.manifest_version.into())?;
        if self.name.is_empty() || self.name.len() > 253 {
            return Err("the manifest's `name` must have 1 to 253 characters".into());
        }
        let entries = || self.matches.iter().chain(&self.lookups);
        entries().try_for_each(|entry| entry.pattern.check())?;
        let mut paths = entries().flat_map(|entry| &entry.reads).chain(&self.reads).flatten();
        paths.try_for_each(|path| split_path(path).map(drop))?;
        Ok(self)
    }

    /// The rule's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rule's own version.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The kinds that the rule judges.
    pub fn matches(&self) -> impl Iterator<Item = &KindMatch> {
        self.matches.iter().map(|entry| &entry.pattern)
    }

    /// The kinds that the rule may look up.
    pub fn lookups(&self) -> impl Iterator<Item = &KindMatch> {
        self.lookups.iter().map(|entry| &entry.pattern)
    }

    /// The manifest's params, with each key that a binding gives in place of its own.
    pub(crate) fn params_under(&self, given: &str) -> String {
        if self.params.is_empty() {
            return given.into();
        }
        let mut params = self.params.clone();
        params.extend(serde_json::from_str::<Map<String, Value>>(given).unwrap_or_default());
        Value::Object(params).to_string()
    }

    /// The fields that the rule sees of a kind. Bound to a kind that it does not name, it sees
    /// what it reads of any.
    pub(crate) fn projection(&self, group: &str, kind: &str) -> Projection {
        let mut entries: Vec<&Entry> = self.matches.iter().filter(|entry| entry.pattern.covers(group, kind)).collect();
        if entries.is_empty() {
            entries.extend(&self.matches);
        }
        if self.reads.is_none() && (entries.is_empty() || entries.iter().any(|entry| entry.reads.is_none())) {
            return Projection::everything();
        }
        Projection::of(entries.iter().flat_map(|entry| &entry.reads).chain(&self.reads).flatten())
    }

    /// Each kind that the rule may look up, with the fields that it sees of it.
    pub(crate) fn lookup_projections(&self) -> Vec<(KindMatch, Projection)> {
        let projection = |entry: &Entry| entry.reads.as_ref().map_or_else(Projection::everything, Projection::of);
        self.lookups.iter().map(|entry| (entry.pattern.clone(), projection(entry))).collect()
    }
}

fn check_version(version: u64) -> Result<(), String> {
    match version == u64::from(MANIFEST_VERSION) {
        true => Ok(()),
        false => Err(format!(
            "the manifest has manifestVersion {version}, and this kubehale reads {MANIFEST_VERSION}; upgrade kubehale"
        )),
    }
}

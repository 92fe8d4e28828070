//! The config's `trust`, `mirrors` and `registries`.

use crate::fetch::{Mirror, Pem, Repository, Server, Trust, normal_host};
use crate::{Error, Result};
use serde::{Deserialize, Deserializer};
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TrustEntry {
    source: String,
    #[serde(default, deserialize_with = "stated")]
    key: Option<String>,
}

/// A `key:` that a template left empty must not pass for no key.
fn stated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(deserializer)?.unwrap_or_default()))
}

impl TrustEntry {
    pub(super) fn into_trust(self, base: &Path) -> Result<Trust> {
        let source = Repository::prefix(&self.source)?;
        let key = match self.key.as_deref() {
            None => None,
            Some("") => return Err(Error::config("`key` is empty; name the file of a public key, or leave `key` out")),
            Some(text) if text.contains("-----BEGIN") => Some(Pem { name: "in `trust`".into(), text: text.into() }),
            Some(path) => Some(Pem::read(&base.join(path))?),
        };
        #[cfg(feature = "oci")]
        key.iter().try_for_each(|key| crate::oci::PublicKey::read(key).map(drop))?;
        Ok(Trust { source, key })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MirrorEntry {
    source: Option<String>,
    to: String,
}

impl MirrorEntry {
    pub(super) fn into_mirror(self, base: &Path) -> Result<Mirror> {
        Mirror::parse(self.source.as_deref(), &self.to, base)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct RegistryEntry {
    host: String,
    ca: Option<String>,
    plain_http: Option<bool>,
}

impl RegistryEntry {
    pub(super) fn into_server(self, base: &Path) -> Result<Server> {
        let host = normal_host(&self.host).ok_or_else(|| {
            Error::config(format_args!("{:?} is not a host; write NAME or NAME:PORT, with no scheme", self.host))
        })?;
        let authority = self.ca.map(|path| Pem::read(&base.join(path))).transpose()?;
        Ok(Server { host: Some(host), is_plain: self.plain_http.unwrap_or(false), authority })
    }
}

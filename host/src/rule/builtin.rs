//! The rules that come with kubehale. `cargo xtask rules` builds them from `rules/`.

use super::Rule;
use crate::{Error, Result};

/// Asked in this order for a kind that the user has not bound. No two of them name the same kind.
pub(crate) const FOR_KNOWN_KINDS: [&str; 3] = ["core", "always-healthy", "operators"];

pub(crate) const GENERIC: &str = "generic";

pub(crate) struct Builtin {
    name: &'static str,
    bytes: &'static [u8],
    /// With the feature `precompiled`, so that a first run with no cache need not compile.
    pub(crate) machine_code: Option<&'static [u8]>,
}

static COMPONENTS: &[Builtin] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

pub(crate) fn component(name: &str) -> Result<&'static [u8]> {
    COMPONENTS.iter().find(|known| known.name == name).map(|known| known.bytes).ok_or_else(|| {
        let known: Vec<String> = COMPONENTS.iter().map(|known| format!("builtin:{}", known.name)).collect();
        Error::config(format_args!("there is no rule builtin:{name}; use one of {}", known.join(", ")))
    })
}

/// The built-in rule that has these very bytes.
pub(crate) fn identify(bytes: &[u8]) -> Option<&'static Builtin> {
    COMPONENTS.iter().find(|known| std::ptr::eq(known.bytes, bytes) || known.bytes == bytes)
}

pub(crate) fn load(name: &str) -> Result<Rule> {
    Rule::from_bytes(&format!("builtin:{name}"), component(name)?)
}

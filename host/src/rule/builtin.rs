//! The rules that come with kubehale. `cargo xtask rules` builds them from `rules/`.

use super::Rule;
use crate::{Error, Result};

/// Asked in this order for a kind that the user has not bound. No two of them name the same kind.
pub(crate) const FOR_KNOWN_KINDS: [&str; 3] = ["core", "always-healthy", "operators"];

pub(crate) const GENERIC: &str = "generic";

const COMPONENTS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

pub(crate) fn component(name: &str) -> Result<&'static [u8]> {
    COMPONENTS.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes).ok_or_else(|| {
        let known: Vec<String> = COMPONENTS.iter().map(|(name, _)| format!("builtin:{name}")).collect();
        Error::config(format_args!("there is no rule builtin:{name}; use one of {}", known.join(", ")))
    })
}

pub(crate) fn load(name: &str) -> Result<Rule> {
    Rule::from_bytes(&format!("builtin:{name}"), component(name)?)
}

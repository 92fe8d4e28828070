//! All that a rule can learn beyond its object.

use crate::Object;
#[cfg(not(target_arch = "wasm32"))]
use crate::testing::native as imports;
#[cfg(target_arch = "wasm32")]
use crate::wasm as imports;
use serde::de::DeserializeOwned;

/// The parameters that the user bound to this rule, decoded from a JSON object.
///
/// The manifest's `params` stand in for keys that the user does not give. That is also how
/// `kubehale build` bakes a script into a copy of its interpreter, which need do nothing for it.
pub fn params<T: DeserializeOwned>() -> Result<T, String> {
    serde_json::from_str(&imports::params()).map_err(|error| format!("cannot decode params: {error}"))
}

/// Seconds since the Unix epoch, fixed for one evaluation.
pub fn now() -> i64 {
    imports::now()
}

/// Whether the object's kind has a status subresource or a `status` in its schema; `None` if
/// the host cannot tell.
pub fn reports_status() -> Option<bool> {
    imports::reports_status()
}

/// Writes a line for the rule's author, which users see only on request.
pub fn log(message: impl AsRef<str>) {
    imports::log(message.as_ref());
}

/// Which objects of a kind to look up, in the object's namespace unless the kind is cluster-scoped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Select<'a> {
    /// The one with this name.
    Named(&'a str),
    /// Those that match a label selector, as kubectl writes it.
    Labelled(&'a str),
    /// Those whose owner references name this uid.
    OwnedBy(&'a str),
}

/// Related objects, sorted by name; `None` if the host cannot see that kind, which is not the
/// same as there being no such object. The manifest must declare the kind under `lookups`.
pub fn lookup(api_version: &str, kind: &str, which: Select<'_>) -> Option<Related> {
    imports::lookup(api_version, kind, which).map(|texts| Related(texts.into_iter()))
}

/// The answer to a [`lookup`]. Each object is indexed when it is reached, so going through a
/// thousand needs little memory.
#[derive(Debug)]
pub struct Related(std::vec::IntoIter<String>);

impl Iterator for Related {
    type Item = Object;

    fn next(&mut self) -> Option<Object> {
        self.0.next().map(Object::new)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Related {}

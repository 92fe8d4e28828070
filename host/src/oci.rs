//! Moves rules between registries, web servers, OCI layouts and the local store.
//!
//! Whatever holds the bytes, they are checked against their digest before anything reads them.

mod artifact;
mod auth;
mod blobs;
mod connection;
mod fetcher;
mod http;
mod key;
mod layout;
mod provider;
mod registry;
mod reply;
mod resolver;
mod signature;
mod store;

pub use fetcher::{Fetcher, Pin, Pulled};
pub(crate) use key::PublicKey;
pub(crate) use resolver::Resolver;

#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub fn challenge_parameters(header: &str) -> Option<Vec<(String, String)>> {
    header.parse::<ureq::http::HeaderValue>().ok()?;
    let refusal = reply::Reply::with("www-authenticate", header);
    Some(auth::bearer_parameters(&refusal)?.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

//! The settings for rules that are fetched.

use super::CheckerBuilder;
use crate::Result;
use crate::fetch::{Mirror, Observer, Pem, Repository, Server, Trust};
use crate::sync::lock;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// A registry could word its warning anew in each reply.
const MAX_WARNINGS: usize = 32;

/// Fetching needs the feature `oci`. It blocks, and like other registry clients it reads Docker's
/// config, the proxy variables and the system's certificates.
impl CheckerBuilder {
    /// Lets CRDs name rules from this source, such as `oci://registry.example/acme/`. It is compared
    /// by whole host and path segments.
    pub fn trust(mut self, source: &str) -> Result<Self> {
        self.fetch.trust.push(Trust { source: Repository::prefix(source)?, key: None });
        Ok(self)
    }

    /// Fetches from `to` in place of `source`, or in place of every source. `to` is `oci://HOST/PATH`
    /// or the directory of an OCI layout. Trust and signatures still go by the original reference.
    pub fn mirror(mut self, source: Option<&str>, to: &str) -> Result<Self> {
        self.fetch.mirrors.push(Mirror::parse(source, to, Path::new(""))?);
        Ok(self)
    }

    /// Takes rules only from the store and from mirrors that are directories.
    pub fn offline(mut self, offline: bool) -> Self {
        self.fetch.is_offline = offline;
        self
    }

    /// Speaks to every registry without TLS, and allows `http://` modules.
    pub fn plain_http(mut self) -> Self {
        self.fetch.servers.push(Server { is_plain: true, ..Server::default() });
        self
    }

    /// Accepts the certificate authorities in this PEM file, beside the system's.
    pub fn ca_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.fetch.servers.push(Server { authority: Some(Pem::read(path.as_ref())?), ..Server::default() });
        Ok(self)
    }

    /// Looks up tags in this file, which need not exist. [`config_file`](Self::config_file) sets it
    /// to the `kubehale.lock` beside the config.
    pub fn lock_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.fetch.lock_file = Some(path.into());
        self
    }

    /// Calls `start` with the name and size of each download. What it gives is called with the
    /// bytes received so far, and dropped at the end.
    pub fn on_download<P: FnMut(u64) + 'static>(
        mut self,
        start: impl Fn(&str, Option<u64>) -> P + Send + Sync + 'static,
    ) -> Self {
        self.fetch.progress = Some(Observer(Arc::new(move |name, size| Box::new(start(name, size)))));
        self
    }

    /// Calls `tell` once with each warning that a registry sends, such as that a repository is
    /// deprecated. Escape the text before it reaches a terminal.
    pub fn on_registry_warning(mut self, tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let told = Mutex::new(HashSet::new());
        self.fetch.on_warning = Some(Observer(Arc::new(move |warning: String| {
            let mut told = lock(&told);
            if told.len() < MAX_WARNINGS && told.insert(warning.clone()) {
                tell(&warning);
            }
        })));
        self
    }

    /// Makes a fetcher for the rules that are bound so far, in place of a checker. Nothing is fetched yet.
    #[cfg(feature = "oci")]
    pub fn fetcher(self) -> crate::Fetcher {
        let wanted = self.bindings.iter().filter_map(|(binding, _)| binding.source.remote()).cloned().collect();
        let requires_rule = self.settings.requires_rule;
        crate::Fetcher { settings: self.fetch, cache_dir: self.cache_dir, wanted, requires_rule }
    }
}

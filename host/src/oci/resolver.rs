//! Decides where a rule is taken from: the store, else its mirrors, else where it is named.

use super::artifact::{Artifact, Package};
use super::http::{Http, Request};
use super::key::PublicKey;
use super::layout::Layout;
use super::provider::{Order, Upstream, checked, take};
use super::registry::Registry;
use super::store::Store;
use crate::fetch::{FetchSettings, Mirrored, Reference, Remote, Repository, without_secrets};
use crate::rule::MAX_COMPONENT_BYTES;
use crate::{Digest, Error, Result, Rule};
use std::path::Path;

pub(crate) struct Resolver<'a> {
    settings: &'a FetchSettings,
    store: Option<Store>,
}

pub(super) struct Fetched {
    pub(super) package: Package,
    /// With its digest. A rule from a web server has none.
    pub(super) reference: Option<Reference>,
    /// Whether the store, if there is one, now holds it.
    pub(super) stored: Result<()>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(settings: &'a FetchSettings, cache_dir: Option<&Path>) -> Self {
        Self { settings, store: cache_dir.map(Store::new) }
    }

    /// A store that cannot be written only means that the rule is fetched again next time.
    pub(crate) fn load(&self, remote: &Remote) -> Result<Rule> {
        Ok(self.fetch(remote, false)?.package.rule)
    }

    /// A whole package has every blob and signature, for use elsewhere.
    pub(super) fn fetch(&self, remote: &Remote, is_whole: bool) -> Result<Fetched> {
        match remote {
            Remote::Web { url, digest } => {
                let rule = self.download(url, *digest)?;
                let stored = self.store.iter().try_for_each(|store| store.blobs.write(*digest, rule.bytes()));
                let package = Package { artifact: Artifact::of_rule(&rule), rule, signatures: Vec::new() };
                Ok(Fetched { package, reference: None, stored })
            }
            Remote::Oci(reference) | Remote::OfCrd(reference) => {
                let reference = self.settings.pinned(reference)?;
                let (package, is_new) = self.package(&reference, matches!(remote, Remote::OfCrd(_)), is_whole)?;
                let mut store = self.store.iter().filter(|_| is_new);
                let stored = store.try_for_each(|store| store.write(&package, &reference.repository));
                Ok(Fetched { package, reference: Some(reference), stored })
            }
        }
    }

    /// The rule of a pinned reference, and whether the store lacks it. A whole one comes from the
    /// store only offline, since signatures may have been added.
    fn package(&self, reference: &Reference, is_of_crd: bool, is_whole: bool) -> Result<(Package, bool)> {
        let (repository, digest) = (&reference.repository, reference.digest.expect("the reference is pinned"));
        let keys = self.settings.keys_for(repository).into_iter().map(PublicKey::read).collect::<Result<Vec<_>>>()?;
        let keys: Vec<PublicKey> = keys.into_iter().flatten().collect();
        let name = reference.to_string();
        let order = Order { name: &name, digest, keys: &keys, is_whole };

        // Otherwise a CRD could name, under a trusted repository, whatever was once fetched from any other.
        let may_serve = |store: &&Store| {
            store.blobs.has(digest) && (!is_of_crd || !keys.is_empty() || store.came_from(digest, repository))
        };
        let stored = self.store.as_ref().filter(may_serve).filter(|_| !is_whole || self.settings.is_offline);
        let unfit = match stored.map(|store| take(store, &order)) {
            Some(Ok(package)) => return Ok((package, false)),
            Some(Err(error)) => format!("what the store holds cannot be used: {error}"),
            None => "it is not in the store".into(),
        };
        let fetched = self.first(repository, &unfit, |upstream| take(upstream, &order));
        fetched.map(|package| (package, true)).map_err(|error| cannot_fetch(&name, &error))
    }

    pub(super) fn resolve(&self, reference: &Reference, tag: &str) -> Result<Digest> {
        let digest =
            self.first(&reference.repository, "only the registry knows a tag", |upstream| upstream.resolve(tag));
        digest.map_err(|error| cannot_fetch(&reference.to_string(), &error))
    }

    /// What the first mirror that can answer gives. A repository that has mirrors is not asked itself.
    fn first<T>(
        &self,
        repository: &Repository,
        why_asked: &str,
        ask: impl Fn(&dyn Upstream) -> Result<T>,
    ) -> Result<T> {
        let mirrors = self.settings.mirrors_of(Some(repository));
        let mut failures = Vec::new();
        if mirrors.is_empty() && !self.settings.is_offline {
            return ask(&Registry::new(self.settings, repository.clone()));
        }
        for mirror in mirrors {
            let upstream: Box<dyn Upstream> = match mirror {
                Mirrored::Directory(dir) => Box::new(Layout::new(&dir, Some(repository))),
                Mirrored::Registry(_) if self.settings.is_offline => continue,
                Mirrored::Registry(repository) => Box::new(Registry::new(self.settings, repository)),
            };
            match ask(&*upstream) {
                Ok(answer) => return Ok(answer),
                Err(error) => failures.push(format!("mirror {upstream}: {error}")),
            }
        }
        Err(self.exhausted(failures, why_asked))
    }

    fn exhausted(&self, mut failures: Vec<String>, why_asked: &str) -> Error {
        if self.settings.is_offline {
            failures.push(format!("{why_asked}; --offline forbids fetching, so run `kubehale pull` with a network"));
        }
        Error::rule(failures.join("\n"))
    }

    /// A component from a web server, unless the store or a directory has it.
    fn download(&self, url: &str, digest: Digest) -> Result<Rule> {
        let (name, limit) = (without_secrets(url), MAX_COMPONENT_BYTES as u64);
        let rule = |bytes| Rule::of_digest(&name, checked("component", bytes, digest)?, digest);
        if let Some(Ok(rule)) = self.store.as_ref().map(|store| store.blobs.read(digest, limit).and_then(rule)) {
            return Ok(rule);
        }
        let mut failures = Vec::new();
        for mirror in self.settings.mirrors_of(None) {
            let Mirrored::Directory(dir) = mirror else { continue };
            match Layout::new(&dir, None).blobs.read(digest, limit).and_then(rule) {
                Ok(rule) => return Ok(rule),
                Err(error) => failures.push(format!("mirror {}: {error}", dir.display())),
            }
        }
        if self.settings.is_offline || !failures.is_empty() {
            return Err(cannot_fetch(&name, &self.exhausted(failures, "it is not in the store")));
        }
        let get = || {
            let request = Request::get(url.parse().map_err(Error::config)?, limit);
            match Http::new(self.settings).send(&Request { shown_as: Some(&name), ..request })? {
                reply if reply.status.is_success() => rule(reply.body),
                reply => Err(Error::rule(reply.refusal())),
            }
        };
        get().map_err(|error| cannot_fetch(&name, &error))
    }
}

fn cannot_fetch(name: &str, error: &Error) -> Error {
    Error::new(error.kind(), format_args!("cannot fetch {name}: {error}"))
}

//! Publishes rules, fetches them ahead of their use, and pins their tags.

use super::artifact::Artifact;
use super::layout::Layout;
use super::registry::Registry;
use super::resolver::{Fetched, Resolver};
use super::signature;
use crate::fetch::{Annotated, FetchSettings, LockFile, Reference, Remote, is_tag};
use crate::kind::is_definition;
use crate::{Digest, Error, Manifest, Object, Result, Rule};
use std::path::{Path, PathBuf};

/// Moves rules to and from registries, and runs none. Made by
/// [`CheckerBuilder::fetcher`](crate::CheckerBuilder::fetcher). Its calls block.
///
/// ```no_run
/// let fetcher = kubehale::Checker::builder().user_cache().config_file("kubehale.yaml")?.fetcher();
/// for pulled in fetcher.pull()? {
///     println!("{} is {}", pulled.reference(), pulled.rule().name());
/// }
/// # Ok::<(), kubehale::Error>(())
/// ```
#[derive(Debug)]
pub struct Fetcher {
    pub(crate) settings: FetchSettings,
    pub(crate) cache_dir: Option<PathBuf>,
    pub(crate) wanted: Vec<Remote>,
    pub(crate) requires_rule: bool,
}

/// A rule that has been fetched and checked.
#[derive(Debug)]
pub struct Pulled {
    reference: String,
    rule: Rule,
    signatures: usize,
}

impl Pulled {
    /// Where it is from, with the digest.
    pub fn reference(&self) -> &str {
        &self.reference
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How many cosign signatures came with it, by whatever key.
    pub fn signatures(&self) -> usize {
        self.signatures
    }
}

/// A tag with the digest that it stands for.
#[derive(Debug)]
pub struct Pin {
    reference: String,
    digest: Digest,
    previous: Option<Digest>,
}

impl Pin {
    /// The reference with its tag.
    pub fn reference(&self) -> &str {
        &self.reference
    }

    /// The digest of its manifest.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// What the lock file said before.
    pub fn previous(&self) -> Option<Digest> {
        self.previous
    }
}

impl Fetcher {
    /// Works on these references and URLs, in place of those that the builder has bound.
    pub fn only(&mut self, modules: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        self.wanted = modules.into_iter().map(|module| Remote::parse(module.as_ref(), None)).collect::<Result<_>>()?;
        Ok(())
    }

    /// Also works on the rules that the CRDs among `objects` name. Gives a warning for each that is not trusted.
    ///
    /// # Errors
    /// In place of a warning, if [`require_rule`](crate::CheckerBuilder::require_rule) was set.
    pub fn follow(&mut self, objects: &[Object]) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for crd in objects.iter().filter(|object| is_definition(object)) {
            match self.settings.annotation_of(crd).map_err(|error| error.at(format_args!("CRD {}", crd.id().name())))? {
                Annotated::Trusted(reference) => self.wanted.push(Remote::OfCrd(reference)),
                Annotated::Untrusted(why) if self.requires_rule => {
                    return Err(Error::rule(format_args!("a rule is required, but {why}")));
                }
                Annotated::Untrusted(why) => warnings.push(why),
                Annotated::No => {}
            }
        }
        Ok(warnings)
    }

    /// Puts the rules in the store, with their signatures.
    pub fn pull(&self) -> Result<Vec<Pulled>> {
        if self.cache_dir.is_none() {
            return Err(Error::config("there is no directory for the store; set KUBEHALE_CACHE"));
        }
        self.wanted().map(|remote| self.pull_one(remote, None)).collect()
    }

    /// Also adds them to an OCI layout, which can serve as a [`mirror`](crate::CheckerBuilder::mirror) elsewhere.
    pub fn pull_to(&self, dir: impl AsRef<Path>) -> Result<Vec<Pulled>> {
        let layout = Layout::new(dir.as_ref(), None);
        self.wanted().map(|remote| self.pull_one(remote, Some(&layout))).collect()
    }

    fn pull_one(&self, remote: &Remote, layout: Option<&Layout>) -> Result<Pulled> {
        let Fetched { package, reference, stored } = self.resolver().fetch(remote, true)?;
        layout.map_or(stored, |layout| layout.write(&package, reference.as_ref()))?;
        Ok(Pulled {
            reference: reference.map_or_else(|| remote.to_string(), |reference| reference.to_string()),
            signatures: signature::count(&package.signatures, package.artifact.digest),
            rule: package.rule,
        })
    }

    /// Pins each tag, in the [`lock_file`](crate::CheckerBuilder::lock_file), to the rule that it
    /// names now. Other pins stay. If one rule cannot be fetched, the file is left as it was.
    pub fn lock(&self) -> Result<Vec<Pin>> {
        let path = self.settings.lock_file.as_ref().ok_or_else(|| Error::config("no lock file is set"))?;
        let (mut file, resolver, mut pins) = (LockFile::read(path)?, self.resolver(), Vec::new());
        for remote in self.wanted() {
            let (Remote::Oci(reference) | Remote::OfCrd(reference)) = remote else { continue };
            if reference.digest.is_none() {
                let digest = resolver.resolve(reference, reference.tag.as_deref().unwrap_or("latest"))?;
                resolver.load(&Remote::OfCrd(Reference { digest: Some(digest), ..reference.clone() }))?;
                pins.push(Pin { reference: reference.to_string(), digest, previous: file.pin(reference, digest) });
            }
        }
        if pins.iter().any(|pin| pin.previous != Some(pin.digest)) {
            file.write(path)?;
        }
        Ok(pins)
    }

    /// Publishes a rule at `oci://HOST/PATH[:TAG]`, and gives its reference by digest. That depends
    /// on the rule's bytes alone. The tag is by default the version in the rule's manifest.
    pub fn push(&self, rule: &Rule, reference: &str) -> Result<String> {
        let Reference { repository, tag, digest } = Reference::parse(reference)?;
        let artifact = Artifact::of_rule(rule);
        if digest.is_some_and(|digest| digest != artifact.digest) {
            let message =
                format!("the rule's digest would be {}, not that of {reference}; leave it out", artifact.digest);
            return Err(Error::config(message));
        }
        // A tag cannot hold the + of a version; Helm makes the same exchange.
        let version = rule.manifest().and_then(Manifest::version).map(|version| version.replace('+', "_"));
        let tag = tag.or(version.filter(|version| is_tag(version)));
        let pushed = Registry::new(&self.settings, repository.clone()).push(rule, &artifact, tag.as_deref());
        pushed.map_err(|error| error.at(format_args!("cannot push to {repository}")))?;
        Ok(format!("{repository}@{}", artifact.digest))
    }

    fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.settings, self.cache_dir.as_deref())
    }

    /// Each once, although many CRDs may name one rule.
    fn wanted(&self) -> impl Iterator<Item = &Remote> {
        let mut seen = std::collections::HashSet::new();
        self.wanted.iter().filter(move |remote| seen.insert(remote.to_string()))
    }
}

//! Where a rule comes from, and what it takes to load one.

use crate::fetch::{FetchSettings, Remote};
use crate::rule::builtin;
use crate::sandbox::{CompileObserver, Sandbox};
use crate::{Digest, Error, Result, Rule};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[derive(Debug, Clone)]
pub(crate) enum Source {
    Builtin(String),
    File {
        path: PathBuf,
        digest: Option<Digest>,
    },
    /// With the digest that its component must have, if that is pinned apart from the reference.
    Remote(Remote, Option<Digest>),
    Loaded(Rule),
}

impl Source {
    /// Reads a `module`. A path is relative to `base`.
    pub(crate) fn parse(module: &str, digest: Option<Digest>, base: &Path) -> Result<Self> {
        if let Some(name) = module.strip_prefix("builtin:") {
            builtin::component(name)?;
            return match digest {
                None => Ok(Self::Builtin(name.into())),
                Some(_) => Err(Error::config("a built-in rule changes with kubehale, so it takes no `digest`")),
            };
        }
        if module.contains("://") {
            return Ok(Self::Remote(Remote::parse(module, digest)?, digest));
        }
        Ok(Self::File { path: base.join(module), digest })
    }

    #[cfg(feature = "oci")]
    pub(crate) fn remote(&self) -> Option<&Remote> {
        if let Self::Remote(remote, _) = self { Some(remote) } else { None }
    }

    pub(crate) fn is_builtin(&self, name: &str) -> bool {
        matches!(self, Self::Builtin(own) if own == name)
    }

    pub(crate) fn load(&self, loader: &Loader) -> Result<Rule> {
        match self {
            Self::Builtin(name) => builtin::load(name),
            Self::File { path, digest } => Rule::from_file(path, *digest),
            Self::Remote(remote, digest) => loader.fetch(remote)?.pinned(*digest),
            Self::Loaded(rule) => Ok(rule.clone()),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(name) => write!(f, "builtin:{name}"),
            Self::File { path, .. } => path.display().fmt(f),
            Self::Remote(remote, _) => remote.fmt(f),
            Self::Loaded(rule) => f.write_str(rule.source()),
        }
    }
}

/// What all of a checker's rules are loaded with.
pub(crate) struct Loader {
    cache_dir: Option<PathBuf>,
    fetch: FetchSettings,
    sandbox: OnceLock<Result<Sandbox>>,
    on_compile: Option<CompileObserver>,
}

impl Loader {
    pub(crate) fn new(cache_dir: Option<PathBuf>, fetch: FetchSettings, on_compile: Option<CompileObserver>) -> Self {
        Self { cache_dir, fetch, sandbox: OnceLock::new(), on_compile }
    }

    pub(crate) fn fetch_settings(&self) -> &FetchSettings {
        &self.fetch
    }

    #[cfg(feature = "oci")]
    fn fetch(&self, remote: &Remote) -> Result<Rule> {
        crate::oci::Resolver::new(&self.fetch, self.cache_dir.as_deref()).load(remote)
    }

    #[cfg(not(feature = "oci"))]
    fn fetch(&self, remote: &Remote) -> Result<Rule> {
        Err(Error::rule(format_args!("cannot fetch {remote}: kubehale was built without its feature `oci`")))
    }

    /// Started on first use: explaining a binding runs nothing.
    pub(crate) fn sandbox(&self) -> Result<&Sandbox> {
        let start = || Sandbox::new(self.cache_dir.as_deref(), self.on_compile.clone());
        self.sandbox.get_or_init(start).as_ref().map_err(Error::clone)
    }
}

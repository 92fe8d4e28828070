//! What the user has said about fetching.

use super::Repository;
use crate::{Error, Result, yaml};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub(crate) struct FetchSettings {
    pub(crate) trust: Vec<Trust>,
    pub(crate) mirrors: Vec<Mirror>,
    pub(crate) servers: Vec<Server>,
    pub(crate) lock_file: Option<PathBuf>,
    pub(crate) is_offline: bool,
    pub(crate) progress: Option<Observer<StartProgress>>,
    pub(crate) on_warning: Option<Observer<dyn Fn(String) + Send + Sync>>,
}

/// A file of keys or certificates.
#[derive(Debug, Clone)]
pub(crate) struct Pem {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Pem {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), text: yaml::read_text(path).map_err(Error::config)? })
    }
}

/// One entry of `trust`.
#[derive(Debug, Clone)]
pub(crate) struct Trust {
    pub(crate) source: Repository,
    pub(crate) key: Option<Pem>,
}

/// How to reach one host, or every host.
#[derive(Debug, Clone, Default)]
pub(crate) struct Server {
    pub(crate) host: Option<String>,
    pub(crate) is_plain: bool,
    pub(crate) authority: Option<Pem>,
}

/// Stands in for the repositories below `source`, or for every source.
#[derive(Debug, Clone)]
pub(crate) struct Mirror {
    source: Option<Repository>,
    to: Mirrored,
}

#[derive(Debug, Clone)]
pub(crate) enum Mirrored {
    Registry(Repository),
    /// An OCI layout.
    Directory(PathBuf),
}

impl Mirror {
    /// A directory is relative to `base`.
    pub(crate) fn parse(source: Option<&str>, to: &str, base: &Path) -> Result<Self> {
        let to = match to.contains("://") || to.is_empty() {
            true => Mirrored::Registry(Repository::prefix(to)?),
            false => Mirrored::Directory(base.join(to)),
        };
        Ok(Self { source: source.map(Repository::prefix).transpose()?, to })
    }
}

/// Is told a download's name and size, and gives what is then told the bytes received so far.
type StartProgress = dyn Fn(&str, Option<u64>) -> Box<dyn FnMut(u64)> + Send + Sync;

/// A function of the user's.
pub(crate) struct Observer<F: ?Sized>(pub(crate) Arc<F>);

impl<F: ?Sized> Clone for Observer<F> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<F: ?Sized> fmt::Debug for Observer<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

impl FetchSettings {
    fn servers_for(&self, host: &str) -> impl Iterator<Item = &Server> {
        self.servers.iter().filter(move |server| server.host.as_ref().is_none_or(|own| own == host))
    }

    pub(crate) fn is_plain(&self, host: &str) -> bool {
        self.servers_for(host).any(|server| server.is_plain)
    }

    pub(crate) fn authorities_for(&self, host: &str) -> impl Iterator<Item = &Pem> {
        self.servers_for(host).flat_map(|server| &server.authority)
    }

    /// Where to look in place of a repository, or in place of a web server, in the order given.
    pub(crate) fn mirrors_of(&self, repository: Option<&Repository>) -> Vec<Mirrored> {
        let place = |Mirror { source, to }: &Mirror| {
            let rest = match source {
                Some(source) => Some(repository?.below(source)?),
                None => repository.map(|repository| repository.path.as_str()),
            };
            match to {
                Mirrored::Registry(prefix) => Some(Mirrored::Registry(prefix.join(rest?))),
                Mirrored::Directory(_) => Some(to.clone()),
            }
        };
        self.mirrors.iter().filter_map(place).collect()
    }
}

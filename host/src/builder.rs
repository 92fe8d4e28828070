//! Puts a [`Checker`] together.

mod fetching;
mod scripts;

use crate::binding::{Bindings, Loader};
use crate::config::Config;
use crate::fetch::{FetchSettings, LOCK_FILE_NAME};
use crate::sandbox::CompileObserver;
use crate::settings::Settings;
use crate::{Binding, Checker, Ignore, Level, Result, Rule, Status};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Settings for a [`Checker`]. It reads no file and no environment variable unless asked to.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct CheckerBuilder {
    bindings: Vec<(Binding, Level)>,
    cache_dir: Option<PathBuf>,
    on_compile: Option<CompileObserver>,
    settings: Settings,
    fetch: FetchSettings,
    warnings: Vec<String>,
}

impl Checker {
    /// Starts with the built-in rules alone.
    pub fn builder() -> CheckerBuilder {
        CheckerBuilder::default()
    }
}

impl CheckerBuilder {
    /// Adds all that a `kubehale.yaml` says, and the pins of the `kubehale.lock` beside it.
    ///
    /// # Errors
    /// If the file cannot be read or holds a mistake; the error names the line.
    pub fn config_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let config = Config::read(path.as_ref())?;
        self.bindings.extend(config.rules.into_iter().map(|binding| (binding, Level::Config)));
        self.fetch.trust.extend(config.trust);
        self.fetch.mirrors.extend(config.mirrors);
        self.fetch.servers.extend(config.servers);
        self.fetch.lock_file = Some(path.as_ref().with_file_name(LOCK_FILE_NAME));
        self.settings.checks_generation = config.checks_generation.or(self.settings.checks_generation);
        config.imports.iter().try_fold(self, Self::with_import)
    }

    /// Adds a rule that wins over the config's and the built-in ones.
    pub fn bind(mut self, binding: Binding) -> Self {
        self.bindings.push((binding, Level::Flag));
        self
    }

    /// Makes it an error, rather than a warning, that a CRD's rule is skipped; and an error that
    /// only the generic rule matches a kind.
    pub fn require_rule(mut self, required: bool) -> Self {
        self.settings.requires_rule = required;
        self
    }

    /// Holds back what Helm or Flux deploys until it reports this revision.
    pub fn revision(mut self, revision: impl Into<String>) -> Self {
        self.settings.revision = Some(revision.into());
        self
    }

    /// Keeps fetched and compiled rules in this directory, so that the next process need do neither.
    /// If it cannot be written nothing is kept, and if others can write it no compiled rule is.
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { cache_dir: Some(dir.into()), ..self }
    }

    /// Shares the command line's cache: `$KUBEHALE_CACHE`, else `kubehale` in the user's cache
    /// directory, else none.
    pub fn user_cache(self) -> Self {
        let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let of_user = || {
            variable("XDG_CACHE_HOME").or(variable("LOCALAPPDATA")).or(variable("HOME").map(|home| home.join(".cache")))
        };
        Self { cache_dir: variable("KUBEHALE_CACHE").or_else(|| Some(of_user()?.join("kubehale"))), ..self }
    }

    /// Calls `begin` before a rule that is not in the cache is compiled, which takes seconds for a
    /// large one, and drops what it returned afterwards. For a progress bar or a tracing span.
    pub fn on_compile<Guard: 'static>(self, begin: impl Fn(&Rule) -> Guard + Send + Sync + 'static) -> Self {
        Self { on_compile: Some(CompileObserver(Arc::new(move |rule| Box::new(begin(rule))))), ..self }
    }

    /// Fixes the time that rules see.
    pub fn now(mut self, now: SystemTime) -> Self {
        self.settings.now = Some(now);
        self
    }

    /// Passes only what is healthy, and not what its rule calls tolerable.
    pub fn strict(mut self, strict: bool) -> Self {
        self.settings.policy.strict = strict;
        self
    }

    /// Lets objects with this status pass too, unless their rule broke.
    pub fn allow(mut self, status: Status) -> Self {
        self.settings.policy.allowed.push(status);
        self
    }

    /// Lets these objects pass whatever their status.
    pub fn ignore(mut self, objects: Ignore) -> Self {
        self.settings.policy.ignored.push(objects);
        self
    }

    /// Keeps what rules log, for [`Outcome::logs`](crate::Outcome::logs).
    pub fn keep_logs(mut self, keep: bool) -> Self {
        self.settings.keep_logs = keep;
        self
    }

    /// Makes the checker. Scripts are parsed. No other rule is compiled yet, but one whose kinds only
    /// its manifest tells is fetched.
    ///
    /// # Errors
    /// If a pattern could never match, a script has a syntax error, or a rule whose kinds only its
    /// manifest tells cannot be read.
    pub fn build(self) -> Result<Checker> {
        let bindings = Bindings::new(self.bindings, self.settings.revision.as_deref());
        let loader = Loader::new(self.cache_dir, self.fetch, self.on_compile);
        bindings.check(&loader)?;
        Ok(Checker::new(bindings, loader, self.settings))
    }
}

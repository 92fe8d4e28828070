//! A rule together with the kinds that it judges and what it is granted.

mod bound;
mod candidate;
mod crd;
mod level;
mod precedence;
mod ranked;
pub(crate) mod script;
mod source;

pub(crate) use bound::Bound;
pub use candidate::Candidate;
pub use level::Level;
pub(crate) use precedence::{Bindings, Choice};
pub(crate) use ranked::Ranked;
pub(crate) use source::{Loader, Source};

use crate::sandbox::limits::{Limits, MAX_MEMORY_BYTES};
use crate::{Error, KindMatch, Result, Rule};
use script::Scripts;
use serde::Serialize;

/// Says which kinds a rule judges, and with what params and limits: one entry of the config's `rules`.
///
/// ```
/// use kubehale::{Binding, Checker, KindMatch};
///
/// let ingress = KindMatch::new("networking.k8s.io", "Ingress");
/// let checker = Checker::builder().bind(Binding::module("builtin:always-healthy")?.matching(ingress)).build()?;
/// # Ok::<(), kubehale::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Binding {
    pub(crate) source: Source,
    /// Where the user wrote it, for errors and for `which`.
    pub(crate) origin: Option<String>,
    /// In place of the manifest's, if there are any.
    pub(crate) matches: Vec<KindMatch>,
    pub(crate) params: String,
    pub(crate) scripts: Scripts,
    pub(crate) limits: Limits,
    pub(crate) secrets: bool,
    pub(crate) ignores_reads: bool,
}

impl Binding {
    /// Binds a rule to the kinds of its manifest.
    pub fn new(rule: Rule) -> Self {
        Self::of(Source::Loaded(rule))
    }

    /// Binds a rule as the config's `module` names it: a path, `builtin:NAME`, `oci://…@sha256:…`
    /// or `https://…@sha256:…`. It is read only when it is needed.
    pub fn module(module: &str) -> Result<Self> {
        Source::parse(module, None, std::path::Path::new("")).map(Self::of)
    }

    /// Tells the built-in rule for operators which revision to wait for. No other rule is told.
    pub(crate) fn at_revision(self, revision: &str) -> Self {
        if !self.source.is_builtin("operators") {
            return self;
        }
        let mut params = self.params_map();
        params.insert("revision".into(), revision.into());
        Self { params: serde_json::Value::Object(params).to_string(), ..self }
    }

    pub(crate) fn of(source: Source) -> Self {
        Self {
            source,
            origin: None,
            matches: Vec::new(),
            params: "{}".into(),
            scripts: Scripts::default(),
            limits: Limits::default(),
            secrets: false,
            ignores_reads: false,
        }
    }

    /// Binds the rule to these kinds, in place of its manifest's. May be repeated.
    pub fn matching(mut self, kinds: KindMatch) -> Self {
        self.matches.push(kinds);
        self
    }

    /// Sets the rule's params, which must serialize as a JSON object.
    pub fn params(self, params: &impl Serialize) -> Result<Self> {
        let params = serde_json::to_string(params).map_err(Error::config)?;
        match params.starts_with('{') {
            true => Ok(Self { params, ..self }),
            false => Err(Error::config("`params` must be a map, such as {minReady: 2}")),
        }
    }

    /// Fixes the fuel for one evaluation. By default it grows with the input.
    pub fn fuel(self, fuel: u64) -> Self {
        // wasmtime counts in a signed integer.
        Self { limits: Limits { fuel: Some(fuel.min(i64::MAX as u64)), ..self.limits }, ..self }
    }

    /// Sets the memory for one evaluation, up to 4 GiB. The default is 64 MiB.
    pub fn memory(self, bytes: u64) -> Self {
        Self { limits: Limits { memory_bytes: bytes.min(MAX_MEMORY_BYTES), ..self.limits }, ..self }
    }

    /// Lets the rule see the values of Secrets.
    pub fn secrets(self, may_see: bool) -> Self {
        Self { secrets: may_see, ..self }
    }

    /// Shows the rule whole objects, whatever its manifest's `reads` says. For tests: a verdict
    /// that changes with this rests on a field that `reads` leaves out.
    pub fn ignore_reads(self, ignores_reads: bool) -> Self {
        Self { ignores_reads, ..self }
    }
}

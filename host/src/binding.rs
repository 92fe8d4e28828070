//! A rule together with the kinds that it judges and what it is granted.

mod crd;
mod precedence;
pub(crate) mod script;
mod source;

pub(crate) use precedence::{Bindings, Choice, Ranked};
pub use precedence::{Candidate, Level};
pub(crate) use source::{Loader, Source};

use crate::sandbox::limits::{Limits, MAX_MEMORY_BYTES};
use crate::sandbox::{Grants, Program};
use crate::sync::lock;
use crate::{Error, KindMatch, Manifest, Result, Rule, RuleError};
use script::Scripts;
use serde::Serialize;
use std::sync::{Arc, Mutex, OnceLock};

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
        let mut params: serde_json::Map<_, _> = serde_json::from_str(&self.params).unwrap_or_default();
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

/// A binding in a checker. Its rule is read, and compiled, when first needed.
pub(crate) struct Bound {
    pub(crate) binding: Binding,
    pub(crate) level: Level,
    /// A failure is not kept, since a registry that was down may be up at the next call.
    rule: OnceLock<Rule>,
    loading: Mutex<()>,
    program: OnceLock<Result<Result<Program, RuleError>>>,
    checking_generation: OnceLock<Option<Arc<Bound>>>,
}

impl Bound {
    pub(crate) fn new(binding: Binding, level: Level) -> Self {
        Self {
            binding,
            level,
            rule: OnceLock::new(),
            loading: Mutex::default(),
            program: OnceLock::new(),
            checking_generation: OnceLock::new(),
        }
    }

    /// The same binding with the generation check, if it is a script that leaves that open.
    pub(crate) fn checking_generation(self: &Arc<Self>) -> Arc<Self> {
        let twin = || Some(Arc::new(Self::new(self.binding.checking_generation(true)?, self.level)));
        Arc::clone(self.checking_generation.get_or_init(twin).as_ref().unwrap_or(self))
    }

    fn placed(&self, error: Error) -> Error {
        self.binding.origin.iter().fold(error, Error::at)
    }

    pub(crate) fn rule(&self, loader: &Loader) -> Result<&Rule> {
        let _alone = self.rule.get().is_none().then(|| lock(&self.loading));
        if let Some(rule) = self.rule.get() {
            return Ok(rule);
        }
        let rule = self.binding.source.load(loader).map_err(|error| self.placed(error))?;
        Ok(self.rule.get_or_init(|| rule))
    }

    /// The kinds that it judges. Reads the rule if the binding itself does not say.
    pub(crate) fn matches(&self, loader: &Loader) -> Result<Vec<&KindMatch>> {
        if !self.binding.matches.is_empty() {
            return Ok(self.binding.matches.iter().collect());
        }
        let matches: Vec<&KindMatch> = self.rule(loader)?.manifest().into_iter().flat_map(Manifest::matches).collect();
        if matches.is_empty() {
            return Err(self.placed(Error::config(format_args!(
                "{} has no manifest that says which kinds it judges; give it a `match` in kubehale.yaml",
                self.binding.source
            ))));
        }
        Ok(matches)
    }

    /// The compiled rule, once it has accepted its params. The inner error says that it broke
    /// when it was asked, which is then what each of its objects reports.
    pub(crate) fn program(&self, loader: &Loader, now: i64) -> Result<&Result<Program, RuleError>> {
        let rule = self.rule(loader)?;
        let program = self.program.get_or_init(|| self.start(rule, loader, now));
        program.as_ref().map_err(Error::clone)
    }

    fn refused(&self, rule: &Rule, refusal: &str) -> Error {
        let in_general = || self.placed(Error::config(format_args!("{} refuses its params: {refusal}", rule.name())));
        match self.binding.scripts.syntax_error(refusal).map(Error::config) {
            Some(error) if self.level == Level::Crd => self.placed(error),
            // It starts with the name of the flag.
            None if self.level == Level::Expression && self.binding.is_script() => Error::config(refusal),
            error => error.unwrap_or_else(in_general),
        }
    }

    fn start(&self, rule: &Rule, loader: &Loader, now: i64) -> Result<Result<Program, RuleError>> {
        let Binding { source, params, limits, secrets, .. } = &self.binding;
        let mut lookups = rule.manifest().map(Manifest::lookup_projections).unwrap_or_default();
        if self.binding.ignores_reads {
            lookups.iter_mut().for_each(|(_, projection)| *projection = crate::rule::Projection::everything());
        }
        let params = rule.manifest().map_or_else(|| params.clone(), |manifest| manifest.params_under(params));
        let grants = Grants { params: params.into(), limits: *limits, secrets: *secrets, lookups };
        let sandbox = loader.sandbox()?;
        let program = match script::interpreter_in(rule) {
            Some(interpreter) => sandbox.load(&interpreter, grants, true),
            None => sandbox.load(rule, grants, matches!(source, Source::Builtin(_))),
        };
        let program = program.map_err(|error| self.placed(error))?;
        match sandbox.check_params(&program, now) {
            Ok(Ok(())) => Ok(Ok(program)),
            Ok(Err(refusal)) => Err(self.refused(rule, &refusal)),
            Err(broke) => Ok(Err(broke)),
        }
    }
}

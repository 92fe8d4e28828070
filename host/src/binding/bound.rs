//! A binding at work: its rule, read and compiled once.

use super::{Binding, Level, Loader, Source, script};
use crate::rule::Projection;
use crate::sandbox::{Grants, Program};
use crate::sync::lock;
use crate::{Error, KindMatch, Manifest, Result, Rule, RuleError};
use std::sync::{Arc, Mutex, OnceLock};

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

    pub(super) fn placed(&self, error: Error) -> Error {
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
            lookups.iter_mut().for_each(|(_, projection)| *projection = Projection::everything());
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

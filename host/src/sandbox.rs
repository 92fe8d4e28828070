//! Runs components with nothing but the rule interface, under counted limits.
//!
//! No wasmtime type leaves this module.

mod abi;
mod cache;
mod compile_cost;
mod engine;
mod idle;
mod imports;
mod instance;
pub(crate) mod limits;
mod log;
mod wasi;

pub(crate) use abi::Verdict;
pub(crate) use imports::{Grants, Surroundings};
pub(crate) use instance::Run;

use crate::rule::builtin;
use crate::sync::lock;
use crate::{Digest, Error, Result, Rule, RuleError};
use cache::CompileCache;
use idle::Idle;
use imports::State;
use instance::Instance;
use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use wasmtime::Engine;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, ComponentExportIndex, ComponentNamedList, InstancePre, Lift, Linker, Lower};

/// Told of each rule that is about to be compiled; what it returns is dropped when that is over.
#[derive(Clone)]
pub(crate) struct CompileObserver(pub(crate) Arc<ObserveCompile>);

type ObserveCompile = dyn Fn(&Rule) -> Box<dyn Any> + Send + Sync;

impl std::fmt::Debug for CompileObserver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("CompileObserver")
    }
}

pub(crate) struct Sandbox {
    engine: Engine,
    linker: Linker<State>,
    cache: Option<CompileCache>,
    observer: Option<CompileObserver>,
    compiled: Mutex<HashMap<Digest, Arc<Compilation>>>,
    idle: Idle,
}

/// Done once, however many bindings and threads ask for it.
type Compilation = OnceLock<Result<Arc<Compiled>>>;

/// A component that is known to fit the rule interface.
struct Compiled {
    pre: InstancePre<State>,
    evaluate: ComponentExportIndex,
    check_params: Option<ComponentExportIndex>,
}

/// A compiled rule with what one binding grants it.
pub(crate) struct Program {
    compiled: Arc<Compiled>,
    grants: Arc<Grants>,
    /// Only for built-in rules, which are tested to keep nothing from one object to the next.
    reuses_instances: bool,
}

impl Sandbox {
    pub(crate) fn new(cache_dir: Option<&Path>, observer: Option<CompileObserver>) -> Result<Self> {
        let start =
            |error: wasmtime::Error| Error::rule(format_args!("cannot start the WebAssembly engine: {error:#}"));
        let engine = engine::create().map_err(start)?;
        Ok(Self {
            linker: imports::linker(&engine).map_err(start)?,
            cache: cache_dir.and_then(|dir| CompileCache::open(dir, &engine)),
            engine,
            observer,
            compiled: Mutex::default(),
            idle: Idle::default(),
        })
    }

    pub(crate) fn load(&self, rule: &Rule, grants: Grants, reuses_instances: bool) -> Result<Program> {
        Ok(Program { compiled: self.compiled(rule)?, grants: Arc::new(grants), reuses_instances })
    }

    /// Fails as [`load`](Self::load) would.
    pub(crate) fn check(&self, rule: &Rule) -> Result<()> {
        self.compiled(rule).map(drop)
    }

    fn compiled(&self, rule: &Rule) -> Result<Arc<Compiled>> {
        let slot = Arc::clone(lock(&self.compiled).entry(rule.digest()).or_default());
        let compiled = slot.get_or_init(|| self.compile(rule).map(Arc::new).map_err(Error::rule));
        compiled.clone().map_err(|error| error.at(rule.source()))
    }

    fn compile(&self, rule: &Rule) -> Result<Compiled, String> {
        if let Some(import) = rule.imports().find(|import| !imports::is_provided(import)) {
            return Err(format!(
                "the component imports {import}, which no rule is given; a rule may import only wit/rule.wit and WASI 0.2"
            ));
        }
        let component = self.machine_code(rule)?;
        let misfit =
            |error: wasmtime::Error| format!("the component does not fit the interface kubehale:rule@0.1: {error:#}");
        let mut linker = self.linker.clone();
        wasi::link(&mut linker, &component).map_err(misfit)?;
        let pre = linker.instantiate_pre(&component).map_err(misfit)?;
        let evaluate = export::<(String,), abi::Evaluated>(&pre, "evaluate").map_err(misfit)?;
        let evaluate = evaluate.ok_or_else(|| misfit(wasmtime::format_err!("it exports no `evaluate`")))?;
        let check_params = export::<(), abi::Checked>(&pre, "check-params").map_err(misfit)?;
        Ok(Compiled { pre, evaluate, check_params })
    }

    fn machine_code(&self, rule: &Rule) -> Result<Component, String> {
        let builtin = builtin::identify(rule.bytes());
        // SAFETY: it is part of this program, made by its own build. Code for other settings, such
        // as an engine without a pool, is refused.
        let load = |code: &[u8]| unsafe { Component::deserialize(&self.engine, code) }.ok();
        let embedded = builtin.and_then(|builtin| load(builtin.machine_code?));
        if let Some(component) = embedded.or_else(|| self.cache.as_ref()?.read(&self.engine, rule.digest())) {
            return Ok(component);
        }
        let _observing = self.observer.as_ref().map(|observer| observer.0(rule));
        if builtin.is_none() {
            compile_cost::check(rule.bytes()).map_err(|refusal| refusal.to_string())?;
        }
        let component = Component::from_binary(&self.engine, rule.bytes());
        let component = component.map_err(|error| format!("cannot compile the component: {error:#}"))?;
        self.cache.iter().for_each(|cache| cache.write(rule.digest(), &component));
        Ok(component)
    }

    /// Asks the rule whether it accepts its params. The inner error is its refusal.
    pub(crate) fn check_params(&self, program: &Program, now: i64) -> Result<Result<(), String>, RuleError> {
        if program.compiled.check_params.is_none() {
            return Ok(Ok(()));
        }
        let (instance, answer) = Instance::with_params_checked(&self.engine, program, now)?;
        if answer.is_ok() && program.reuses_instances {
            self.idle.put(self.idle.adopt(instance));
        }
        Ok(answer)
    }

    pub(crate) fn evaluate(&self, program: &Program, object: String, surroundings: Surroundings) -> Run {
        if !program.reuses_instances {
            return Instance::evaluate_once(&self.engine, program, object, surroundings);
        }
        // Starting with `check-params` lets an interpreter parse its script once, on that call's fuel.
        let start = || Instance::with_params_checked(&self.engine, program, surroundings.now);
        let idle = self.idle.take(|instance| instance.runs(program));
        let mut reusable = match idle.map_or_else(|| start().map(|(instance, _)| self.idle.adopt(instance)), Ok) {
            Ok(reusable) => reusable,
            Err(error) => return Run { verdict: Err(error), fuel: 0, fuel_limit: 0, logs: Vec::new() },
        };
        let run = reusable.instance.evaluate(object, surroundings);
        self.idle.put(reusable);
        run
    }
}

/// The exported function of this name, if there is one; an error if it has another type.
fn export<Params, Results>(pre: &InstancePre<State>, name: &str) -> wasmtime::Result<Option<ComponentExportIndex>>
where
    Params: ComponentNamedList + Lower,
    Results: ComponentNamedList + Lift,
{
    match pre.component().get_export(None, name) {
        None => Ok(None),
        Some((ComponentItem::ComponentFunc(function), index)) => {
            let checked = function.typecheck::<Params, Results>(&pre.instance_type());
            checked.map(|()| Some(index)).map_err(|error| error.context(format!("`{name}` has another type")))
        }
        Some(_) => wasmtime::bail!("`{name}` is not a function"),
    }
}

#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub fn check_compile_cost(component: &[u8]) -> Result<(), String> {
    compile_cost::check(component).map_err(|refusal| refusal.to_string())
}

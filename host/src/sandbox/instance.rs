//! One running copy of a rule, and what each way of ending means.

use super::imports::{Call, State, Surroundings};
use super::limits::{self, MemoryMeter};
use super::{Program, Verdict, abi};
use crate::rule_error::MAX_MESSAGE_BYTES;
use crate::text::clip;
use crate::{RuleError, RuleErrorKind};
use std::sync::Arc;
use std::time::Duration;
use wasmtime::component::TypedFunc;
use wasmtime::{Engine, PoolConcurrencyLimitError, Store, Trap};

/// An instance that grew by more is not reused: it would hold that memory for good, and leave the
/// next object less than a fresh one does.
const MAX_GROWTH_FOR_REUSE_BYTES: u64 = 4 << 20;

/// What came of one evaluation.
pub(crate) struct Run {
    pub(crate) verdict: Result<Verdict, RuleError>,
    pub(crate) fuel: u64,
    pub(crate) fuel_limit: u64,
    pub(crate) logs: Vec<String>,
}

pub(super) struct Instance {
    store: Store<State>,
    handle: wasmtime::component::Instance,
    evaluate: TypedFunc<(String,), abi::Evaluated>,
    memory_at_start: u64,
    has_trapped: bool,
}

impl Instance {
    /// Starts an instance for a call that is handed `input_bytes`; starting uses that call's fuel.
    fn start(
        engine: &Engine,
        program: &Program,
        input_bytes: usize,
        surroundings: &Surroundings,
    ) -> Result<Self, Box<Run>> {
        loop {
            let memory = MemoryMeter { used: 0, limit: program.grants.limits.memory_bytes };
            let mut store =
                Store::new(engine, State { grants: Arc::clone(&program.grants), memory, call: Call::default() });
            store.limiter(|state| &mut state.memory);
            store.set_hostcall_fuel(limits::MAX_TRANSFER_BYTES);
            begin(&mut store, input_bytes, surroundings.clone());
            let started = program
                .compiled
                .pre
                .instantiate(&mut store)
                .and_then(|handle| Ok((handle, handle.get_typed_func(&mut store, program.compiled.evaluate)?)));
            match started {
                Ok((handle, evaluate)) => {
                    let memory_at_start = store.data().memory.used;
                    return Ok(Self { store, handle, evaluate, memory_at_start, has_trapped: false });
                }
                // Other threads hold every slot; each gives its own back within its fuel.
                Err(error) if error.is::<PoolConcurrencyLimitError>() => drop(store),
                Err(error) => return Err(Box::new(finish(&mut store, Err(error)))),
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    pub(super) fn evaluate_once(engine: &Engine, program: &Program, object: String, surroundings: Surroundings) -> Run {
        Self::start(engine, program, object.len(), &surroundings)
            .map_or_else(|run| *run, |mut instance| instance.call(object))
    }

    /// A new instance, with the rule's answer to `check-params` if it has that export.
    pub(super) fn with_params_checked(
        engine: &Engine,
        program: &Program,
        now: i64,
    ) -> Result<(Self, Result<(), String>), RuleError> {
        let surroundings = Surroundings { now, ..Surroundings::default() };
        let mut instance =
            Self::start(engine, program, 0, &surroundings).map_err(|run| run.verdict.expect_err("it did not start"))?;
        let Some(export) = program.compiled.check_params else { return Ok((instance, Ok(()))) };
        let store = &mut instance.store;
        let function = instance.handle.get_typed_func::<(), abi::Checked>(&mut *store, export);
        let (answer,) = function
            .and_then(|function| function.call(&mut *store, ()))
            .map_err(|error| explain(store.data(), error))?;
        instance.memory_at_start = store.data().memory.used;
        Ok((instance, answer.map_err(|refusal| clip(&refusal, MAX_MESSAGE_BYTES).into_owned())))
    }

    /// Evaluates with new fuel, in an instance that has run before.
    pub(super) fn evaluate(&mut self, object: String, surroundings: Surroundings) -> Run {
        begin(&mut self.store, object.len(), surroundings);
        self.call(object)
    }

    fn call(&mut self, object: String) -> Run {
        let ended = self.evaluate.call(&mut self.store, (object,));
        self.has_trapped = ended.is_err();
        finish(&mut self.store, ended)
    }

    pub(super) fn runs(&self, program: &Program) -> bool {
        Arc::ptr_eq(&self.store.data().grants, &program.grants)
    }

    pub(super) fn is_reusable(&self) -> bool {
        !self.has_trapped && self.store.data().memory.used - self.memory_at_start <= MAX_GROWTH_FOR_REUSE_BYTES
    }
}

fn begin(store: &mut Store<State>, object_bytes: usize, surroundings: Surroundings) {
    let state = store.data_mut();
    let fuel = state.grants.limits.starting_fuel(object_bytes + state.grants.params.len());
    state.call = Call::new(surroundings, fuel);
    store.set_fuel(fuel).expect("the engine counts fuel");
}

fn finish(store: &mut Store<State>, ended: wasmtime::Result<abi::Evaluated>) -> Run {
    let verdict = match ended {
        Ok((Ok(verdict),)) => within_limits(verdict),
        Ok((Err(message),)) => Err(RuleError::reported(&message)),
        Err(error) => Err(explain(store.data(), error)),
    };
    let call = std::mem::take(&mut store.data_mut().call);
    let fuel = call.fuel_granted - store.get_fuel().expect("the engine counts fuel");
    Run { verdict, fuel, fuel_limit: call.fuel_granted, logs: call.log.into_lines() }
}

fn within_limits(verdict: Verdict) -> Result<Verdict, RuleError> {
    let excess = if verdict.causes.len() > limits::MAX_CAUSES {
        format!("{} causes", limits::MAX_CAUSES)
    } else if verdict.text_bytes() > limits::MAX_VERDICT_BYTES {
        format!("{} KiB of text", limits::MAX_VERDICT_BYTES >> 10)
    } else {
        return Ok(verdict);
    };
    Err(RuleError::new(RuleErrorKind::OutputLimit, format!("the verdict holds more than {excess}, which is the limit")))
}

fn explain(state: &State, error: wasmtime::Error) -> RuleError {
    if let Some(error) = error.downcast_ref::<RuleError>().cloned().or_else(|| limits::machine_shortage(&error)) {
        return error;
    }
    let cause = error.root_cause().to_string();
    let (kind, message) = match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => (
            RuleErrorKind::FuelExhausted,
            format!(
                "the rule used up its {} units of fuel; if it is only slow, raise limits.fuel",
                state.call.fuel_granted
            ),
        ),
        // The heap of exceptions could not grow.
        Some(Trap::AllocationTooLarge) => return state.memory.exceeded(),
        // wasmtime keeps this error's type to itself.
        None if cause.contains("fuel allocated for hostcalls") => (
            RuleErrorKind::OutputLimit,
            format!(
                "the rule hands over more than {} MiB at once, which is the limit",
                limits::MAX_TRANSFER_BYTES >> 20
            ),
        ),
        trap => {
            let crash = format!("the rule crashed: {}", cause.trim_start_matches("wasm trap: "));
            match state.call.log.last_words() {
                // This is how a runtime aborts once it has printed a panic.
                Some(words) if trap == Some(&Trap::UnreachableCodeReached) => return RuleError::reported(&words),
                Some(words) => {
                    (RuleErrorKind::Trap, format!("{crash}; it printed: {}", clip(&words, MAX_MESSAGE_BYTES)))
                }
                None => (RuleErrorKind::Trap, crash),
            }
        }
    };
    RuleError::new(kind, message)
}

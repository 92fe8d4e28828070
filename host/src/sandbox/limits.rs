//! What a rule may use. Everything is counted and nothing is timed, so a limit is
//! reached, or not, on every machine alike.

use crate::{RuleError, RuleErrorKind};

/// Fuel for any evaluation, starting the instance included. One unit is about one instruction.
pub(crate) const BASE_FUEL: u64 = 100_000_000;

/// Further fuel for each byte handed in: the object, the params, and what lookups return.
pub(crate) const FUEL_PER_BYTE: u64 = 3_000;

/// What a call to the host costs beside one unit for each byte that it moves. Without it, a loop
/// of calls would run many times longer than a loop of instructions.
pub(crate) const HOST_CALL_FUEL: u64 = 200;

/// All of an instance's memories and tables together.
pub(crate) const DEFAULT_MEMORY_BYTES: u64 = 64 << 20;

/// The most that `limits.memory` can be: all that a 32-bit memory can address.
pub(crate) const MAX_MEMORY_BYTES: u64 = 4 << 30;

pub(crate) const MAX_TABLE_ELEMENTS: usize = 1 << 20;

/// In one component. Each takes a slot of the pool, and an image in the compiled code.
pub(crate) const MAX_MEMORIES: u32 = 8;
pub(crate) const MAX_TABLES: u32 = 16;

/// The estimated work of compiling a component, and any one of its functions.
pub(crate) const MAX_COMPILE_WORK: u64 = 100_000_000;
pub(crate) const MAX_FUNCTION_WORK: u64 = 10_000_000;

/// The handlers of single exception tags around one place in a function.
pub(crate) const MAX_HANDLERS: usize = 32;

/// The call stack. The thread that evaluates needs this much free, and some for the host.
pub(crate) const MAX_STACK_BYTES: usize = 512 << 10;

/// A verdict's reason, message and causes together.
pub(crate) const MAX_VERDICT_BYTES: usize = 64 << 10;
pub(crate) const MAX_CAUSES: usize = 32;

/// All log lines of one evaluation, each counted with its line break.
pub(crate) const MAX_LOG_BYTES: usize = 64 << 10;

/// What a guest can make the host copy in one call, before any of the above can be checked.
pub(crate) const MAX_TRANSFER_BYTES: usize = 1 << 20;

pub(crate) const MAX_LOOKUPS: usize = 64;

/// What all lookups of one evaluation may return. It also bounds the fuel that they earn.
pub(crate) const MAX_LOOKUP_BYTES: usize = 32 << 20;

/// The limits that a binding can set.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// A fixed total, in place of an amount that grows with the input.
    pub(crate) fuel: Option<u64>,
    pub(crate) memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: None, memory_bytes: DEFAULT_MEMORY_BYTES }
    }
}

impl Limits {
    pub(crate) fn starting_fuel(&self, input_bytes: usize) -> u64 {
        self.fuel.unwrap_or(BASE_FUEL + self.fuel_earned_by(input_bytes))
    }

    pub(crate) fn fuel_earned_by(&self, bytes: usize) -> u64 {
        if self.fuel.is_some() { 0 } else { FUEL_PER_BYTE * bytes as u64 }
    }
}

/// Counts an instance's memories and tables. Growing past the limit ends the evaluation: a guest
/// that was merely refused would report it as anything at all.
pub(super) struct MemoryMeter {
    pub(super) used: u64,
    pub(super) limit: u64,
}

impl MemoryMeter {
    /// Growth past the maximum that a module declares fails as WebAssembly says, and is not counted.
    fn grow(&mut self, bytes: u64, is_within_maximum: bool) -> wasmtime::Result<bool> {
        if self.used.saturating_add(bytes) > self.limit {
            return Err(self.exceeded().into());
        }
        self.used += if is_within_maximum { bytes } else { 0 };
        Ok(is_within_maximum)
    }

    pub(super) fn exceeded(&self) -> RuleError {
        let limit =
            if self.limit >= 1 << 20 { format!("{} MiB", self.limit >> 20) } else { format!("{} bytes", self.limit) };
        let message =
            format!("the rule needs more than its {limit} of memory; if that is expected, raise limits.memory");
        RuleError::new(RuleErrorKind::MemoryLimit, message)
    }
}

/// The error to give if the operating system refused memory that the rule's limits allow.
pub(super) fn machine_shortage(error: &wasmtime::Error) -> Option<RuleError> {
    let cause = error.root_cause().to_string();
    cause.contains("(os error ").then(|| {
        let message =
            format!("this process has no memory left for the rule: {cause}; raise its limits, such as `ulimit -v`");
        RuleError::new(RuleErrorKind::MemoryLimit, message)
    })
}

impl wasmtime::ResourceLimiter for MemoryMeter {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow((desired - current) as u64, maximum.is_none_or(|maximum| desired <= maximum))
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        // Only a memory's own maximum refuses alike on every machine.
        machine_shortage(&error).map_or(Ok(()), |shortage| Err(shortage.into()))
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if desired > MAX_TABLE_ELEMENTS {
            let message = format!("the rule grows a table past {MAX_TABLE_ELEMENTS} elements, which is the limit");
            return Err(RuleError::new(RuleErrorKind::MemoryLimit, message).into());
        }
        self.grow(8 * (desired - current) as u64, maximum.is_none_or(|maximum| desired <= maximum))
    }
}

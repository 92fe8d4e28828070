//! The settings that compiled code depends on. `build.rs` includes this file too.

use wasmtime::{Config, OperatorCost};

pub(super) fn config() -> Config {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .operator_cost(costs())
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        // C's setjmp is compiled to exceptions. The rest of the GC proposal is not needed.
        .wasm_exceptions(true)
        .wasm_gc(false)
        .wasm_memory64(false)
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false);
    // Windows requires it.
    config.native_unwind_info(cfg!(windows));
    config
}

/// These instructions call into the runtime. At one unit each, a loop of them would run for seconds.
fn costs() -> OperatorCost {
    let mut costs = OperatorCost::new();
    (costs.Throw, costs.ThrowRef) = (200, 200);
    (costs.RefFunc, costs.MemoryGrow, costs.TableGrow, costs.ElemDrop) = (50, 50, 50, 50);
    costs
}

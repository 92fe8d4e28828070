//! wasmtime's settings: deterministic, metered, and quick to start an instance.

mod settings;

use super::limits::{MAX_MEMORIES, MAX_STACK_BYTES, MAX_TABLE_ELEMENTS, MAX_TABLES};
use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig};

/// Instances that can exist at once; further evaluations wait for a slot.
const POOL_SLOTS: u32 = 128;

/// Memory that a slot keeps mapped between instances, which saves the next one its page faults.
const KEEP_RESIDENT_BYTES: usize = 2 << 20;

/// An engine with a pool of instance slots; without one where address space is capped, since
/// each slot reserves 4 GiB of it. A memory then starts small, and moves if it must grow far.
pub(super) fn create() -> wasmtime::Result<Engine> {
    Engine::new(common().allocation_strategy(pool())).or_else(|_| {
        Engine::new(
            common()
                .memory_reservation(4 << 20)
                .memory_reservation_for_growth(32 << 20)
                .memory_guard_size(64 << 10)
                .gc_heap_reservation(1 << 20)
                .gc_heap_reservation_for_growth(1 << 20)
                .gc_heap_guard_size(64 << 10),
        )
    })
}

fn common() -> Config {
    let mut config = settings::config();
    config.max_wasm_stack(MAX_STACK_BYTES);
    config
}

fn pool() -> PoolingAllocationConfig {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(POOL_SLOTS)
        .total_memories(POOL_SLOTS)
        .total_gc_heaps(POOL_SLOTS)
        .total_tables(2 * POOL_SLOTS)
        .total_core_instances(256 * POOL_SLOTS)
        // No one component may need so much of the pool that it could never get it.
        .max_memories_per_component(MAX_MEMORIES)
        .max_tables_per_component(MAX_TABLES)
        .max_core_instances_per_component(256)
        .max_memories_per_module(MAX_MEMORIES)
        .max_tables_per_module(MAX_TABLES)
        .max_core_instance_size(16 << 20)
        .table_elements(MAX_TABLE_ELEMENTS)
        .table_keep_resident(64 << 10)
        .linear_memory_keep_resident(KEEP_RESIDENT_BYTES)
        .pagemap_scan(Enabled::Auto);
    pool
}

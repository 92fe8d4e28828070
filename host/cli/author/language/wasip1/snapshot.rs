//! Starts a module once, while it is built, and keeps the memory that results.
//!
//! Every object gets a fresh instance. Without this each would start Go's runtime and initialise
//! every package, which with Kubernetes' API types takes far longer than judging.

use crate::cli::output::printable;
use futures::FutureExt;
use wasm_encoder::{DataSection, RawSection};
use wasmparser::{Parser, Payload};
use wasmtime::error::Context;
use wasmtime::{
    Caller, Config, Engine, Extern, Func, ImportType, Instance, Linker, Memory, Module, OptLevel, Result, Store, Val,
    bail,
};
use wasmtime_wizer::{InstanceState, SnapshotVal, ValType, Wizer};

/// The SDK's export that readies a started module for its snapshot.
const PREPARE: &str = "prepare";

/// Seconds of work, so that only a start that never ends runs out.
const FUEL: u64 = 10_000_000_000;

/// The adapter needs the module's memory and the module the adapter's functions, so these come late.
#[derive(Default)]
struct Links {
    adapter: Option<Instance>,
    memory: Option<Memory>,
    printed: Vec<u8>,
}

/// The module as it is after starting, with the WASI of `adapter` and a clock that stands at zero.
pub fn started(module: &[u8], adapter: &[u8]) -> Result<Vec<u8>> {
    let mut wizer = Wizer::new();
    let (context, instrumented) = wizer.init_func(PREPARE).instrument(module)?;
    let engine = Engine::new(Config::new().consume_fuel(true).cranelift_opt_level(OptLevel::None))?;
    let mut store = Store::new(&engine, Links::default());
    store.set_fuel(FUEL)?;
    let instance = instantiate(&mut store, &instrumented, adapter)?;

    let ended = ["_initialize", PREPARE]
        .into_iter()
        .try_for_each(|export| instance.get_typed_func::<(), ()>(&mut store, export)?.call(&mut store, ()));
    String::from_utf8_lossy(&store.data().printed).lines().for_each(|line| eprintln!("{}", printable(line)));
    if let Err(error) = ended {
        bail!("the rule's packages could not be initialised: {}", error.root_cause());
    }
    let snapshot = wizer.snapshot(&context, &mut Started { store, instance }).now_or_never();
    without_empty_segments(&snapshot.expect("nothing in it waits")?)
}

/// wizer empties the module's data segments and adds its own, but Go may have written as many as a
/// module can have. Its code names none of them, so they can go.
fn without_empty_segments(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = wasm_encoder::Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::DataCountSection { .. } => {}
            Payload::DataSection(segments) => {
                let mut kept = DataSection::new();
                for segment in segments {
                    let segment = segment?;
                    if !segment.data.is_empty() {
                        kept.raw(&wasm[segment.range]);
                    }
                }
                module.section(&kept);
            }
            other => {
                if let Some((id, range)) = other.as_section() {
                    module.section(&RawSection { id, data: &wasm[range] });
                }
            }
        }
    }
    Ok(module.finish())
}

fn instantiate(store: &mut Store<Links>, module: &[u8], adapter: &[u8]) -> Result<Instance> {
    let engine = store.engine().clone();
    let module = Module::from_binary(&engine, module)?;
    let imports = module.imports().map(|import| forward(store, &import)).collect::<Result<Vec<_>>>()?;
    let instance = Instance::new(&mut *store, &module, &imports)?;
    let memory = instance.get_memory(&mut *store, "memory").context("the module exports no memory")?;

    let mut linker = Linker::new(&engine);
    linker
        .define(&*store, "env", "memory", memory)?
        .func_wrap("kubehale:rule/host@0.1.0", "now", || 0_i64)?
        .func_wrap("wasi:cli/stdout@0.2.0", "get-stdout", || 1)?
        .func_wrap("wasi:cli/stderr@0.2.0", "get-stderr", || 2)?
        .func_wrap("wasi:cli/exit@0.2.0", "exit", |_: u32| -> Result<()> { bail!("it exits") })?
        .func_wrap("wasi:io/streams@0.2.0", "[method]output-stream.blocking-write-and-flush", write)?;
    let adapter = linker.instantiate(&mut *store, &Module::from_binary(&engine, adapter)?)?;
    *store.data_mut() = Links { adapter: Some(adapter), memory: Some(memory), printed: Vec::new() };
    Ok(instance)
}

/// A function that calls the adapter's of the same name. The adapter has none of the host's.
fn forward(store: &mut Store<Links>, import: &ImportType<'_>) -> Result<Extern> {
    let name = import.name().to_owned();
    let signature = import.ty().func().cloned().with_context(|| format!("the import {name} is not a function"))?;
    let function = Func::new(store, signature, move |mut caller: Caller<'_, Links>, arguments, results| {
        match caller.data().adapter.and_then(|adapter| adapter.get_func(&mut caller, &name)) {
            Some(function) => function.call(&mut caller, arguments, results),
            None => {
                bail!("it calls the host's `{name}`, which only the rule's function can, since there is no object yet")
            }
        }
    });
    Ok(function.into())
}

fn write(mut caller: Caller<'_, Links>, _stream: u32, at: u32, length: u32, _result: u32) -> Result<()> {
    let (memory, links) = caller.data().memory.context("it prints too early")?.data_and_store_mut(&mut caller);
    links.printed.extend(memory.iter().skip(at as usize).take(length as usize));
    Ok(())
}

struct Started {
    store: Store<Links>,
    instance: Instance,
}

impl InstanceState for Started {
    async fn global_get(&mut self, name: &str, _: ValType) -> SnapshotVal {
        let global = self.instance.get_global(&mut self.store, name).expect("wizer exported it");
        match global.get(&mut self.store) {
            Val::I32(value) => SnapshotVal::I32(value),
            Val::I64(value) => SnapshotVal::I64(value),
            Val::F32(bits) => SnapshotVal::F32(bits),
            Val::F64(bits) => SnapshotVal::F64(bits),
            Val::V128(value) => SnapshotVal::V128(value.as_u128()),
            _ => unreachable!("wizer refuses a global that holds a reference"),
        }
    }

    async fn memory_contents(&mut self, name: &str, contents: impl FnOnce(&[u8]) + Send) {
        contents(self.instance.get_memory(&mut self.store, name).expect("wizer exported it").data(&self.store));
    }
}

//! Makes a component of a core module that a toolchain built for WASI preview 1.

mod snapshot;

use super::RULE_WIT;
use anyhow::{Context, Result, anyhow};
use wit_component::{ComponentEncoder, StringEncoding, embed_component_metadata};
use wit_parser::Resolve;

const ADAPTER_WIT: &str = include_str!("../files/wasi/adapter.wit");
const ADAPTER: &str = include_str!("../files/wasi/adapter.wat");

/// The module with its start already behind it.
pub fn started(module: &[u8]) -> Result<Vec<u8>> {
    snapshot::started(module, &wat::parse_str(ADAPTER)?).map_err(|error| anyhow!("{error:#}"))
}

/// The module must implement the world `configurable-rule` by the canonical ABI.
pub fn component(mut module: Vec<u8>) -> Result<Vec<u8>> {
    let mut resolve = Resolve::default();
    let mut adapter = wat::parse_str(ADAPTER)?;
    for (wasm, wit, world) in [(&mut module, RULE_WIT, "configurable-rule"), (&mut adapter, ADAPTER_WIT, "adapter")] {
        let package = resolve.push_str(world, wit)?;
        let world = resolve.select_world(&[package], Some(world))?;
        embed_component_metadata(wasm, &resolve, world, StringEncoding::UTF8)?;
    }
    let encoder = ComponentEncoder::default().validate(true).module(&module);
    let component = encoder.and_then(|encoder| encoder.adapter("wasi_snapshot_preview1", &adapter)?.encode());
    component.context("cannot make a component of the compiled module; does it use the kubehale SDK?")
}

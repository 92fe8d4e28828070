//! Makes a rule of what a compiler wrote.

use anyhow::{Context, Result, bail};
use kubehale::Manifest;
use wasm_encoder::{Component, CustomSection, RawSection};
use wasmparser::{BinaryReader, Parser};

const HEADER_BYTES: usize = 8;
const CUSTOM_SECTION: u8 = 0;

/// A component with `manifest` as its only one. A core module is first made a component, by the
/// interface that its bindings generator left in it.
pub fn with_manifest(wasm: &[u8], manifest: &Manifest) -> Result<Vec<u8>> {
    if Parser::is_core_wasm(wasm) {
        let component = wit_component::ComponentEncoder::default()
            .validate(true)
            .module(wasm)
            .and_then(|mut encoder| encoder.encode());
        return with_manifest(&component.context("cannot make a component of this module")?, manifest);
    }
    if !Parser::is_component(wasm) {
        bail!("this is not WebAssembly");
    }
    let mut component = Component::new();
    let mut reader = BinaryReader::new(&wasm[HEADER_BYTES..], HEADER_BYTES);
    while !reader.eof() {
        let (id, length) = (reader.read_u8()?, reader.read_var_u32()?);
        let data = reader.read_bytes(length as usize)?;
        if id != CUSTOM_SECTION || BinaryReader::new(data, 0).read_string()? != Manifest::SECTION {
            component.section(&RawSection { id, data });
        }
    }
    component.section(&CustomSection { name: Manifest::SECTION.into(), data: serde_json::to_vec(manifest)?.into() });
    Ok(component.finish())
}

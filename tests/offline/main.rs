//! Tests that need nothing but stock Rust.

mod author;
mod cache;
mod command_line;
mod compile_limits;
mod config;
mod config_schema;
mod earlier_versions;
mod guest;
mod input_forms;
mod input_limits;
mod lookups;
mod manual;
mod misbehaving;
mod probe;
mod properties;
#[cfg(target_os = "linux")]
mod surroundings;
mod trust;
mod wasi;

//! Tests that need nothing but stock Rust.
mod author;

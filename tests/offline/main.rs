//! Tests that need nothing but stock Rust.

//! Gathers the `KINDS` of every module that `src/operators.rs` declares.
//!
//! A macro could declare the modules and list them at once, but would hide their files from rustfmt.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/operators.rs");
    let source = fs::read_to_string("src/operators.rs")?;
    let modules = source.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let kinds: String = modules.map(|module| format!("{module}::KINDS,")).collect();
    let out_dir = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out_dir).join("kinds.rs"), format!("&[{kinds}]"))
}

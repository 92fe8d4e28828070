//! Lists the committed components of `builtin/` for `src/rule/builtin.rs`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=builtin");
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir("builtin")?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<_, _>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wasm"));
    paths.sort();
    let mut list = String::new();
    for name in paths.iter().filter_map(|path| path.file_stem()?.to_str()) {
        writeln!(list, r#"("{name}", include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/builtin/{name}.wasm"))),"#)?;
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("builtin.rs"), format!("&[{list}]"))?)
}

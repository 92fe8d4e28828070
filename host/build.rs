//! Lists the committed components of `builtin/` for `src/rule/builtin.rs`.
//!
//! If `KUBEHALE_PRECOMPILED` names what `xtask/precompile` wrote, their machine code is embedded too.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=builtin");
    println!("cargo::rerun-if-env-changed=KUBEHALE_PRECOMPILED");
    let precompiled = std::env::var_os("KUBEHALE_PRECOMPILED").map(PathBuf::from);
    precompiled.iter().for_each(|dir| println!("cargo::rerun-if-changed={}", dir.display()));
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir("builtin")?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<_, _>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wasm"));
    paths.sort();
    let mut list = String::new();
    for name in paths.iter().filter_map(|path| path.file_stem()?.to_str()) {
        let bytes = format!(r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/builtin/{name}.wasm"))"#);
        let code = precompiled.as_ref().map_or(Ok("None".into()), |dir| machine_code(dir, name))?;
        writeln!(list, r#"Builtin {{ name: "{name}", bytes: {bytes}, machine_code: {code} }},"#)?;
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("builtin.rs"), format!("&[{list}]"))?)
}

fn machine_code(dir: &Path, name: &str) -> Result<String, Box<dyn std::error::Error>> {
    let source = dir.join(format!("{name}.wasm"));
    if std::fs::read(&source).ok() != Some(std::fs::read(format!("builtin/{name}.wasm"))?) {
        return Err(format!("{} is not the built-in rule; run kubehale-precompile again", source.display()).into());
    }
    Ok(format!("Some(include_bytes!({:?}))", std::path::absolute(source.with_extension("cwasm"))?))
}

//! Lists the committed components of `builtin/` for `src/rule/builtin.rs`, with their machine code
//! if the feature `precompiled` is on.

#[cfg(feature = "precompiled")]
#[path = "src/sandbox/engine/settings.rs"]
mod settings;

use std::fmt::Write;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=builtin");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let mut paths = std::fs::read_dir("builtin")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wasm"));
    paths.sort();
    let mut list = String::new();
    for path in &paths {
        let name = path.file_stem().unwrap_or_default().display();
        let bytes = format!(r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/builtin/{name}.wasm"))"#);
        let code = match machine_code(path) {
            Ok(Some(code)) => {
                std::fs::write(out.join(format!("{name}.cwasm")), code)?;
                format!(r#"Some(include_bytes!(concat!(env!("OUT_DIR"), "/{name}.cwasm")))"#)
            }
            Ok(None) => "None".into(),
            // Cranelift is built for this machine's architecture alone.
            Err(error) => {
                println!("cargo::warning=the rule {name} will be compiled when it is first used: {error}");
                "None".into()
            }
        };
        writeln!(list, r#"Builtin {{ name: "{name}", bytes: {bytes}, machine_code: {code} }},"#)?;
    }
    Ok(std::fs::write(out.join("builtin.rs"), format!("&[{list}]"))?)
}

#[cfg(feature = "precompiled")]
fn machine_code(component: &Path) -> Result<Option<Vec<u8>>> {
    // With a named target, the code uses nothing that only this processor has.
    let engine = wasmtime::Engine::new(settings::config().target(&std::env::var("TARGET")?)?)?;
    Ok(Some(engine.precompile_component(&std::fs::read(component)?)?))
}

#[cfg(not(feature = "precompiled"))]
fn machine_code(_: &Path) -> Result<Option<Vec<u8>>> {
    Ok(None)
}

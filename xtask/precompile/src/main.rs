//! `kubehale-precompile FROM TO`: for each `NAME.wasm` of one directory, writes `NAME.cwasm` and a
//! copy of the source to another. `host/build.rs` embeds them if `KUBEHALE_PRECOMPILED` names it.

#[path = "../../../host/src/sandbox/engine/settings.rs"]
mod settings;

use anyhow::{Result, anyhow, bail};
use std::fs;
use std::path::PathBuf;

fn main() -> Result<()> {
    let directories: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [from, to] = &directories[..] else { bail!("usage: kubehale-precompile FROM TO") };
    let explain = |error: wasmtime::Error| anyhow!("{error:#}");
    // With a named target, the code uses nothing that only this processor has.
    let engine = wasmtime::Engine::new(settings::config().target(env!("TARGET")).map_err(explain)?).map_err(explain)?;
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (component, copy) = (fs::read(entry.path())?, to.join(entry.file_name()));
        let code = engine.precompile_component(&component).map_err(explain)?;
        for (path, bytes) in [(copy.with_extension("cwasm"), code), (copy, component)] {
            // Touching an unchanged file would make cargo build the host again.
            if fs::read(&path).ok().as_ref() != Some(&bytes) {
                fs::write(path, bytes)?;
            }
        }
    }
    Ok(())
}

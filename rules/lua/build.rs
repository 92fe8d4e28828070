//! Compiles Lua and `c/` with zig. Only a build for WebAssembly does; any other needs no tool.

use std::env::var;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TARGET: &str = "wasm32-unknown-unknown";

/// WASI's headers are used, but nothing of its library is linked: `c/libc.c` has what Lua needs.
const FLAGS: &str = "-target wasm32-wasi -std=gnu11 -O2 -g0 -fno-sanitize=all -fno-stack-protector -Wall -Werror \
    -Wno-unused-function -Wno-unused-const-variable -Wno-string-plus-int -Wno-misleading-indentation -Wno-empty-body \
    -mbulk-memory -mnontrapping-fptoint -mexception-handling -mllvm -wasm-enable-sjlj -mllvm -wasm-use-legacy-eh=false";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=c");
    if var("TARGET")? != TARGET {
        return Ok(());
    }
    let (out, lua) = (PathBuf::from(var("OUT_DIR")?), lua_sources()?);
    let cache = out.join("zig-cache");
    let zig = |tool: &str| {
        let mut zig = Command::new("zig");
        zig.arg(tool).env("ZIG_LOCAL_CACHE_DIR", &cache).env("ZIG_GLOBAL_CACHE_DIR", &cache);
        zig
    };
    let mut archive = zig("ar");
    archive.arg("rcs").arg(out.join("liblua.a"));
    for unit in ["interpreter", "libc"] {
        let (source, object) = (format!("c/{unit}.c"), out.join(format!("{unit}.o")));
        run(zig("cc").args(FLAGS.split_whitespace()).arg("-I").arg(&lua).args(["-c", &source, "-o"]).arg(&object))?;
        archive.arg(object);
    }
    run(&mut archive)?;
    // Lua allows 200 nested calls through C, and some have large frames.
    println!("cargo::rustc-link-arg=-zstack-size=1048576");
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static=lua");
    Ok(())
}

/// lua-src can only compile its sources its own way, and does not say where they are.
fn lua_sources() -> Result<PathBuf, Box<dyn Error>> {
    let arguments = ["metadata", "--offline", "--format-version", "1", "--filter-platform", TARGET];
    let metadata = run(Command::new(var("CARGO")?).args(arguments))?;
    let manifests = metadata.split(r#""manifest_path":""#).skip(1).filter_map(|rest| rest.split('"').next());
    let mut candidates = manifests.map(|manifest| Path::new(manifest).with_file_name("lua-5.2.4"));
    Ok(candidates.find(|dir| dir.is_dir()).ok_or("lua-src holds no lua-5.2.4")?)
}

fn run(command: &mut Command) -> Result<String, Box<dyn Error>> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}; use `cargo xtask rules lua`"))?;
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout)?),
        false => Err(format!("{program} failed").into()),
    }
}

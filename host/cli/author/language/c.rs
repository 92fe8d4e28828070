//! Rules in C, compiled by zig, which brings a C library for WebAssembly with it.

use super::tool::Tool;
use super::{Language, SDK_DIR, file_names, files, read, require_sdk, wasip1};
use anyhow::Result;
use std::path::Path;

pub const C: Language = Language {
    name: "c",
    marker: "*.c",
    template: files!("c/template", ["compile_flags.txt", "rule.c"]),
    sdk: files!("c/sdk", ["component.c", "condition.c", "internal.h", "json.c", "kubehale.h", "verdict.c"]),
    ignored: &[],
    compile,
};

const ZIG: Tool = Tool {
    program: "zig",
    install: "it compiles C for WebAssembly; install it from https://ziglang.org/download, or with `brew install zig`",
};

const FLAGS: [&str; 9] = [
    "--target=wasm32-wasi",
    "-mexec-model=reactor",
    "-O2",
    // zig turns assertions off when it optimises.
    "-UNDEBUG",
    "-Wall",
    "-g0",
    "-s",
    "-Wl,-z,stack-size=262144",
    "-Ikubehale-sdk",
];

fn compile(dir: &Path, scratch: &Path) -> Result<Vec<u8>> {
    require_sdk(dir, C.name)?;
    let module = scratch.join("module.wasm");
    let mut zig = ZIG.command(dir);
    zig.arg("cc").args(FLAGS).arg("-o").arg(&module);
    for sources in [".", SDK_DIR] {
        let names = file_names(&dir.join(sources))?;
        zig.args(names.iter().filter(|name| name.ends_with(".c")).map(|name| format!("{sources}/{name}")));
    }
    ZIG.output(&mut zig)?;
    wasip1::component(read(&module)?)
}

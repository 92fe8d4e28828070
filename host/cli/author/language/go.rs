//! Rules in Go.

use super::tool::Tool;
use super::{Language, files, read, wasip1};
use anyhow::Result;
use std::path::Path;

pub const GO: Language = Language {
    name: "go",
    // Not go.mod: the rule may be a package of its operator's module.
    marker: "*.go",
    template: files!("go/template", ["go.mod.in", "rule.go", "rule_test.go"]),
    sdk: files!(
        "go/sdk",
        [
            "case.go",
            "checks.go",
            "component.go",
            "condition.go",
            "go.mod",
            "host.go",
            "object.go",
            "rule.go",
            "scan.go",
            "selector.go",
            "value.go",
            "verdict.go"
        ]
    ),
    ignored: &[],
    compile,
};

const TOOL: Tool = Tool {
    program: "go",
    install: "install Go 1.24 or later from https://go.dev/dl, or with `brew install go` or `conda install -c conda-forge go`",
};

fn compile(dir: &Path, scratch: &Path) -> Result<Vec<u8>> {
    let module = scratch.join("module.wasm");
    let mut go = TOOL.command(dir);
    go.envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0")]);
    // Paths, the commit and the build's id would make each machine's bytes its own.
    go.args(["build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o"]);
    TOOL.output(go.arg(&module).arg("."))?;
    wasip1::component(wasip1::started(&read(&module)?)?)
}

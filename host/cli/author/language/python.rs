//! Rules in Python. componentize-py runs the rule's imports in CPython, and keeps the state that they leave.

use super::tool::Tool;
use super::{Language, SDK_DIR, files, read, require_sdk, write_wit};
use anyhow::Result;
use std::path::Path;

pub const PYTHON: Language = Language {
    name: "python",
    marker: "rule.py",
    template: files!("python/template", ["pyproject.toml", "rule.py", "test_rule.py"]),
    sdk: files!(
        "python/sdk",
        [
            "kubehale/__init__.py",
            "kubehale/_checks.py",
            "kubehale/_component.py",
            "kubehale/_condition.py",
            "kubehale/_host.py",
            "kubehale/_object.py",
            "kubehale/_rule.py",
            "kubehale/_values.py",
            "kubehale/_verdict.py",
            "kubehale/py.typed",
            "kubehale/testing.py"
        ]
    ),
    ignored: &[".venv", "**/__pycache__"],
    compile,
};

const COMPONENTIZE: Tool =
    Tool { program: "componentize-py", install: "install it with `pip install 'componentize-py~=0.25.1'`" };

fn compile(dir: &Path, scratch: &Path) -> Result<Vec<u8>> {
    require_sdk(dir, PYTHON.name)?;
    let component = scratch.join("component.wasm");
    let mut command = COMPONENTIZE.project_command(dir, ".venv/bin")?;
    command.args(["--quiet", "--world", "configurable-rule", "--wit-path"]).arg(write_wit(scratch)?);
    command.args(["componentize", "kubehale._component", "--python-path", ".", "--python-path", SDK_DIR]);
    COMPONENTIZE.output(command.arg("--output").arg(&component))?;
    read(&component)
}

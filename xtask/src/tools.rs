//! Pinned tools from conda-forge, Debian, PyPI and npm, installed on first use outside the checkout.

use crate::shell::Run;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Toolset {
    name: &'static str,
    /// From conda-forge; or after `pip:` or `npm:`, installed by the pip or npm that came from there.
    packages: &'static [&'static str],
}

/// The compiler of the committed components; any other gives other bytes.
pub const RUST_WASM: Toolset =
    Toolset { name: "rust-wasm", packages: &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"] };

/// The C compiler for WebAssembly. It builds the Lua interpreter, so any other gives other bytes.
pub const ZIG: Toolset = Toolset { name: "zig", packages: &["zig=0.15.2"] };

/// For the Go SDK.
pub const GO: Toolset = Toolset { name: "go", packages: &["go-nocgo=1.26.3"] };

/// For the Python SDK.
pub const PYTHON: Toolset = Toolset {
    name: "python",
    packages: &[
        "python=3.13",
        "pip",
        "pip:componentize-py==0.25.1",
        "pip:mypy==2.5.0",
        "pip:pytest==9.2.0",
        "pip:ruff==0.17.8",
    ],
};

/// For the JavaScript SDK.
pub const NODE: Toolset = Toolset {
    name: "node",
    packages: &[
        "nodejs=24.16",
        "npm:@eslint/js@10.0.1",
        "npm:@types/node@24.10.0",
        "npm:componentize-qjs@0.5.0",
        "npm:esbuild@0.28.2",
        "npm:eslint@10.17.0",
        "npm:typescript@6.0.3",
        "npm:typescript-eslint@8.77.0",
    ],
};

/// What the end-to-end tests and the benchmarks run against.
pub const CLUSTER: Toolset = Toolset {
    name: "cluster",
    packages: &[
        "kubernetes-server=1.34",
        "kubernetes-client=1.34",
        "etcd=3.4",
        "kubernetes-helm=4.2",
        "oras=1.2",
        "cosign=3.0",
    ],
};

/// The registry that rules are pushed to. conda-forge has none.
pub const REGISTRY: Toolset = Toolset { name: "registry", packages: &["debian:docker-registry"] };

/// Checks the licences and sources of dependencies.
pub const DENY: Toolset = Toolset { name: "deny", packages: &["cargo-deny=0.19"] };

pub const ALL: &[Toolset] = &[RUST_WASM, ZIG, GO, PYTHON, NODE, CLUSTER, REGISTRY];

/// `$KUBEHALE_TOOLS`, else `~/.cache/kubehale-dev`.
fn home() -> Result<PathBuf> {
    let default = || Some(std::env::home_dir()?.join(".cache/kubehale-dev"));
    std::env::var_os("KUBEHALE_TOOLS")
        .map(PathBuf::from)
        .or_else(default)
        .context("set KUBEHALE_TOOLS to a directory for tools")
}

impl Toolset {
    /// Installs the tools unless these very ones are there, and gives their `bin`.
    pub fn install(&self) -> Result<PathBuf> {
        let prefix = home()?.join(self.name);
        let (stamp, wanted) = (prefix.join("kubehale-packages"), self.packages.join("\n"));
        if std::fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
            match wanted.strip_prefix("debian:") {
                Some(package) => crate::debian::unpack(package, &prefix)?,
                None => self.create(&prefix)?,
            }
            std::fs::write(stamp, wanted)?;
        }
        Ok(prefix.join("bin"))
    }

    fn create(&self, prefix: &Path) -> Result<()> {
        let mut create = Command::new("micromamba");
        create
            .args(["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(prefix)
            .args(self.packages.iter().filter(|package| !package.contains(':')));
        create.run().context("the pinned tools are installed with micromamba: https://mamba.readthedocs.io")?;
        self.install_with(prefix, "pip", &["install", "--quiet", "--ignore-installed", "--prefix"])?;
        self.install_with(prefix, "npm", &["install", "--global", "--ignore-scripts", "--prefix"])
    }

    fn install_with(&self, prefix: &Path, installer: &str, arguments: &[&str]) -> Result<()> {
        let mark = format!("{installer}:");
        let packages: Vec<&str> = self.packages.iter().filter_map(|package| package.strip_prefix(&mark)).collect();
        if packages.is_empty() {
            return Ok(());
        }
        let path = in_front_of_path(vec![prefix.join("bin")])?;
        Command::new(installer).args(arguments).arg(prefix).args(packages).env("PATH", path).run()
    }
}

/// `PATH` with these tools in front.
pub fn path_with(toolsets: &[Toolset]) -> Result<OsString> {
    in_front_of_path(toolsets.iter().map(Toolset::install).collect::<Result<_>>()?)
}

fn in_front_of_path(bins: Vec<PathBuf>) -> Result<OsString> {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths(bins.into_iter().chain(std::env::split_paths(&inherited)))?)
}

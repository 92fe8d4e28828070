//! What the tests of the whole product and the benchmarks share.

mod cluster;
mod controller;
pub mod play;
mod process;
mod proxy;
mod registry;
mod server;
mod workdir;

pub use cluster::{Cluster, Namespace};
pub use controller::Replica;
pub use process::{Ran, Running};
pub use proxy::Proxy;
pub use registry::Registry;
pub use server::{Exchange, Server};
pub use workdir::Workdir;

use std::path::{Path, PathBuf};

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// The directory of the profile that is running, such as `target/debug`.
pub fn build_dir() -> PathBuf {
    let dir = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    if dir.ends_with("deps") { dir.parent().unwrap().to_owned() } else { dir }
}

/// One of the workspace's programs.
pub fn binary(name: &str) -> PathBuf {
    let path = build_dir().join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is not built; run the tests with `cargo test --workspace`", path.display());
    path
}

/// `PATH` with the workspace's programs and, under `cargo xtask e2e`, the pinned tools.
pub fn search_path() -> std::ffi::OsString {
    let tools = std::env::var_os("KUBEHALE_TEST_PATH").or(std::env::var_os("PATH")).unwrap_or_default();
    std::env::join_paths([build_dir()].into_iter().chain(std::env::split_paths(&tools))).unwrap()
}

//! Takes the last commit as users do, outside the checkout and on stock Rust, and runs what comes of it.

use crate::shell::{Run, cargo, root, target_dir};
use crate::{dist, tools};
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;
use std::process::Command;

/// Unoptimised, and alike with and without the workspace's profiles, so that the builds share their dependencies.
const QUICK: [&str; 3] = ["inherits='release'", "opt-level=0", "strip=true"];

const KREW: &str = "sigs.k8s.io/krew/cmd/krew@v0.4.3";

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (dir, url) = (scratch.path(), format!("file://{}", root().display()));
    let commit = Command::new("git").args(["rev-parse", "HEAD"]).current_dir(root()).read()?;
    install(&dir.join("from-git"), &["--git", &url, "--rev", commit.trim(), "kubehale"])?;

    cargo(&["package", "--package", "kubehale", "--no-verify", "--allow-dirty"]).run()?;
    let package = format!("kubehale-{}", env!("CARGO_PKG_VERSION"));
    let archive = target_dir().join(format!("package/{package}.crate"));
    // The files of a package are dated long ago, so cargo would take an earlier build for theirs.
    Command::new("tar").arg("-xmzf").arg(archive).current_dir(dir).run()?;
    install(&dir.join("from-package"), &["--path", &dir.join(package).to_string_lossy()])?;

    release(&dir.join("from-package/bin"), &dir.join("dist"))?;
    embed(&dir.join("host"), &url, commit.trim())
}

fn outside(dir: &Path, arguments: &[&str]) -> Command {
    let mut command = cargo(arguments);
    command.current_dir(dir).env("CARGO_TARGET_DIR", target_dir().join("installs"));
    command
}

fn install(dir: &Path, source: &[&str]) -> Result<()> {
    fs::create_dir(dir)?;
    outside(dir, &["install", "--quiet", "--locked", "--profile", "quick", "--root", "."])
        .args(QUICK.iter().flat_map(|setting| ["--config".into(), format!("profile.quick.{setting}")]))
        .args(source)
        .run()?;
    judges(&dir.join("bin"), &["kubehale"])?;
    judges(&dir.join("bin"), &["kubectl", "hale"])
}

/// Runs the main job with only `bin` and kubectl to find, and with an empty cache.
fn judges(bin: &Path, words: &[&str]) -> Result<()> {
    let path = std::env::join_paths([bin.to_owned(), tools::CLUSTER.install()?])?;
    let cache = tempfile::tempdir()?;
    let mut eval = Command::new(words[0]);
    eval.args(&words[1..]).arg("eval").arg(root().join("examples/apps/healthy.yaml"));
    let table = eval.current_dir(bin).env("PATH", &path).env("KUBEHALE_CACHE", cache.path()).read()?;
    ensure!(table.ends_with("\n3 healthy\n"), "{} printed:\n{table}", words.join(" "));
    let compiled = fs::read_dir(cache.path().join("compiled")).map_or(0, Iterator::count);
    ensure!(compiled == 0, "{} had to compile its built-in rules", words.join(" "));
    Ok(())
}

/// Packs the programs in `bin`, checks the archive, and has krew install it.
fn release(bin: &Path, dir: &Path) -> Result<()> {
    let archive = dist::pack(bin, dir, None)?;
    Command::new("sha256sum").args(["--check", "SHA256SUMS"]).current_dir(dir).run()?;
    let files = Command::new("tar").arg("-tzf").arg(&archive).read()?;
    for file in ["kubehale", "LICENSE", "THIRD-PARTY-LICENSES", "completions/_kubehale", "man/kubehale-wait.1"] {
        ensure!(files.contains(&format!("/{file}\n")), "the archive lacks {file}:\n{files}");
    }
    let mut krew = Command::new("go");
    krew.args(["run", KREW, "install", "--manifest=hale.yaml", "--archive"]).arg(archive).current_dir(dir);
    krew.env("KREW_ROOT", dir.join("krew")).env("KREW_NO_UPGRADE_CHECK", "1");
    krew.env("PATH", tools::path_with(&[tools::GO])?).run()?;
    judges(&dir.join("krew/bin"), &["kubectl", "hale"])
}

/// The small host of `examples/`, as a crate that depends on a git URL.
fn embed(dir: &Path, url: &str, commit: &str) -> Result<()> {
    fs::create_dir_all(dir.join("src"))?;
    fs::copy(root().join("examples/host/src/main.rs"), dir.join("src/main.rs"))?;
    // The lock file pins what both use, and so lets them share it.
    fs::copy(root().join("Cargo.lock"), dir.join("Cargo.lock"))?;
    let manifest = format!(
        "[package]\nname = 'host'\nedition = '2024'\n\
         [dependencies]\nkubehale = {{ git = '{url}', rev = '{commit}', default-features = false }}\n\
         [profile.quick]\n{}\n",
        QUICK.join("\n")
    );
    fs::write(dir.join("Cargo.toml"), manifest)?;
    let tree = outside(dir, &["tree", "--prefix=none"]).read()?;
    let heavy = tree.lines().find(|line| ["tokio ", "kube ", "rustls "].iter().any(|name| line.starts_with(name)));
    ensure!(heavy.is_none(), "with no default features, kubehale still needs {}", heavy.unwrap_or_default());
    let mut host = outside(dir, &["run", "--quiet", "--profile", "quick", "--"]);
    let printed = host.arg(root().join("examples/apps/healthy.yaml")).read()?;
    ensure!(printed.matches("healthy").count() >= 3, "the example host printed:\n{printed}");
    Ok(())
}

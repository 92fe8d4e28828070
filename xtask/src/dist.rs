//! The archive of a release for this platform, with its checksum and its krew manifest.

use crate::shell::{Run, cargo, root, target_dir};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const COMPLETIONS: [(&str, &str); 4] =
    [("bash", "kubehale.bash"), ("zsh", "_kubehale"), ("fish", "kubehale.fish"), ("powershell", "kubehale.ps1")];

/// `url` is where the archive will be served from.
pub fn run(url: Option<&str>) -> Result<()> {
    crate::shell::release()?;
    println!("{}", pack(&target_dir().join("release"), &target_dir().join("dist"), url)?.display());
    Ok(())
}

/// Replaces the directory `dist` with the release of the programs in `bin`, and gives the archive's path.
pub fn pack(bin: &Path, dist: &Path, url: Option<&str>) -> Result<PathBuf> {
    let name = format!("kubehale-{VERSION}-{OS}-{ARCH}");
    _ = fs::remove_dir_all(dist);
    fill(bin, &dist.join(&name))?;
    let archive = format!("{name}.tar.gz");
    Command::new("tar").args(["-czf", &archive, &name]).current_dir(dist).run()?;
    fs::remove_dir_all(dist.join(&name))?;

    let sum = format!("{:x}", Sha256::digest(fs::read(dist.join(&archive))?));
    fs::write(dist.join("SHA256SUMS"), format!("{sum}  {archive}\n"))?;
    let uri = url.map_or(archive.clone(), |url| format!("{}/{archive}", url.trim_end_matches('/')));
    fs::write(dist.join("hale.yaml"), format!("{:#}\n", krew_manifest(&name, &uri, &sum)))?;
    Ok(dist.join(archive))
}

fn fill(bin: &Path, dir: &Path) -> Result<()> {
    ["completions", "man"].iter().try_for_each(|below| fs::create_dir_all(dir.join(below)))?;
    for program in ["kubehale", "kubectl-hale"].map(|name| format!("{name}{EXE_SUFFIX}")) {
        fs::copy(bin.join(&program), dir.join(&program))?;
    }
    for file in ["README.md", "LICENSE", "NOTICE"] {
        fs::copy(root().join(file), dir.join(file)).with_context(|| format!("cannot copy {file}"))?;
    }
    for (shell, file) in COMPLETIONS {
        let script = Command::new(dir.join("kubehale")).args(["completions", shell]).read()?;
        fs::write(dir.join("completions").join(file), script)?;
    }
    Command::new(dir.join("kubehale")).arg("man").arg(dir.join("man")).run()?;
    Ok(fs::write(dir.join("THIRD-PARTY-LICENSES"), licences()?)?)
}

/// The licence texts of every crate in the binary and in its built-in rules, each once.
fn licences() -> Result<String> {
    let mut users_of: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let tree = ["tree", "--edges=normal,no-proc-macro", "--prefix=none", "-pkubehale", "-pkubehale-rule-*"];
    let linked = cargo(&tree).read()?;
    let metadata: Value = cargo(&["metadata", "--format-version=1"]).read()?.parse()?;
    for package in metadata["packages"].as_array().into_iter().flatten().filter(|it| !it["source"].is_null()) {
        let [name, version, licence, manifest] =
            ["name", "version", "license", "manifest_path"].map(|key| package[key].as_str().unwrap_or_default());
        if linked.lines().any(|line| line.split(' ').take(2).eq([name, &format!("v{version}")])) {
            let texts = licence_files(&Path::new(manifest).with_file_name(""))?;
            let stated = texts.is_empty().then(|| format!("Licensed under {licence}."));
            for text in texts.into_iter().chain(stated) {
                users_of.entry(text).or_default().push(format!("{name} {version}"));
            }
        }
    }
    Ok(users_of
        .iter()
        .fold(String::new(), |all, (text, users)| all + &format!("== {}\n\n{text}\n\n", users.join(", "))))
}

fn licence_files(dir: &Path) -> Result<Vec<String>> {
    let is_licence = |name: String| ["LICEN", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start));
    let entries = fs::read_dir(dir)?.flatten().filter(|it| is_licence(it.file_name().to_string_lossy().to_uppercase()));
    Ok(entries.filter_map(|entry| Some(fs::read_to_string(entry.path()).ok()?.trim().to_owned())).collect())
}

fn krew_manifest(dir: &str, uri: &str, sum: &str) -> Value {
    let (os, arch) = (OS.replace("macos", "darwin"), ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64"));
    let program = format!("kubectl-hale{EXE_SUFFIX}");
    let files = [&program, "LICENSE", "NOTICE", "THIRD-PARTY-LICENSES"]
        .map(|it| json!({"from": format!("{dir}/{it}"), "to": "."}));
    json!({
        "apiVersion": "krew.googlecontainertools.github.com/v1alpha2",
        "kind": "Plugin",
        "metadata": {"name": "hale"},
        "spec": {
            "version": format!("v{VERSION}"),
            "shortDescription": "Wait for objects to be healthy, and say why not",
            "platforms": [{
                "selector": {"matchLabels": {"os": os, "arch": arch}},
                "uri": uri,
                "sha256": sum,
                "files": files,
                "bin": program,
            }],
        },
    })
}

//! A program from Debian's archive, unpacked and not installed: that needs no root and starts no service.

use crate::shell::Run;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;
use std::process::Command;

/// Leaves the package's programs in `prefix/bin`.
pub fn unpack(package: &str, prefix: &Path) -> Result<()> {
    _ = fs::remove_dir_all(prefix);
    let work = prefix.join("download");
    fs::create_dir_all(work.join("lists/partial"))?;
    // With lists of its own, since the system's may be absent or old.
    let apt = |arguments: &[&str]| {
        let options = [("State::Lists", "lists"), ("Cache", "")];
        let options = options.map(|(key, dir)| format!("-oDir::{key}={}", work.join(dir).display()));
        Command::new("apt-get").arg("-qq").args(options).args(arguments).current_dir(&work).run()
    };
    apt(&["update"]).and_then(|()| apt(&["download", package])).with_context(|| format!("{package} comes from apt"))?;
    let mut files = fs::read_dir(&work)?.flatten().map(|entry| entry.path());
    let archive = files.find(|path| path.extension().is_some_and(|end| end == "deb")).context("apt fetched nothing")?;
    Command::new("dpkg-deb").arg("--extract").arg(archive).arg(&work).run()?;
    fs::rename(work.join("usr/bin"), prefix.join("bin"))?;
    Ok(fs::remove_dir_all(work)?)
}

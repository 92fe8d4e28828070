//! Runs the programs of a toolchain.

use anyhow::{Context, Result, bail};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Tool {
    pub program: &'static str,
    /// How to get it, as the end of a sentence, with the command.
    pub install: &'static str,
}

impl Tool {
    pub fn command(&self, dir: &Path) -> Command {
        let mut command = Command::new(self.program);
        command.current_dir(dir);
        command
    }

    /// A command that prefers what a package manager put in `bin`, below the directory or one above it.
    pub fn project_command(&self, dir: &Path, bin: &str) -> Result<Command> {
        let absolute = dir.canonicalize().with_context(|| format!("cannot read {}", dir.display()))?;
        // As with npm and uv, a directory is a project only if it has a project's file.
        let is_project = |dir: &&Path| ["package.json", "pyproject.toml"].iter().any(|name| dir.join(name).exists());
        let own = absolute.ancestors().filter(is_project).map(|project| project.join(bin)).filter(|bin| bin.is_dir());
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let mut command = self.command(dir);
        command.env("PATH", std::env::join_paths(own.chain(std::env::split_paths(&inherited)))?);
        Ok(command)
    }

    /// Runs a [`command`](Self::command) and gives what it prints. Its diagnostics go to the user.
    pub fn output(&self, command: &mut Command) -> Result<String> {
        let program = self.program;
        let output = match command.stderr(Stdio::inherit()).output() {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!("{program} is not on PATH; {}", self.install),
            output => output.with_context(|| format!("cannot run {program}"))?,
        };
        if !output.status.success() {
            bail!("{program} failed in {}", command.get_current_dir().unwrap_or(Path::new(".")).display());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn run(&self, dir: &Path, arguments: &[&str]) -> Result<String> {
        self.output(self.command(dir).args(arguments))
    }
}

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

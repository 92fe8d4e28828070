//! The commands of a rule's author.

mod build;
mod inspect;
mod language;
mod new;
mod test;

use super::Exit;
use anyhow::Result;

/// What a rule's directory holds beside the source.
const MANIFEST_FILE: &str = "rule.yaml";
const CASES_FILE: &str = "cases.yaml";
const RULE_FILE: &str = "rule.wasm";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a rule that already builds and passes its tests
    New(new::Arguments),
    /// Build a rule's directory into a component with its manifest inside
    Build(build::Arguments),
    /// Run a rule's cases in the sandbox, and look for the classic mistakes
    Test(test::Arguments),
    /// Show a rule's digest, size, imports and manifest
    Inspect(inspect::Arguments),
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::New(arguments) => new::run(arguments)?,
        Command::Build(arguments) => build::run(arguments)?,
        Command::Test(arguments) => return test::run(arguments),
        Command::Inspect(arguments) => inspect::run(arguments)?,
    }
    Ok(Exit::Passed)
}

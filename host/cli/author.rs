//! The commands of a rule's author.

mod build;
mod inspect;

use super::Exit;
use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build a rule's directory into a component with its manifest inside
    Build(build::Arguments),
    /// Show a rule's digest, size, imports and manifest
    Inspect(inspect::Arguments),
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Build(arguments) => build::run(arguments)?,
        Command::Inspect(arguments) => inspect::run(arguments)?,
    }
    Ok(Exit::Passed)
}

//! The commands that move rules to and from registries.

mod lock;
mod pull;
mod push;

use super::options::{RuleOptions, read_objects};
use super::output;
use anyhow::Result;
use kubehale::Fetcher;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Publish a rule to a registry, and print its reference by digest
    Push(push::Arguments),
    /// Fetch rules into the store, or into a directory for an air gap
    Pull(pull::Arguments),
    /// Pin the tags of rules to their digests, in kubehale.lock
    Lock(lock::Arguments),
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Push(arguments) => push::run(arguments),
        Command::Pull(arguments) => pull::run(arguments),
        Command::Lock(arguments) => lock::run(arguments),
    }
}

/// Which rules a command works on.
#[derive(clap::Args)]
struct Selection {
    /// Rules, in place of those in the config
    #[arg(value_name = "REFERENCE")]
    references: Vec<String>,

    /// Also the trusted rules that the CRDs in these files name; may be repeated
    #[arg(short, long, value_name = "FILE|DIR|-")]
    filename: Vec<PathBuf>,

    #[command(flatten)]
    rules: RuleOptions,
}

impl Selection {
    fn fetcher(&self) -> Result<Fetcher> {
        let mut fetcher = self.rules.builder()?.fetcher();
        if !self.references.is_empty() {
            fetcher.only(&self.references)?;
        }
        fetcher.follow(&read_objects(&self.filename)?)?.iter().for_each(|warning| output::warning(warning));
        Ok(fetcher)
    }
}

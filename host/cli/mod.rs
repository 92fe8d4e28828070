//! Parses the command line, and turns what comes of a command into the exit status.

mod allocator;
mod author;
mod distribution;
mod eval;
mod live;
mod options;
mod output;
mod rules;
mod which;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::process::ExitCode;

const EXIT_STATUS: &str = "Exit status: 0 all pass; 1 something does not; 2 could not run; 3 timed out.";

/// Tells whether Kubernetes objects are healthy, and if not, why
#[derive(Parser)]
#[command(name = "kubehale", version, after_help = EXIT_STATUS, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge the objects in files or standard input, with no cluster
    Eval(eval::Arguments),
    /// Judge objects in a cluster, once
    Check(live::CheckArguments),
    /// Wait until objects in a cluster pass, or one fails
    Wait(live::WaitArguments),
    /// Show which rule judges a kind, and which others it beats
    Which(which::Arguments),
    /// List the rules and their kinds
    Rules(rules::Arguments),
    #[command(flatten)]
    Author(author::Command),
    #[command(flatten)]
    Distribution(distribution::Command),
    /// Print a script that completes commands in a shell
    #[command(alias = "completion")]
    Completions {
        /// The shell to print it for
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a directory
    #[command(hide = true)]
    Man { dir: std::path::PathBuf },
}

/// The exit status of a command that could run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Passed = 0,
    DidNotPass = 1,
    TimedOut = 3,
    /// As a shell reports Ctrl-C.
    Interrupted = 130,
}

impl Exit {
    fn of(passes: bool) -> Self {
        if passes { Self::Passed } else { Self::DidNotPass }
    }
}

const COULD_NOT_RUN: u8 = 2;

pub fn main(name: &'static str) -> ExitCode {
    allocator::set_up();
    let matches = Arguments::command().bin_name(name).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match run(arguments.command) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            output::error(&format!("{error:#}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

fn run(command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::Eval(arguments) => return eval::run(arguments),
        Command::Check(arguments) => return live::check(arguments),
        Command::Wait(arguments) => return live::wait(arguments),
        Command::Which(arguments) => which::run(arguments)?,
        Command::Rules(arguments) => rules::run(arguments)?,
        Command::Author(command) => return author::run(command),
        Command::Distribution(command) => distribution::run(command)?,
        Command::Man { dir } => clap_mangen::generate_to(Arguments::command(), dir)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "kubehale", &mut script);
            output::print(|out| out.write_all(&script))?;
        }
    }
    Ok(Exit::Passed)
}

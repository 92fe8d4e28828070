//! `cargo xtask`: the project's tasks that cargo alone cannot do.

mod debian;
mod dist;
mod e2e;
mod fuzz;
mod installs;
mod lint;
mod notice;
mod rules;
mod shell;
mod tools;

use anyhow::{Result, bail};
use shell::Run;
use std::process::{Command, ExitCode};

const USAGE: &str = "usage: cargo xtask TASK

  rules [NAME…]          rebuild the committed components from their source
  rules --check          fail if a committed component differs from its source
  e2e [SUITE [FILTER]]   run the end-to-end tests of tests/e2e on real servers
  fuzz [SECONDS] [NAME…] fuzz each parser, or the named ones, for a minute or so many seconds
  fuzz --check           the same on a few inputs from a fixed seed
  lint                   check formatting, and run the linters
  bench [NAME…]          measure speed and memory
  installs               install and embed the last commit as users do, and run it
  dist [URL]             make the archive of a release that will be served from URL
  with COMMAND…          run a command with the pinned tools on PATH";

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["rules", "--check"] => rules::check(),
        ["rules", ref names @ ..] => rules::rebuild(names),
        ["e2e", ref selection @ ..] => e2e::run(selection),
        ["fuzz", "--check"] => fuzz::check(),
        ["fuzz", ref selection @ ..] => fuzz::run(selection),
        ["lint"] => lint::run(),
        ["installs"] => installs::run(),
        ["dist", ref url @ ..] if url.len() <= 1 => dist::run(url.first().copied()),
        ["bench", ref names @ ..] => bench(names),
        ["with", program, ref rest @ ..] => {
            Command::new(program).args(rest).env("PATH", tools::path_with(tools::ALL)?).run()
        }
        _ => bail!(USAGE),
    }
}

fn bench(names: &[&str]) -> Result<()> {
    shell::release()?;
    Command::new(shell::target_dir().join("release/kubehale-bench"))
        .args(names)
        .env("PATH", tools::path_with(tools::ALL)?)
        .run()
}

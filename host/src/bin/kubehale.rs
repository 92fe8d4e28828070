//! The command line. It is a crate of its own, so it can use only the library's public API.

#[path = "../../cli/mod.rs"]
mod cli;

fn main() -> std::process::ExitCode {
    cli::main("kubehale")
}

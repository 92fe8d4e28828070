//! The command line under the name by which kubectl finds the plugin `kubectl hale`.

#[path = "../../cli/mod.rs"]
mod cli;

fn main() -> std::process::ExitCode {
    cli::main("kubectl hale")
}

//! `kubehale pull`

use super::Selection;
use crate::cli::output::{self, Format, Table};
use anyhow::{Result, ensure};
use kubehale::Pulled;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "Example: helm template ./chart --include-crds | kubehale pull -f - --trust oci://registry.example/acme/"
)]
pub struct Arguments {
    /// Also add them to this OCI layout, which --mirror takes elsewhere
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,

    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let fetcher = arguments.selection.fetcher()?;
    let pulled = arguments.to.map_or_else(|| fetcher.pull(), |dir| fetcher.pull_to(dir))?;
    ensure!(!pulled.is_empty(), "there is no rule to pull; name one, or pass a config or trusted CRDs that do");
    if arguments.output == Format::Json {
        return output::json(&json!({"rules": pulled.iter().map(describe).collect::<Vec<_>>()}));
    }
    let mut table = Table::new(["RULE", "SIGNATURES", "REFERENCE"]);
    for pulled in &pulled {
        table.row([pulled.rule().name().into(), pulled.signatures().to_string(), pulled.reference().into()]);
    }
    output::print(|out| table.write(out))
}

fn describe(pulled: &Pulled) -> serde_json::Value {
    let rule = pulled.rule();
    json!({"name": rule.name(), "digest": rule.digest(), "reference": pulled.reference(), "signatures": pulled.signatures()})
}

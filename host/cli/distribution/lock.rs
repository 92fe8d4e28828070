//! `kubehale lock`

use super::Selection;
use crate::cli::output::{self, Table};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let pins = arguments.selection.fetcher()?.lock()?;
    if pins.is_empty() {
        return output::print(|out| writeln!(out, "no rule is named by a tag alone, so there is nothing to pin"));
    }
    let mut table = Table::new(["PIN", "REFERENCE", "DIGEST"]);
    for pin in &pins {
        let change = match pin.previous() {
            None => "new",
            Some(previous) if previous == pin.digest() => "unchanged",
            Some(_) => "moved",
        };
        table.row([change.into(), pin.reference().into(), pin.digest().to_string()]);
    }
    output::print(|out| table.write(out))
}

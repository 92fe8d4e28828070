//! `kubehale eval`

use super::options::{JudgeOptions, read_objects};
use super::{Exit, output};
use anyhow::{Result, bail};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example: kubectl get deploy,rs,pods -o yaml | kubehale eval -")]
pub struct Arguments {
    /// YAML or JSON files, directories of them, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR|-")]
    inputs: Vec<PathBuf>,

    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: output::ReportFormat,

    #[command(flatten)]
    judging: JudgeOptions,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    arguments.judging.expressions.refuse_events()?;
    let checker = arguments.judging.builder()?.build()?;
    let objects = read_objects(&arguments.inputs)?;
    if objects.is_empty() && !arguments.judging.allow_empty {
        bail!("the input holds no object; if whatever wrote it did not fail, and that is fine, pass --allow-empty");
    }
    let report = checker.evaluate_all(&objects)?;
    report.warnings().iter().for_each(|warning| output::warning(warning));
    output::report(&report, arguments.output)?;
    let exit = Exit::of(report.passes());
    // The process ends here, and freeing a large input piece by piece would only delay that.
    std::mem::forget((objects, report, checker));
    Ok(exit)
}

//! `kubehale push`

use crate::cli::options::RuleOptions;
use crate::cli::output::{self, Format};
use anyhow::Result;
use kubehale::{Checker, Rule};
use std::path::PathBuf;

const ANNOTATION: &str = "kubehale.dev/rule";

#[derive(clap::Args)]
#[command(after_help = "Example: kubehale push rule.wasm oci://registry.example/acme/widget-health:1.2.0")]
pub struct Arguments {
    /// The component, as `kubehale build` writes it
    file: PathBuf,

    /// Where to publish it; the tag is by default the version in its manifest
    #[arg(value_name = "oci://HOST/PATH[:TAG]")]
    reference: String,

    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (fetcher, rule) = (arguments.rules.builder()?.fetcher(), Rule::from_file(&arguments.file, None)?);
    // The vendor should learn that it does not fit the interface, and not the vendor's users.
    Checker::builder().user_cache().on_compile(output::compiling).build()?.compile(&rule)?;
    let reference = fetcher.push(&rule, &arguments.reference)?;
    match arguments.output {
        Format::Json => {
            output::json(&serde_json::json!({"reference": reference, "annotations": {ANNOTATION: reference}}))
        }
        Format::Table => {
            output::print(|out| writeln!(out, "{reference}\n\nAnnotate the CRD with:\n  {ANNOTATION}: {reference}"))
        }
    }
}

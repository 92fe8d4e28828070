//! `kubehale rules`

use super::options::RuleOptions;
use super::output::{self, Format, Table};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let rules = arguments.rules.builder()?.build()?.rules()?;
    if arguments.output == Format::Json {
        return output::json(&serde_json::json!({"rules": rules}));
    }
    let mut table = Table::new(["RULE", "LEVEL", "KIND"]);
    for rule in &rules {
        table.row([rule.rule().into(), rule.level().to_string(), rule.pattern().to_string()]);
    }
    output::print(|out| table.write(out))
}

//! `kubehale inspect`

use crate::cli::options::RuleOptions;
use crate::cli::output::{self, Format, Table};
use anyhow::Result;
use kubehale::{KindMatch, Manifest, Rule};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule as the config's `module` names it, such as rule.wasm or builtin:core
    module: String,

    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let rule = arguments.rules.builder()?.build()?.read_rule(&arguments.module)?;
    match arguments.output {
        Format::Json => {
            let imports: Vec<&str> = rule.imports().collect();
            output::json(
                &json!({"digest": rule.digest(), "size": rule.bytes().len(), "imports": imports, "manifest": rule.manifest()}),
            )
        }
        Format::Table => output::print(|out| describe(&rule).write(out)),
    }
}

fn describe(rule: &Rule) -> Table<2> {
    let mut table = Table::default();
    let mut field = |name: &str, values: Vec<String>| {
        for (index, value) in values.into_iter().enumerate() {
            table.row([if index == 0 { name.into() } else { String::new() }, value]);
        }
    };
    let manifest = rule.manifest();
    let texts = |key: &str| {
        let value = json!(manifest)[key].take();
        value.as_array().into_iter().flatten().chain([&value]).filter_map(Value::as_str).map(Into::into).collect()
    };
    field("name", vec![manifest.map_or("(no manifest)", Manifest::name).into()]);
    field("version", texts("version"));
    field("description", texts("description"));
    field("digest", vec![rule.digest().to_string()]);
    field("size", vec![format!("{} bytes", rule.bytes().len())]);
    field("imports", rule.imports().map(Into::into).collect());
    field("match", manifest.into_iter().flat_map(Manifest::matches).map(KindMatch::to_string).collect());
    field("reads", texts("reads"));
    field("lookups", manifest.into_iter().flat_map(Manifest::lookups).map(KindMatch::to_string).collect());
    table
}

//! `kubehale which`

use super::options::RuleOptions;
use super::output::{self, Format, Table};
use anyhow::{Result, bail};
use kubehale::{Candidate, Checker, Level};

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as apps/Deployment or cert-manager.io/v1/Certificate; for the core group, Pod or v1/Pod
    #[arg(value_name = "GROUP/KIND")]
    kind: String,

    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (group, version, kind) = match arguments.kind.split('/').collect::<Vec<_>>()[..] {
        [.., ""] | [_, _, _, _, ..] | [] => {
            bail!("{:?} is not a kind; write GROUP/KIND, as in apps/Deployment", arguments.kind)
        }
        [kind] | ["" | "core", kind] => ("", None, kind),
        ["v1", kind] | ["" | "core", "v1", kind] => ("", Some("v1"), kind),
        [group, kind] => (group, None, kind),
        [group, version, kind] => (group, Some(version), kind),
    };
    let checker = arguments.rules.builder()?.build()?;
    let candidates = checker.which(group, version, kind)?;
    if candidates[0].level() == Level::Generic {
        suggest(&checker, kind)?;
    }
    match arguments.output {
        Format::Json => output::json(&serde_json::json!({"winner": candidates[0], "beats": candidates[1..]})),
        Format::Table => {
            let mut table = Table::new(["", "RULE", "LEVEL", "MATCH", "MODULE"]);
            for (rank, candidate) in candidates.iter().enumerate() {
                let role = if rank == 0 { "judges" } else { "beaten" };
                table.row([
                    role.into(),
                    candidate.rule().into(),
                    candidate.level().to_string(),
                    candidate.pattern().to_string(),
                    module(candidate),
                ]);
            }
            output::print(|out| table.write(out))
        }
    }
}

fn module(candidate: &Candidate) -> String {
    candidate.origin().map_or(candidate.module().into(), |origin| format!("{} ({origin})", candidate.module()))
}

/// `which deployment` is more likely a slip than a question about the core group.
fn suggest(checker: &Checker, kind: &str) -> Result<()> {
    let rules = checker.rules()?;
    let namesakes = rules.iter().map(Candidate::pattern).filter(|pattern| pattern.kind().eq_ignore_ascii_case(kind));
    let namesakes: Vec<String> = namesakes.map(ToString::to_string).collect();
    if !namesakes.is_empty() {
        output::warning(&format!("no rule names this kind; did you mean {}?", namesakes.join(" or ")));
    }
    Ok(())
}

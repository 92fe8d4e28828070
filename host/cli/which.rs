//! `kubehale which`

use super::live::{ConnectionOptions, block_on};
use super::options::RuleOptions;
use super::output::{self, Format, Table};
use anyhow::{Result, bail};
use kubehale::{Candidate, Checker, ErrorKind, KindMatch, Level};
use std::time::Duration;

/// A kubeconfig often names a cluster that is long gone.
const PATIENCE_FOR_CLUSTER: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as apps/Deployment or cert-manager.io/v1/Certificate; for the core group, Pod or v1/Pod. With a
    /// cluster, also any name that kubectl knows
    #[arg(value_name = "GROUP/KIND")]
    kind: String,

    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    connection: ConnectionOptions,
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
    let of_type: Vec<&str> = [kind].into_iter().chain(version).chain([group]).filter(|it| !it.is_empty()).collect();
    let of_type = if group.is_empty() { kind.to_owned() } else { of_type.join(".") };
    let candidates = match ask_cluster(&checker, &arguments.connection, &of_type)? {
        Some(candidates) => candidates,
        None => checker.which(group, version, kind)?,
    };
    if candidates[0].level() == Level::Generic {
        suggest(&checker, group, kind)?;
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

/// `None` if there is no cluster, or it does not know the type.
fn ask_cluster(checker: &Checker, connection: &ConnectionOptions, of_type: &str) -> Result<Option<Vec<Candidate>>> {
    if !connection.is_configured() {
        return Ok(None);
    }
    let answer = block_on(async {
        let (client, server) = connection.connect(None).await?;
        match tokio::time::timeout(PATIENCE_FOR_CLUSTER, checker.which_in(client, of_type)).await {
            Ok(Err(error)) if error.kind() == ErrorKind::Cluster => Err(server.blame(error)),
            Ok(answer) => Ok(answer),
            Err(_) => bail!("the cluster does not answer"),
        }
    });
    match answer {
        Ok(Ok(candidates)) => {
            candidates[0].skipped().into_iter().for_each(output::warning);
            Ok(Some(candidates))
        }
        Ok(Err(error)) if error.kind() == ErrorKind::Input => Ok(None),
        Ok(Err(error)) => Err(error.into()),
        Err(error) if connection.is_explicit() => Err(error),
        Err(error) => {
            output::warning(&format!("{error:#}; so a rule that the kind's CRD may name is not shown"));
            Ok(None)
        }
    }
}

fn module(candidate: &Candidate) -> String {
    candidate.origin().map_or(candidate.module().into(), |origin| format!("{} ({origin})", candidate.module()))
}

/// `which deployment` and `which apps/Deploymnt` are more likely slips than questions about such kinds.
fn suggest(checker: &Checker, group: &str, kind: &str) -> Result<()> {
    let is_near = |known: &str, asked: &str| {
        strsim::osa_distance(&known.to_lowercase(), &asked.to_lowercase()) <= 1 + known.len() / 10
    };
    let is_meant = |pattern: &&KindMatch| {
        let is_in_group = group.is_empty() || is_near(pattern.group(), group);
        pattern.kind().eq_ignore_ascii_case(kind)
            || (is_in_group && pattern.kind() != "*" && is_near(pattern.kind(), kind))
    };
    let namesakes: Vec<String> =
        checker.rules()?.iter().map(Candidate::pattern).filter(is_meant).map(ToString::to_string).collect();
    if !namesakes.is_empty() {
        output::warning(&format!("no rule names this kind; did you mean {}?", namesakes.join(" or ")));
    }
    Ok(())
}

//! Publishes the health of Kubernetes objects as the conditions of a HealthCheck.
//!
//! While this replica holds its Lease, the *roster* watches the checks and keeps one *follower* for
//! each, which takes *verdicts* from the library and writes them as the check's status.

mod check;
mod election;
mod events;
mod follower;
mod metrics;
mod problem;
mod roster;
mod rules;
mod server;
mod status;
mod verdicts;

use anyhow::{Context, Result};
use clap::Parser;
use election::Election;
use metrics::Metrics;
use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

const NAME: &str = "kubehale-controller";

/// The name of its pod, which tells a shard's replicas apart in the Lease and in Events.
fn replica() -> String {
    format!("{:.63}", std::env::var("HOSTNAME").as_deref().unwrap_or(NAME))
}

const CRDS: &str = concat!(
    include_str!("../chart/crds/healthchecks.yaml"),
    "---\n",
    include_str!("../chart/crds/clusterhealthchecks.yaml")
);

/// Publishes the health of Kubernetes objects as the conditions of a HealthCheck.
///
/// Finds its cluster by $KUBECONFIG, else ~/.kube/config, else the pod's service account.
#[derive(Parser)]
#[command(name = NAME, version, args_override_self = true)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,

    /// A kubehale.yaml with rules and trust; read again when it changes
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Serve only the checks with these labels; no two shards' selectors may overlap
    #[arg(long, value_name = "SELECTOR", default_value = "", hide_default_value = true)]
    shard_selector: String,

    /// The Lease, in its own namespace, that elects one of this shard's replicas [default: named after the selector]
    #[arg(long, value_name = "NAME")]
    lease: Option<String>,

    /// Where to serve /metrics, /healthz and /readyz
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,

    /// error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the CustomResourceDefinitions
    Crds,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let result = match options.command {
        Some(Command::Crds) => std::io::stdout().write_all(CRDS.as_bytes()).context("cannot print the CRDs"),
        None => start(options),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::from(2)
}

fn start(options: Options) -> Result<()> {
    tracing_subscriber::fmt().with_max_level(options.log_level).with_writer(std::io::stderr).init();
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let result = runtime.block_on(run(options));
    // A rule that is being fetched or compiled must not hold up the exit.
    runtime.shutdown_background();
    result
}

async fn run(options: Options) -> Result<()> {
    let Options { config, shard_selector, lease, listen, .. } = options;
    _ = kubehale::Target::selected("healthchecks", &shard_selector).context("--shard-selector")?;
    let mut stop = std::pin::pin!(stop_signal()?);
    let metrics = Arc::new(Metrics::new());
    server::start(listen, Arc::clone(&metrics)).await?;
    let rules = tokio::select! {
        rules = rules::start(config, Arc::clone(&metrics)) => rules?,
        () = &mut stop => return Ok(()),
    };

    let mut connection = kube::Config::infer().await.context("cannot find a cluster; set KUBECONFIG")?;
    // Each part retries by itself, with what it knows by then.
    connection.default_retry = false;
    let lease = lease.unwrap_or_else(|| election::lease_for(&shard_selector));
    let election = Election::new(connection.clone(), lease, Arc::clone(&metrics))?;
    let client = kube::Client::try_from(connection).context("cannot connect to the cluster")?;
    let lead = || roster::serve(client.clone(), &shard_selector, rules.clone(), Arc::clone(&metrics));
    let result = tokio::select! {
        error = election.run(lead) => Err(error),
        () = stop => Ok(()),
    };
    election.resign().await;
    tracing::info!("stopped");
    result
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

//! `kubehale check` and `kubehale wait`

mod connection;
mod duration;
mod progress;
mod targets;

pub use connection::{ConnectionOptions, block_on};

use super::Exit;
use super::options::JudgeOptions;
use super::output::{self, ReportFormat};
use anyhow::{Result, bail};
use kubehale::{Checker, CheckerBuilder, Report, Target};
use progress::Progress;
use std::time::{Duration, Instant};
use targets::TargetOptions;

const EXAMPLES: &str = "Examples:
  kubehale wait deploy/web job/migrate
  kubectl apply -f app.yaml && kubehale wait -f app.yaml
  helm upgrade --install shop ./chart && kubehale wait --helm-release shop

With no target, every object in the namespace is judged.";

#[derive(clap::Args)]
pub struct CheckArguments {
    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: ReportFormat,

    #[command(flatten)]
    targets: TargetOptions,

    #[command(flatten)]
    judging: JudgeOptions,

    #[command(flatten)]
    connection: ConnectionOptions,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct WaitArguments {
    /// Give up after this long, as in 90s or 1h30m; 0 looks once
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = duration::timeout, allow_hyphen_values = true)]
    timeout: Duration,

    /// Pass only when all targets have passed together for this long
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    stable_for: Option<Duration>,

    /// Give up when a target has been degraded for this long
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    degraded_for: Option<Duration>,

    /// Go on waiting when a target has failed
    #[arg(long)]
    no_fail_fast: bool,

    #[command(flatten)]
    shared: CheckArguments,
}

impl CheckArguments {
    /// All that can be wrong before the cluster is asked.
    fn prepare(&self, allows_empty: bool) -> Result<(Checker, Vec<Target>)> {
        let builder = self.targets.revision.iter().fold(self.judging.builder()?, CheckerBuilder::revision);
        let (targets, told) = (self.targets.read()?, builder.warnings().len());
        let builder = builder.import_from(&targets)?;
        builder.warnings()[told..].iter().for_each(|warning| output::warning(warning));
        let checker = builder.build()?;
        if targets.is_empty() && !allows_empty {
            bail!("the files name no object; if that is fine, pass --allow-empty");
        }
        Ok((checker, targets))
    }
}

pub fn check(arguments: CheckArguments) -> Result<Exit> {
    arguments.judging.expressions.refuse_events()?;
    let (checker, targets) = arguments.prepare(arguments.judging.allow_empty)?;
    let report = block_on(async {
        let (client, server) = arguments.connection.connect(arguments.targets.namespace.as_deref()).await?;
        checker.check(client, targets).await.map_err(|error| server.blame(error))
    })?;
    report.warnings().iter().for_each(|warning| output::warning(warning));
    if report.outcomes().is_empty() && !arguments.judging.allow_empty {
        bail!("there is no object to judge; check the namespace and the selector, or pass --allow-empty");
    }
    output::gate_report(&report, &Report::default(), arguments.output, None)?;
    Ok(Exit::of(report.passes()))
}

pub fn wait(arguments: WaitArguments) -> Result<Exit> {
    let WaitArguments { timeout, stable_for, degraded_for, no_fail_fast, shared } = arguments;
    let goal = shared.judging.expressions.event()?;
    if stable_for.is_some_and(|stable_for| !stable_for.is_zero() && stable_for >= timeout) {
        bail!("--stable-for must be shorter than --timeout, or the wait could never pass");
    }
    let (checker, targets) = shared.prepare(shared.judging.allow_empty || goal == Some("delete"))?;
    let (began, progress) = (Instant::now(), Progress::new(shared.output));
    let report = block_on(async {
        let (client, server) = shared.connection.connect(shared.targets.namespace.as_deref()).await?;
        let progress = progress.clone();
        let mut wait = checker
            .wait(client, targets)
            .timeout(timeout)
            .stable_for(stable_for.unwrap_or_default())
            .fail_fast(!no_fail_fast)
            .allow_empty(shared.judging.allow_empty)
            .on_change(move |report| progress.show(report))
            .interrupt_on(interruption());
        if let Some(duration) = degraded_for {
            wait = wait.degraded_for(duration);
        }
        let wait = match goal {
            Some("delete") => wait.for_deletion(),
            Some(_) => wait.for_creation(),
            None => wait,
        };
        wait.await.map_err(|error| server.blame(error))
    });
    let shown = progress.finish(report.as_ref().ok());
    let report = report?;
    output::gate_report(&report, &shown, shared.output, Some(began.elapsed()))?;
    Ok(match () {
        () if report.timed_out() => Exit::TimedOut,
        () if report.was_interrupted() => Exit::Interrupted,
        () => Exit::of(report.passes()),
    })
}

/// Ctrl-C, or the signal with which a CI system cancels a job.
async fn interruption() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            Ok(()) = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

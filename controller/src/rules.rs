//! The rules, loaded again when their config changes.

use crate::metrics::Metrics;
use anyhow::Result;
use kubehale::Checker;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use tokio::sync::watch;

/// Polling sees a ConfigMap's swap of links, which file notifications miss.
const POLL: Duration = Duration::from_secs(1);

/// A config may have failed only because its registry was down.
const RETRY: Duration = Duration::from_secs(30);

/// The size and time of the config, of its lock file, and of the files beside it that it names.
type Stamp = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub async fn start(config: Option<PathBuf>, metrics: Arc<Metrics>) -> Result<watch::Receiver<Checker>> {
    let first = move || -> Result<_> {
        let stamp = config.as_deref().map(stamp);
        let (sender, receiver) = watch::channel(load(config.as_deref())?);
        metrics.config_valid.set(1);
        if let Some((config, stamp)) = config.zip(stamp) {
            std::thread::spawn(move || reload(&config, stamp, &sender, &metrics));
        }
        Ok(receiver)
    };
    tokio::task::spawn_blocking(first).await?
}

fn load(config: Option<&Path>) -> kubehale::Result<Checker> {
    let builder = config.into_iter().try_fold(Checker::builder().user_cache(), |it, path| it.config_file(path))?;
    builder.warnings().iter().for_each(|warning| tracing::warn!(warning, "in the config"));
    let checker = builder.on_registry_warning(|warning| tracing::warn!(warning, "from a registry")).build()?;
    checker.load_rules()?;
    Ok(checker)
}

fn reload(config: &Path, mut tried: Stamp, rules: &watch::Sender<Checker>, metrics: &Metrics) {
    let (mut last, mut failed_at) = (tried.clone(), None::<Instant>);
    while !rules.is_closed() {
        std::thread::sleep(POLL);
        // A file that is still being written may be a valid config with fewer rules.
        let is_settled = std::mem::replace(&mut last, stamp(config)) == last;
        if !is_settled || (last == tried && failed_at.is_none_or(|at| at.elapsed() < RETRY)) {
            continue;
        }
        tried.clone_from(&last);
        let loaded = load(Some(config));
        failed_at = loaded.is_err().then(Instant::now);
        metrics.config_valid.set(loaded.is_ok().into());
        match loaded {
            Ok(checker) => {
                rules.send_replace(checker);
                tracing::info!("reloaded the config");
            }
            Err(error) => tracing::error!(problem = error.to_string(), "the config is bad, so the old rules stay"),
        }
    }
}

fn stamp(config: &Path) -> Stamp {
    let text = String::from_utf8_lossy(&std::fs::read(config).unwrap_or_default()).into_owned();
    let beside = std::fs::read_dir(config.with_file_name(".")).into_iter().flatten().flatten();
    let named = beside.filter(|entry| text.contains(&*entry.file_name().to_string_lossy())).map(|entry| entry.path());
    let paths = named.chain([config.into(), config.with_file_name("kubehale.lock")]);
    let stamped = paths.filter_map(|path| {
        let file = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
        Some((path, file.len(), file.modified().ok()))
    });
    let mut stamp: Stamp = stamped.collect();
    stamp.sort();
    stamp
}

//! Elects one of a shard's replicas, by a Lease.

use crate::metrics::Metrics;
use crate::problem;
use anyhow::{Context, Result};
use kube_lease_manager::{LeaseCreateMode, LeaseManager, LeaseManagerError, LeaseParams};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tokio::time::{sleep, timeout};

/// The leader renews when this much of the Lease is left, and so every five seconds.
const LEASE_SECONDS: u64 = 15;
const LEFT_AT_RENEWAL: u64 = 10;

/// One request that hangs and the tries after it together end before the Lease does.
const PATIENCE: Duration = Duration::from_secs(4);

/// How often a standby looks whether the Lease was given up.
const POLL: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_secs(1);

pub fn lease_for(selector: &str) -> String {
    let digest = kubehale::Digest::of(selector.as_bytes()).to_string();
    match selector {
        "" => crate::NAME.into(),
        _ => format!("{}-{}", crate::NAME, &digest[digest.len() - 10..]),
    }
}

pub struct Election {
    client: kube::Client,
    lease: String,
    params: LeaseParams,
    metrics: Arc<Metrics>,
}

impl Election {
    pub fn new(mut connection: kube::Config, lease: String, metrics: Arc<Metrics>) -> Result<Self> {
        (connection.connect_timeout, connection.read_timeout) = (Some(PATIENCE), Some(PATIENCE));
        let client = kube::Client::try_from(connection).context("cannot connect to the cluster")?;
        let started_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let identity = format!("{}_{started_at:x}", crate::replica());
        Ok(Self { client, lease, params: LeaseParams::new(identity, LEASE_SECONDS, LEFT_AT_RENEWAL), metrics })
    }

    /// Runs `lead` whenever this replica holds the Lease, until that ends by itself.
    pub async fn run<F: Future>(&self, lead: impl Fn() -> F) -> F::Output {
        loop {
            let manager = self.win().await;
            tracing::info!(lease = self.lease, "leading");
            self.metrics.leader.set(1);
            tokio::select! {
                output = lead() => return output,
                () = self.hold(manager) => {}
            }
            tracing::warn!(lease = self.lease, "lost the lease");
            self.metrics.leader.set(0);
        }
    }

    /// Lets a standby take over before the Lease has run out.
    pub async fn resign(&self) {
        let release = async { self.manager().await?.release().await };
        if self.metrics.leader.get() == 1 && !matches!(timeout(PATIENCE, release).await, Ok(Ok(()))) {
            tracing::warn!(lease = self.lease, "cannot give up the lease, so it will run out");
        }
    }

    /// Each try has a new manager, which reads the Lease anew, and makes it if it was deleted.
    async fn win(&self) -> LeaseManager {
        loop {
            let tried = match self.manager().await {
                Ok(manager) => timeout(POLL, manager.changed()).await.unwrap_or(Ok(false)).map(|has| (has, manager)),
                Err(error) => Err(error),
            };
            self.metrics.set_standing_by(matches!(tried, Ok((false, _))));
            match tried {
                Ok((true, manager)) => return manager,
                Ok((false, _)) => {}
                Err(error) => self.pause_after(error).await,
            }
        }
    }

    /// Returns when the Lease is another's, or could soon be.
    async fn hold(&self, mut manager: LeaseManager) {
        loop {
            let Err(error) = manager.changed().await else { return };
            self.pause_after(error).await;
            let Ok(again) = timeout(PATIENCE, self.win()).await else { return };
            manager = again;
        }
    }

    async fn manager(&self) -> Result<LeaseManager, LeaseManagerError> {
        let (client, params) = (self.client.clone(), self.params.clone());
        LeaseManager::new(client, &self.lease, self.client.default_namespace(), params, LeaseCreateMode::AutoCreate)
            .await
    }

    async fn pause_after(&self, error: LeaseManagerError) {
        let way_out = "grant create, get and patch on it, or pass the --lease that the chart's Role names";
        let problem = problem::describe(&error, way_out);
        tracing::warn!(lease = self.lease, problem, "cannot read or write the lease");
        sleep(RETRY).await;
    }
}

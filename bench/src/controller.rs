//! `kubehale-controller` with 1,000 checks over 10,000 objects, on a real control plane.
//!
//! `KUBEHALE_BENCH_CHURN_SECONDS` sets how long the objects keep changing; 600 unless set.

mod fleet;

use crate::figures::Figures;
use anyhow::{Context, Result};
use fleet::{CHECKS, Fleet, OBJECTS};
use kubehale_tests::play::Reports;
use kubehale_tests::{Cluster, Namespace, Replica};
use std::time::{Duration, Instant};
use tokio::time::sleep;

const CHANGES_A_SECOND: u32 = 20;

/// Longer than any watch lasts, so that their renewals fall within it.
const REST: Duration = Duration::from_secs(35);

pub fn run(figures: &mut Figures) -> Result<()> {
    let seconds = std::env::var("KUBEHALE_BENCH_CHURN_SECONDS").map_or(Ok(600), |seconds| seconds.parse::<u64>());
    let churn = Duration::from_secs(seconds.context("KUBEHALE_BENCH_CHURN_SECONDS must be a number")?);
    let cluster = Cluster::start(&[("NO_KCM", "1")]);
    let ns = cluster.namespace();
    ns.install(&ns.crd("Widget", Reports::InSchemaOnly));
    ns.install_controller("");
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(measure(figures, &ns, churn))
}

async fn measure(figures: &mut Figures, ns: &Namespace, churn: Duration) -> Result<()> {
    let replica = ns.start_controller("");
    let mut fleet = Fleet::connect(ns).await?;
    fleet.create_objects(0..1).await?;
    fleet.create_checks(0..1).await?;
    let bare = memory_mib(&replica, "VmRSS")?;
    // The first check's watch takes in every object of the kind.
    let object_bytes = fleet.create_objects(1..CHECKS).await?;
    fleet.flip(0).await?;
    fleet.flip(0).await?;
    let with_objects = memory_mib(&replica, "VmRSS")?;
    fleet.create_checks(1..CHECKS).await?;
    let with_checks = memory_mib(&replica, "VmRSS")?;
    figures.show("memory with one check", bare, "MiB");
    let for_an_object = format!("for each of 10,000 objects, of {object_bytes} bytes as JSON");
    figures.show(&for_an_object, (with_objects - bare) * 1024.0 / OBJECTS as f64, "KiB");
    figures.show(
        "for each of 1,000 checks on 10 of them",
        (with_checks - with_objects) * 1024.0 / CHECKS as f64,
        "KiB",
    );

    let before = fleet.writes_once_events_are_out().await?;
    sleep(REST).await;
    figures.at_most("writes of checks and Events in 35 s of rest", fleet.writes().await? - before, 0.0, "");

    let (start, mut latencies, mut warm) = (Instant::now(), Vec::new(), None);
    while start.elapsed() < churn {
        // A prime stride visits every check, and no two neighbours in a row.
        let (step, pace) = (latencies.len(), sleep(Duration::from_secs(1) / CHANGES_A_SECOND));
        latencies.push(fleet.flip(step * 37 % CHECKS).await?.as_secs_f64() * 1e3);
        if step % 10 == 0 {
            fleet.redeploy(step / 10 * 13 % CHECKS, step).await?;
        }
        if warm.is_none() && start.elapsed() > churn / 4 {
            warm = Some(memory_mib(&replica, "VmRSS")?);
        }
        pace.await;
    }
    latencies.sort_by(f64::total_cmp);
    let percentile = |share: usize| latencies.get(latencies.len() * share / 100).copied().context("nothing changed");
    figures.show(
        &format!("from a target's change to the condition, median of {}", latencies.len()),
        percentile(50)?,
        "ms",
    );
    figures.at_most("the same, 99th percentile", percentile(99)?, 250.0, "ms");
    let growth = (memory_mib(&replica, "VmRSS")? / warm.context("the churn was too short")? - 1.0) * 100.0;
    figures.at_most(&format!("growth of memory in the last 3/4 of {} s of churn", churn.as_secs()), growth, 10.0, "%");
    figures.at_most("peak memory, 1,000 checks over 10,000 objects", memory_mib(&replica, "VmHWM")?, 200.0, "MiB");
    Ok(())
}

fn memory_mib(replica: &Replica, field: &str) -> Result<f64> {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", replica.process.id())).context("this needs Linux")?;
    let kib = status.lines().find(|line| line.starts_with(field)).and_then(|line| line.split_whitespace().nth(1));
    Ok(kib.context("the controller has ended")?.parse::<f64>()? / 1024.0)
}

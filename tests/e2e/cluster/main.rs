//! `check` and `wait` on a real control plane.

mod connection;
mod custom_resources;
mod deletion;
mod deploy_tools;
mod faults;
mod helm;
mod kubectl_wait;
mod lists;
mod output;
mod rights;
mod scripts;
mod targets;
mod workloads;

use kubehale_tests::play::Reports;
use kubehale_tests::{Cluster, Namespace, Ran};
use std::time::Duration;

/// Long enough for a wait that was going to end to have done so.
const A_WHILE: Duration = Duration::from_millis(1500);

fn namespace() -> Namespace {
    Cluster::shared().namespace()
}

/// Installs a kind with a status subresource, makes these objects, and gives the type.
fn widgets(ns: &Namespace, names: &[&str]) -> String {
    let of_type = ns.install(&ns.crd("Widget", Reports::BySubresource));
    names.iter().for_each(|name| ns.apply(ns.custom("Widget", name)));
    of_type
}

/// `Kind/name status` for each result of `-o json`.
#[track_caller]
fn verdicts(ran: &Ran) -> Vec<String> {
    let text = |result: &serde_json::Value, key: &str| result[key].as_str().unwrap().to_owned();
    let results = ran.json()["results"].as_array().unwrap().clone();
    results.iter().map(|it| format!("{}/{} {}", text(it, "kind"), text(it, "name"), text(it, "status"))).collect()
}

//! Humio Operator, for Falcon LogScale: `core.humio.com/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "core.humio.com";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "HumioCluster",
        &(STATE.healthy("Running").progressing("Pending|Restarting|Upgrading"), Veto(node_pools)),
    ),
    kind(
        GROUP,
        "HumioAction|HumioAggregateAlert|HumioAlert|HumioFeatureFlag|HumioFilterAlert|HumioGroup|HumioIPFilter|\
         HumioIngestToken|HumioMultiClusterSearchView|HumioOrganizationPermissionRole|HumioOrganizationToken|HumioParser|\
         HumioRepository|HumioScheduledSearch|HumioSystemPermissionRole|HumioSystemToken|HumioUser|HumioView|\
         HumioViewPermissionRole|HumioViewToken",
        // What is not found is created next.
        &STATE.healthy("Exists").progressing("NotFound"),
    ),
    kind(GROUP, "HumioBootstrapToken|HumioExternalCluster", &STATE.healthy("Ready").progressing("NotReady")),
];

const STATE: Phase = phase("status.state").degraded("ConfigError");

fn node_pools(cluster: &Object) -> Option<Verdict> {
    let busy = cluster.at("status.nodePoolStatus").items().filter_map(|pool| {
        let state = Some(pool.get("state").text()).filter(|state| !matches!(*state, "" | "Running"))?;
        let verdict = Verdict::new(if state == "ConfigError" { Degraded } else { Progressing });
        Some(verdict.reason(state).message(["node pool ", pool.get("name").text(), ": ", state].concat()))
    });
    busy.reduce(worse)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let it = object("core.humio.com/v1alpha1 HumioCluster");
        it.each_word(
            "status.state",
            &[("Running", Healthy), ("Pending|Upgrading", Progressing), ("ConfigError", Degraded)],
        );
        let up = it.set("status.state", "Running");
        up.set("status.observedGeneration", "1").is(Progressing);
        up.set("status.nodePoolStatus", json!([{"name": "ingest", "state": "Restarting"}]))
            .is(Progressing)
            .says("ingest");
    }

    #[test]
    fn entity() {
        object("core.humio.com/v1alpha1 HumioParser")
            .each_word("status.state", &[("Exists", Healthy), ("|NotFound", Progressing), ("Unknown", Unknown)]);
    }
}

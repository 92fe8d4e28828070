//! Zalando's Postgres Operator: `acid.zalan.do/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("acid.zalan.do", "postgresql", &(CLUSTER, owns("StatefulSet|Deployment"))).looks_up(WORKLOADS),
    kind("acid.zalan.do", "OperatorConfiguration|PostgresTeam", &Quiet),
];

/// The periodic sync retries each failure. `Invalid` names no generation, so the spec may be mended already.
const CLUSTER: Phase = phase("status.PostgresClusterStatus")
    .healthy("Running")
    .progressing("Creating|Updating")
    .degraded("CreateFailed|UpdateFailed|SyncFailed|Invalid");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let (it, path) = (object("acid.zalan.do/v1 postgresql"), "status.PostgresClusterStatus");
        it.each_word(
            path,
            &[("Running", Healthy), ("|Creating|Updating", Progressing), ("SyncFailed|Invalid", Degraded)],
        );
        it.set(path, "Running").beside(&workload("StatefulSet", 2, 1)).is(Progressing);
    }
}

//! Percona's operators: `psmdb.percona.com/v1`, `pxc.percona.com/v1` and `pgv2.percona.com/v2`.

use crate::prelude::*;

const MONGODB: &str = "psmdb.percona.com";
const XTRADB: &str = "pxc.percona.com";
const POSTGRES: &str = "pgv2.percona.com";

pub const KINDS: &[Kind] = &[
    kind(MONGODB, "PerconaServerMongoDB", CLUSTER).looks_up(WORKLOADS),
    kind(XTRADB, "PerconaXtraDBCluster", CLUSTER).looks_up(WORKLOADS),
    kind(POSTGRES, "PerconaPGCluster", &Logic(state)),
    kind(MONGODB, "PerconaServerMongoDBBackup|PerconaServerMongoDBRestore", &MONGODB_JOB),
    kind(XTRADB, "PerconaXtraDBClusterBackup|PerconaXtraDBClusterRestore", &JOB),
    kind(POSTGRES, "PerconaPGBackup|PerconaPGRestore", &JOB),
];

const CLUSTER: Shared = &(Logic(state), owns("StatefulSet"));

const STATE: Phase =
    phase("status.state").healthy("ready").progressing("initializing|stopping").suspended("paused").degraded("error");

const MONGODB_JOB: Run<Phase> = Run(phase("status.state")
    .message("status.error")
    .healthy("ready")
    .progressing("waiting|requested|running")
    .failed("error|rejected"));

const JOB: Run<Phase> = Run(phase("status.state")
    .message("status.error|status.comments")
    .healthy("Succeeded")
    .progressing("Starting|Running|Restoring|* Cluster|Point-in-time recovering")
    .suspended("Suspended")
    .failed("Failed"));

fn state(cluster: &Object) -> Verdict {
    let verdict = STATE.judge(cluster);
    // XtraDB's message is a list.
    match cluster.at("status.message").items().next() {
        Some(first) if verdict.status != Healthy => verdict.message(first.text()),
        _ => verdict,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn clusters() {
        for name in [
            "psmdb.percona.com/v1 PerconaServerMongoDB",
            "pxc.percona.com/v1 PerconaXtraDBCluster",
            "pgv2.percona.com/v2 PerconaPGCluster",
        ] {
            let rows = [
                ("ready", Healthy),
                ("initializing|stopping", Progressing),
                ("paused", Suspended),
                ("error", Degraded),
            ];
            object(name).each_word("status.state", &rows);
        }
        let it = object("pxc.percona.com/v1 PerconaXtraDBCluster");
        it.set("status", json!({"state": "error", "message": ["no secret"]})).is(Degraded).says("no secret");
        it.set("status.state", "ready").beside(&workload("StatefulSet", 2, 0)).is(Progressing);
    }

    #[test]
    fn jobs() {
        object("psmdb.percona.com/v1 PerconaServerMongoDBRestore")
            .each_word("status.state", &[("ready", Healthy), ("|requested", Progressing), ("rejected", Failed)]);
        object("pxc.percona.com/v1 PerconaXtraDBClusterRestore").each_word(
            "status.state",
            &[("Succeeded", Healthy), ("Stopping Cluster", Progressing), ("Failed", Failed)],
        );
    }
}

//! Apache Solr Operator: `solr.apache.org/v1beta1`.

use crate::prelude::*;

const GROUP: &str = "solr.apache.org";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "SolrCloud", CLOUD).looks_up(WORKLOADS),
    kind(
        GROUP,
        "SolrPrometheusExporter",
        &(phase("status.ready").healthy("true").progressing("false"), owns("Deployment")),
    )
    .looks_up(WORKLOADS),
    kind(GROUP, "SolrBackup", &Logic(backup)).reads("spec.recurrence.schedule"),
];

const CLOUD: Shared = &(
    replicas("spec.replicas", "status.readyReplicas")
        .by_default(3)
        .updated("status.upToDateNodes")
        .total("status.replicas"),
    // Even a cloud of no nodes must have been seen.
    phase("status.replicas").healthy("*"),
    agrees("status.targetVersion", "status.version"),
    owns("StatefulSet"),
);

fn backup(backup: &Object) -> Verdict {
    let recurs = backup.at("spec.recurrence.schedule").exists();
    if !backup.at("status.finished").is_true() {
        return Verdict::progressing().reason("NotFinished").message("the backup has not finished yet");
    }
    let succeeded = backup.at("status.successful").is_true();
    let verdict = match succeeded {
        true => Verdict::healthy().reason("Successful"),
        false => Verdict::new(if recurs { Degraded } else { Failed })
            .reason("Unsuccessful")
            .message("not every collection was backed up"),
    };
    match (recurs, succeeded) {
        (false, _) => verdict.finished(),
        (true, false) => verdict.tolerable(),
        (true, true) => verdict,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cloud() {
        let it = object("solr.apache.org/v1beta1 SolrCloud");
        it.set("spec.replicas", 0).is(Progressing);
        let up = it.set("status", json!({"replicas": 3, "readyReplicas": 3, "upToDateNodes": 3, "version": "9.7"}));
        up.is(Healthy);
        up.set("status.upToDateNodes", 1).is(Progressing).serving(true);
        up.set("status.targetVersion", "9.8").is(Progressing);
    }

    #[test]
    fn backup() {
        let it = object("solr.apache.org/v1beta1 SolrBackup");
        it.is(Progressing);
        let ended = it.set("status.finished", true);
        ended.set("status.successful", true).is(Healthy).finished(true);
        ended.is(Failed);
        ended.set("spec.recurrence.schedule", "@daily").is(Degraded).tolerable(true);
    }
}

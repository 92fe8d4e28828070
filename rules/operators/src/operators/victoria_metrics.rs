//! VictoriaMetrics Operator: `operator.victoriametrics.com/v1beta1` and `v1`.

use crate::prelude::*;

const GROUP: &str = "operator.victoriametrics.com";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "VLAgent|VLCluster|VLDistributed|VLSingle|VLogs|VMAgent|VMAlert|VMAlertmanager|VMAnomaly|VMAuth|VMCluster|\
         VMDistributed|VMSingle|VTCluster|VTSingle",
        &(Logic(server), owns("Deployment|StatefulSet|DaemonSet")),
    )
    .looks_up(WORKLOADS),
    // These have a status only once a server selects them.
    kind(
        GROUP,
        "VMAlertmanagerConfig|VMAnomalyConfig|VMNodeScrape|VMPodScrape|VMProbe|VMRule|VMScrapeConfig|VMServiceScrape|\
         VMStaticScrape|VMUser",
        &(Quiet, update_status("status.updateStatus").optional(), Veto(rejected)),
    ),
];

const fn update_status(path: &'static str) -> Phase {
    phase(path)
        .message("status.reason")
        .healthy("operational")
        .progressing("expanding")
        .suspended("paused")
        .degraded("failed")
}

/// Before release 0.51 the field had three other names.
fn server(server: &Object) -> Verdict {
    let paths = ["status.updateStatus", "status.clusterStatus", "status.singleStatus", "status.status"];
    update_status(paths.into_iter().find(|path| !server.at(path).is_empty()).unwrap_or(paths[0])).judge(server)
}

/// There is a condition for each server, and one that accepts the object makes it `operational`.
fn rejected(config: &Object) -> Option<Verdict> {
    let mut refusals = config.conditions().filter(|c| c.kind.ends_with(".victoriametrics.com/Applied") && c.is_false());
    refusals.next().map(|refusal| Verdict::degraded().because(refusal))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn server() {
        let it = object("operator.victoriametrics.com/v1beta1 VMCluster");
        for path in ["status.updateStatus", "status.clusterStatus"] {
            it.each_word(path, &[("operational", Healthy), ("|expanding", Progressing), ("paused", Suspended)]);
        }
        it.set("status", json!({"updateStatus": "failed", "reason": "no secret"})).is(Degraded).says("no secret");
    }

    #[test]
    fn configuration() {
        let it = object("operator.victoriametrics.com/v1beta1 VMRule");
        it.each_word("status.updateStatus", &[("|operational|ignored", Healthy), ("failed", Degraded)]);
        let refusal =
            json!({"type": "a.shop.vmalert.victoriametrics.com/Applied", "status": "False", "message": "bad expr"});
        it.set("status", json!({"updateStatus": "operational", "conditions": [refusal]})).is(Degraded).says("bad expr");
    }
}

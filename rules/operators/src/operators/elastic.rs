//! Elastic Cloud on Kubernetes: the `*.k8s.elastic.co` groups, at `v1`, `v1beta1` or `v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("elasticsearch.k8s.elastic.co", "Elasticsearch", &(Logic(elasticsearch), ROLLOUT))
        .reads("spec.nodeSets.config|spec.nodeSets.count")
        .looks_up(WORKLOADS),
    application("agent.k8s.elastic.co", "Agent"),
    application("apm.k8s.elastic.co", "ApmServer"),
    application("beat.k8s.elastic.co", "Beat"),
    application("enterprisesearch.k8s.elastic.co", "EnterpriseSearch"),
    application("kibana.k8s.elastic.co", "Kibana"),
    application("logstash.k8s.elastic.co", "Logstash"),
    application("maps.k8s.elastic.co", "ElasticMapsServer"),
    application("packageregistry.k8s.elastic.co", "PackageRegistry"),
    kind("autoscaling.k8s.elastic.co", "ElasticsearchAutoscaler", &ready("Active|Healthy")),
    kind("autoops.k8s.elastic.co", "AutoOpsAgentPolicy", &POLICY),
    kind("stackconfigpolicy.k8s.elastic.co", "StackConfigPolicy", &POLICY),
];

const fn application(group: &'static str, name: &'static str) -> Kind {
    kind(group, name, &(Logic(health), Veto(associations), ROLLOUT)).looks_up(WORKLOADS)
}

/// `status.version` is the lowest that runs. An upgrade is held back, green, until Elasticsearch has had its own.
const ROLLOUT: Shared = &(
    annotated("eck.k8s.elastic.co/managed", "false", Suspended),
    annotated("eck.k8s.elastic.co/pause-orchestration", "true", Suspended),
    agrees("spec.version", "status.version"),
    owns("Deployment|StatefulSet|DaemonSet"),
);

const POLICY: Phase = phase("status.phase")
    .healthy("Ready|NoMonitoredResources")
    .progressing("ApplyingChanges|MonitoredResourcesNotReady|AutoOpsAgentsNotReady")
    .degraded("Invalid|Error|Conflict");

fn health(object: &Object) -> Verdict {
    let verdict = phase("status.health").healthy("green").progressing("yellow|unknown").degraded("red").judge(object);
    verdict.serving(one_of("green|yellow", object.at("status.health").text()))
}

fn associations(object: &Object) -> Option<Verdict> {
    let fields = object.at("status").entries().filter(|(key, _)| one_of("*ssociationStatus|*ssociationsStatus", key));
    // A field holds one state, or one for each associated object.
    let states = fields.flat_map(|field| field.1.entries().chain([field]));
    let unsettled = states.filter(|(_, state)| one_of("Pending|Failed", state.text())).map(|(name, state)| {
        let status = if state.text() == "Failed" { Degraded } else { Progressing };
        Verdict::new(status)
            .reason(["Association", state.text()].concat())
            .message([name, " is ", state.text()].concat())
    });
    unsettled.reduce(worse)
}

fn elasticsearch(cluster: &Object) -> Verdict {
    let orchestration =
        phase("status.phase").healthy("Ready").progressing("ApplyingChanges|MigratingData").degraded("Stalled|Invalid");
    let (orchestration, health) = (orchestration.judge(cluster), health(cluster));
    // While nodes come and go, the colour is expected to change.
    if orchestration.status != Healthy {
        return orchestration.serving(health.serving);
    }
    let nodes = |counts: fn(Json<'_>) -> bool| {
        let sets = cluster.at("spec.nodeSets").items().filter(|set| counts(*set));
        sets.map(|set| set.get("count").count()).fold(0, i64::saturating_add)
    };
    // A replica shard never shares a node with its primary.
    let health = match cluster.at("status.health").text() {
        "yellow" if nodes(holds_data) == 1 => {
            Verdict::healthy().reason("SingleDataNode").message("yellow, as one data node can hold no replica shards")
        }
        _ => health,
    };
    let wanted = nodes(|_| true);
    worse(health, tally(wanted, cluster.at("status.availableNodes").count(), wanted, wanted))
}

/// A node has every role unless its configuration, with dotted or nested keys, lists some.
fn holds_data(node_set: Json<'_>) -> bool {
    let config = node_set.get("config");
    let roles = [config.get("node.roles"), config.at("node.roles")].into_iter().find(|roles| roles.exists());
    roles.is_none_or(|roles| roles.raw().contains("data"))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn elasticsearch() {
        let it = object("elasticsearch.k8s.elastic.co/v1 Elasticsearch")
            .set("spec", json!({"version": "9.1.0", "nodeSets": [{"count": 1}, {"count": 2}]}))
            .set("status", json!({"phase": "Ready", "health": "green", "availableNodes": 3}));
        it.each_word("status.health", &[("green", Healthy), ("yellow|unknown", Progressing), ("red", Degraded)]);
        it.each_word("status.phase", &[("ApplyingChanges|MigratingData", Progressing), ("Stalled|Invalid", Degraded)]);
        it.set("status.availableNodes", 2).is(Progressing).says("2 of 3").serving(true);
        it.set("status.version", "9.0.0").is(Progressing);
        it.annotated("eck.k8s.elastic.co/managed", "false").is(Suspended);
    }

    #[test]
    fn one_data_node_stays_yellow() {
        let it = object("elasticsearch.k8s.elastic.co/v1 Elasticsearch")
            .set("spec.nodeSets", json!([{"count": 1}]))
            .set("status", json!({"phase": "Ready", "health": "yellow", "availableNodes": 1}));
        it.is(Healthy).says("SingleDataNode");
        it.set("status.health", "red").is(Degraded);
        it.phase("ApplyingChanges").is(Progressing);
        let beside = |config: Value| {
            it.set("spec.nodeSets", json!([{"count": 1}, {"count": 1, "config": config}]))
                .set("status.availableNodes", 2)
        };
        beside(json!({"node.roles": ["master"]})).is(Healthy);
        beside(json!({"node": {"roles": []}})).is(Healthy);
        beside(json!({"node.roles": ["data_hot"]})).is(Progressing);
    }

    #[test]
    fn application() {
        let it = object("kibana.k8s.elastic.co/v1 Kibana").set("status.health", "green");
        it.each_word(
            "status.associationStatus",
            &[("Established", Healthy), ("Pending", Progressing), ("Failed", Degraded)],
        );
        it.set("status.monitoringAssociationStatus.logs", "Failed").is(Degraded).says("logs is Failed");
        it.beside(&workload("Deployment", 2, 1)).is(Progressing);
        object("stackconfigpolicy.k8s.elastic.co/v1alpha1 StackConfigPolicy").phase("Conflict").is(Degraded);
    }
}

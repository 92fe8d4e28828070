//! Confluent for Kubernetes: `platform.confluent.io/v1beta1`, from its CRDs and examples.

use crate::prelude::*;

const GROUP: &str = "platform.confluent.io";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "Connect|ControlCenter|KRaftController|Kafka|KafkaRestProxy|KsqlDB|SchemaRegistry|Zookeeper",
        COMPONENT,
    )
    .looks_up(WORKLOADS),
    kind(GROUP, "ClusterLink|ConfluentRolebinding|KafkaTopic|Schema|SchemaExporter", APPLICATION),
    kind(
        GROUP,
        "Connector",
        &(APPLICATION, Veto(tasks), unless_parked("status.connectorState", "PAUSED|STOPPED", CONNECTOR)),
    ),
    kind(GROUP, "KafkaRestClass", &Quiet),
];

const COMPONENT: Shared = &(
    phase("status.phase").healthy("RUNNING").progressing("PROVISIONING"),
    replicas("spec.replicas", "status.readyReplicas"),
    alarm("platform.confluent.io/rolling", Progressing),
    owns("StatefulSet"),
);

const APPLICATION: Shared = &(
    // First, since it has the message.
    ready("platform.confluent.io/app-ready").optional().otherwise(Progressing).degraded("*Fail*|*Error*"),
    phase("status.state").healthy("CREATED|SUCCEEDED").degraded("ERROR|FAILED").progressing("*"),
    phase("status.appState").degraded("Failed").optional(),
);

const CONNECTOR: Phase =
    phase("status.connectorState").healthy("RUNNING").progressing("UNASSIGNED|RESTARTING").degraded("FAILED");

fn tasks(connector: &Object) -> Option<Verdict> {
    let failed = connector.at("status.failedTasksCount").count();
    let (ready, all) = connector.at("status.tasksReady").text().split_once('/').unwrap_or(("0", "0"));
    if failed > 0 {
        return Some(Verdict::degraded().reason("TasksFailed").message(format!("{failed} of {all} tasks failed")));
    }
    (ready != all && connector.at("status.connectorState").text() == "RUNNING")
        .then(|| Verdict::progressing().reason("TasksNotReady").message(format!("{ready} of {all} tasks ready")))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn component() {
        let it = object("platform.confluent.io/v1beta1 Kafka").set("spec.replicas", 3).set("status.readyReplicas", 3);
        it.each_word("status.phase", &[("RUNNING", Healthy), ("PROVISIONING", Progressing)]);
        it.phase("RUNNING").set("status.readyReplicas", 2).is(Progressing);
        let rolling = json!([{"type": "platform.confluent.io/rolling", "status": "True"}]);
        it.phase("RUNNING").set("status.conditions", rolling).is(Progressing);
    }

    #[test]
    fn connector() {
        let it = object("platform.confluent.io/v1beta1 Connector")
            .set("status", json!({"state": "CREATED", "connectorState": "RUNNING", "tasksReady": "2/2"}));
        it.each_word("status.state", &[("CREATED", Healthy), ("ERROR", Degraded)]);
        it.each_word("status.connectorState", &[("FAILED", Degraded), ("PAUSED", Suspended)]);
        it.set("status.tasksReady", "1/2").is(Progressing).says("1 of 2");
        it.set("status.failedTasksCount", 1).is(Degraded);
    }
}

//! Strimzi: `kafka.strimzi.io/v1beta2` and `v1`, and `core.strimzi.io`.

use crate::prelude::*;

const GROUP: &str = "kafka.strimzi.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Kafka|KafkaBridge|KafkaConnect|KafkaMirrorMaker|KafkaTopic|KafkaUser", &(PAUSED, Current(READY)))
        .checks(Checks::ALL.skip_generation()),
    kind(
        GROUP,
        "KafkaConnector",
        &(
            PAUSED,
            Current((
                READY,
                CONNECTORS,
                unless_parked("status.connectorStatus.connector.state", "PAUSED|STOPPED", READY),
            )),
        ),
    )
    .checks(Checks::ALL.skip_generation()),
    kind(GROUP, "KafkaMirrorMaker2", &(PAUSED, Current((READY, CONNECTORS)))).checks(Checks::ALL.skip_generation()),
    // Its Kafka reports for it.
    kind(GROUP, "KafkaNodePool", &(Quiet, NOT_READY)).needs_observed_generation(),
    kind(GROUP, "KafkaRebalance", REBALANCE),
    kind("core.strimzi.io", "StrimziPodSet", &(POD_SET, alarm("Error", Degraded))).needs_observed_generation(),
];

/// A paused object's generation is not observed.
const PAUSED: Annotated = annotated("strimzi.io/pause-reconciliation", "true", Suspended);

/// Its reason is the name of a Java exception, but for the first reconciliation.
const NOT_READY: Conditions = alarm("NotReady", Degraded).progressing("Creating");

/// The cluster operator writes `Ready` or `NotReady`; the topic operator writes `Ready=False`.
const READY: Shared = &(alarm("ReconciliationPaused", Suspended), NOT_READY, ready("Ready"));

/// The state is the type of the one true condition. A proposal waits for a person's approval.
const REBALANCE: Shared = &(
    alarm("Ready", Healthy),
    alarm("New|PendingProposal|Rebalancing", Progressing),
    alarm("ProposalReady|Stopped|ReconciliationPaused", Suspended),
    NOT_READY,
    Veto(|rebalance| {
        let is_template = rebalance.annotation("strimzi.io/rebalance-template") == Some("true");
        Quiet.check(rebalance).filter(|_| is_template)
    }),
);

/// Not every release counts a failed task against `Ready`.
const CONNECTORS: Reading = Reading("status.connectorStatus|status.connectors", |object| {
    let connectors = object.at("status.connectors").items().chain([object.at("status.connectorStatus")]);
    connectors
        .flat_map(|connector| {
            let parts = connector.get("tasks").items().map(|task| ("Task", task));
            parts.chain([("Connector", connector.get("connector"))]).filter_map(move |(what, part)| {
                let (status, state) = match part.get("state").text() {
                    "FAILED" => (Degraded, "Failed"),
                    "RESTARTING" => (Progressing, "Restarting"),
                    "UNASSIGNED" => (Progressing, "Unassigned"),
                    _ => return None,
                };
                let why = part.get("trace").text().lines().next().unwrap_or(part.get("state").text());
                let name = connector.get("name").as_str().unwrap_or("connector");
                Some(Verdict::new(status).reason([what, state].concat()).message([name, ": ", why].concat()))
            })
        })
        .reduce(worse)
});

const POD_SET: Replicas = replicas("status.pods", "status.readyPods").updated("status.currentPods");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn reconciled_kinds() {
        for kind in ["Kafka", "KafkaConnector", "KafkaTopic"] {
            let it = object(&format!("kafka.strimzi.io/v1beta2 {kind}"));
            it.is(Progressing);
            it.when("Warning=True/DeprecatedFields; Ready=True").is(Healthy);
            it.when("Ready=True").set("status.observedGeneration", 1).is(Progressing);
            it.when("NotReady=True/Creating: being deployed").is(Progressing).says("being deployed");
            it.when("NotReady=True/TimeoutException: pod 0").is(Degraded).says("pod 0");
            it.when("Ready=False/KafkaError").is(Degraded);
            it.set("status.observedGeneration", 1).annotated("strimzi.io/pause-reconciliation", "true").is(Suspended);
        }
        let connector =
            object("kafka.strimzi.io/v1 KafkaConnector").set("status.connectorStatus.connector.state", "STOPPED");
        connector.when("Ready=True").is(Suspended).tolerable(true);
        connector.when("NotReady=True").is(Suspended).tolerable(false);
    }

    #[test]
    fn connectors_and_their_tasks() {
        let report = json!({"name": "sink", "connector": {"state": "RUNNING"}, "tasks": [{"trace": "no topic"}]});
        let connector = object("kafka.strimzi.io/v1 KafkaConnector").set("status.connectorStatus", report.clone());
        let mirror = object("kafka.strimzi.io/v1 KafkaMirrorMaker2").set("status.connectors", json!([report]));
        for (it, path) in [(connector, "status.connectorStatus"), (mirror, "status.connectors.0")] {
            let (it, task) = (it.when("Ready=True"), format!("{path}.tasks.0.state"));
            it.each_word(&task, &[("RUNNING", Healthy), ("UNASSIGNED|RESTARTING", Progressing)]);
            it.set(&task, "FAILED").is(Degraded).says("sink: no topic");
            it.set(&format!("{path}.connector.state"), "FAILED").is(Degraded).says("ConnectorFailed");
        }
    }

    #[test]
    fn rebalance() {
        let it = object("kafka.strimzi.io/v1 KafkaRebalance");
        it.is(Progressing);
        it.annotated("strimzi.io/rebalance-template", "true").is(Healthy);
        it.when("ProposalReady=True").is(Suspended);
        it.when("Rebalancing=True").is(Progressing);
        it.when("Ready=True").is(Healthy);
    }

    #[test]
    fn pools_and_pods() {
        let pool = object("kafka.strimzi.io/v1 KafkaNodePool");
        pool.is(Progressing);
        pool.set("status.observedGeneration", 2).is(Healthy);
        let pods = object("core.strimzi.io/v1beta2 StrimziPodSet")
            .set("status", json!({"observedGeneration": 2, "pods": 3, "readyPods": 3, "currentPods": 3}));
        pods.is(Healthy);
        pods.set("status.currentPods", 2).is(Progressing);
    }
}

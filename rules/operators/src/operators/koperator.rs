//! Banzai Cloud's Koperator: `kafka.banzaicloud.io/v1beta1` and `v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("kafka.banzaicloud.io", "KafkaCluster", &Logic(cluster)),
    kind("kafka.banzaicloud.io", "KafkaTopic|KafkaUser", &phase("status.state").healthy("created")),
];

const STATE: Phase =
    phase("status.state").healthy("ClusterRunning").progressing("ClusterReconciling|ClusterRollingUpgrading");

const CRUISE_CONTROL: Phase =
    phase("status.cruiseControlTopicStatus").healthy("CruiseControlTopicReady").progressing("*").optional();

fn cluster(cluster: &Object) -> Verdict {
    let verdict = STATE.judge(cluster);
    if verdict.status != Healthy {
        return verdict;
    }
    let brokers = cluster.at("status.brokersState").entries().flat_map(|(id, state)| {
        let paths = ["configurationState", "perBrokerConfigurationState", "gracefulActionState.cruiseControlState"];
        paths.into_iter().filter_map(move |path| broker(id, state.at(path).text()))
    });
    brokers.chain(CRUISE_CONTROL.check(cluster)).fold(verdict, worse)
}

/// The operator has ended its pass, so a configuration that is out of sync is one that it could not apply.
fn broker(id: &str, state: &str) -> Option<Verdict> {
    let status = match state {
        _ if one_of("*OutOfSync|*Error", state) => Degraded,
        _ if one_of("*Required|*Scheduled|*Running", state) => Progressing,
        _ if state.ends_with("Paused") => Suspended,
        _ => return None,
    };
    Some(Verdict::new(status).reason(state).message(["broker ", id, ": ", state].concat()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster() {
        let it = object("kafka.banzaicloud.io/v1beta1 KafkaCluster");
        it.each_word("status.state", &[("ClusterRunning", Healthy), ("ClusterRollingUpgrading", Progressing)]);
        let up = it.set("status.state", "ClusterRunning");
        up.set("status.cruiseControlTopicStatus", "CruiseControlTopicNotReady").is(Progressing);
        up.set("status.brokersState.1.configurationState", "ConfigOutOfSync").is(Degraded).says("broker 1");
        up.each_word(
            "status.brokersState.1.gracefulActionState.cruiseControlState",
            &[
                ("GracefulUpscaleSucceeded", Healthy),
                ("GracefulDownscaleRunning", Progressing),
                ("GracefulUpscaleCompletedWithError", Degraded),
            ],
        );
    }
}

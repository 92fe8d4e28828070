//! Datadog Operator: `datadoghq.com/v2alpha1` and `v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "datadoghq.com";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "DatadogAgent|DatadogAgentInternal", AGENT).looks_up(WORKLOADS),
    kind(GROUP, "DatadogAgentProfile", &ready("Valid|Applied")),
    kind(GROUP, "DatadogMetric", &(ERROR, ready("Valid"))),
    // Whether the monitor alerts is news of something else.
    kind(GROUP, "DatadogMonitor", &(ERROR, ready("Active"))),
    kind(
        GROUP,
        "DatadogDashboard|DatadogGenericResource|DatadogSLO",
        &(ERROR, phase("status.syncStatus").healthy("OK").degraded("error *")),
    ),
    kind(GROUP, "DatadogPodAutoscaler", &(ERROR, ready("Active").otherwise(Progressing))),
];

const ERROR: Conditions = alarm("Error", Degraded);

const AGENT: Shared = &(
    alarm("DatadogAgentReconcileError|DatadogAgentInternalReconcileError", Degraded),
    Logic(components),
    owns("DaemonSet|Deployment"),
);

fn components(agent: &Object) -> Verdict {
    let verdicts =
        ["agent", "clusterAgent", "clusterChecksRunner", "otelAgentGateway"].into_iter().filter_map(|name| {
            let status = Some(agent.at("status").get(name)).filter(|status| !status.is_empty())?;
            let keys = if name == "agent" {
                ["desired", "ready", "upToDate"]
            } else {
                ["replicas", "readyReplicas", "updatedReplicas"]
            };
            let [wanted, ready, updated] = keys.map(|key| status.get(key).count());
            let mut verdict = tally(wanted, ready, updated, wanted);
            match status.get("state").text() {
                "Failed" => verdict = Verdict::degraded().reason("Failed").message(verdict.message),
                state @ ("Progressing" | "Updating" | "Canary") => {
                    verdict = worse(verdict, Verdict::progressing().reason(state).message(state))
                }
                _ => {}
            }
            verdict.message = [name, ": ", &verdict.message].concat();
            Some(verdict)
        });
    verdicts.reduce(worse).unwrap_or_else(|| not_reported("on its agents"))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn agent() {
        let it = object("datadoghq.com/v2alpha1 DatadogAgent");
        it.is(Progressing);
        let up = it.set("status.agent", json!({"desired": 3, "ready": 3, "upToDate": 3, "state": "Running"}));
        up.is(Healthy);
        up.set("status.agent.upToDate", 1).is(Progressing).says("agent: 1 of 3");
        up.each_word("status.clusterAgent.state", &[("Progressing", Progressing), ("Failed", Degraded)]);
        up.when("DatadogAgentReconcileError=True: no API key").is(Degraded).says("no API key");
    }

    #[test]
    fn remote_objects() {
        let metric = object("datadoghq.com/v1alpha1 DatadogMetric");
        metric.when("Valid=True; Error=False").is(Healthy);
        metric.when("Valid=False; Error=True: no series").is(Degraded).says("no series");
        object("datadoghq.com/v1alpha1 DatadogMonitor")
            .when("Active=True")
            .set("status.monitorState", "Alert")
            .is(Healthy);
        object("datadoghq.com/v1alpha1 DatadogSLO")
            .each_word("status.syncStatus", &[("OK", Healthy), ("error creating SLO", Degraded)]);
    }
}

//! Grafana Operator, `grafana.integreatly.org/v1beta1`, and Kubitus's operator for organisations, `v1beta1`.

use crate::prelude::*;

const GROUP: &str = "grafana.integreatly.org";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Grafana", INSTANCE).looks_up(WORKLOADS),
    kind(
        GROUP,
        "GrafanaAlertRuleGroup|GrafanaContactPoint|GrafanaDashboard|GrafanaDatasource|GrafanaFolder|GrafanaLibraryPanel|\
         GrafanaManifest|GrafanaMuteTiming|GrafanaNotificationPolicy|GrafanaNotificationTemplate|GrafanaServiceAccount",
        &(OBSTACLES, Veto(synchronized)),
    ),
    // The policy that takes it in reports for it.
    kind(GROUP, "GrafanaNotificationPolicyRoute", &(Quiet, OBSTACLES)),
    kind(
        "grafana-org-operator.kubitus-project.gitlab.io",
        "GrafanaInstance|GrafanaOrg|GrafanaOrgDashboard|GrafanaOrgDatasource",
        &ready("Ready"),
    ),
];

/// `stageStatus` speaks of one stage, and only the last one's success is the instance's.
const INSTANCE: Shared = &(
    phase("status.stage").healthy("complete").progressing("*"),
    phase("status.stageStatus")
        .message("status.lastMessage")
        .healthy("success")
        .progressing("in progress")
        .degraded("failed"),
    // Only newer releases write it, and only it names a generation.
    Veto(|grafana| grafana.condition("GrafanaReady").map(|_| ready("GrafanaReady").judge(grafana))),
    owns("Deployment"),
);

const OBSTACLES: Shared = &(
    alarm("Suspended", Suspended),
    alarm("InvalidSpec|NoMatchingInstance|NoMatchingFolder|NotificationPolicyLoopDetected", Degraded),
    phase("status.NoMatchingInstances").degraded("true").optional(),
    present("status.lastMessage", Degraded),
);

/// Each kind has a condition of its own, such as `FolderSynchronized`. Older releases leave only the applied hash.
fn synchronized(content: &Object) -> Option<Verdict> {
    let conditions = content.conditions().filter(|condition| condition.kind.ends_with("Synchronized"));
    let verdicts = conditions.map(|condition| {
        let status = match condition.status {
            "True" => Healthy,
            "False" => Degraded,
            _ => Progressing,
        };
        Verdict::new(status).because(condition)
    });
    let by_hash = || (!content.at("status.hash").is_empty()).then(|| Verdict::healthy().reason("Applied"));
    verdicts.reduce(worse).or_else(by_hash)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn instance() {
        let it = object("grafana.integreatly.org/v1beta1 Grafana").set("status.stageStatus", "success");
        it.each_word("status.stage", &[("complete", Healthy), ("deployment", Progressing)]);
        it.set("status.stageStatus", "failed").set("status.lastMessage", "no route").is(Degraded).says("no route");
        let complete = it.set("status.stage", "complete");
        complete.beside(&workload("Deployment", 0, 2)).is(Progressing);
        complete.when("GrafanaReady=True@1").is(Progressing);
    }

    #[test]
    fn content() {
        let it = object("grafana.integreatly.org/v1beta1 GrafanaDashboard");
        it.is(Progressing);
        let applied = it.set("status.hash", "abc");
        applied.is(Healthy);
        applied.set("status.NoMatchingInstances", true).is(Degraded);
        applied.when("DashboardSynchronized=True").is(Healthy);
        applied.when("DashboardSynchronized=True@1").is(Progressing);
        applied.when("DashboardSynchronized=False/ApplyFailed: 401").is(Degraded).says("401");
        applied.when("DashboardSynchronized=True; InvalidSpec=True").is(Degraded);
    }
}

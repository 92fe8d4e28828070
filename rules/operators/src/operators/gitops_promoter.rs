//! GitOps Promoter: `promoter.argoproj.io/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "promoter.argoproj.io";

pub const KINDS: &[Kind] = &[
    // A CommitStatus only publishes its phase, so it has done its work whatever the phase is.
    kind(GROUP, "ClusterScmProvider|CommitStatus|GitRepository|PullRequest|ScmProvider", &READY),
    kind(GROUP, "ControllerConfiguration", &(Quiet, READY.optional())),
    kind(GROUP, "ArgoCDCommitStatus", &(READY, Veto(selects_applications), Veto(gates))),
    kind(
        GROUP,
        "GitCommitStatus|ScheduledCommitStatus|TimedCommitStatus|WebRequestCommitStatus",
        &(READY, Veto(gates)),
    ),
    kind(GROUP, "ChangeTransferPolicy", &(READY, Veto(|policy| promotion(policy.at("status"), "the environment")))),
    kind(GROUP, "PromotionStrategy", &(READY, Veto(strategy))),
];

const READY: Conditions = ready("Ready");

fn is_ready(object: &Object) -> bool {
    object.condition("Ready").is_some_and(|ready| ready.is_true())
}

fn selects_applications(status: &Object) -> Option<Verdict> {
    (is_ready(status) && status.at("status.applicationsSelected").is_empty())
        .then(|| Verdict::degraded().reason("NoApplications").message("its selector matches no Application"))
}

fn gates(object: &Object) -> Option<Verdict> {
    let status = Some(object.at("status")).filter(|_| is_ready(object))?;
    let lists = ["environments", "applicationsSelected", "promotionStrategyContext.phasePerBranch"];
    let closed = lists.into_iter().flat_map(|list| status.at(list).items()).filter_map(|gate| {
        let (verdict, what) = match gate.get("phase").text() {
            "success" => return None,
            "failure" => (Verdict::degraded().reason("CheckFailed"), "fails"),
            _ => (Verdict::progressing().reason("CheckPending"), "is pending"),
        };
        let name = gate.get("branch").as_str().unwrap_or_else(|| gate.get("name").text());
        Some(verdict.message(format!("the check {what} for {name}")))
    });
    closed.reduce(worse)
}

fn promotion(environment: Json<'_>, name: &str) -> Option<Verdict> {
    let (active, proposed) = (environment.at("active.dry.sha").text(), environment.at("proposed.dry.sha").text());
    if active.is_empty() || proposed.is_empty() {
        return Some(not_reported(&["the commits of ", name].concat()));
    }
    (active != proposed).then(|| {
        let checks = environment.at("proposed.commitStatuses").items();
        let held = checks.filter(|check| check.get("phase").text() != "success");
        let held: String = held.map(|check| format!("; {}: {}", check.get("key"), check.get("phase"))).collect();
        Verdict::progressing().reason("Promoting").message(format!("promoting {proposed:.7} to {name}{held}"))
    })
}

fn strategy(strategy: &Object) -> Option<Verdict> {
    let environments = strategy.at("status.environments").items();
    let Some(first) = environments.clone().next() else {
        return is_ready(strategy).then(|| Verdict::degraded().reason("NoEnvironments").message("has no environment"));
    };
    environments.into_iter().find_map(|environment| {
        let name = environment.get("branch").text();
        let behind = || Verdict::progressing().reason("Hydrating").message([name, " proposes another commit"].concat());
        promotion(environment, name).or_else(|| (hydrated(environment) != hydrated(first)).then(behind))
    })
}

/// A commit that changes nothing in an environment is recorded only in a note.
fn hydrated(environment: Json<'_>) -> &str {
    environment.at("proposed.note.drySha").as_str().unwrap_or_else(|| environment.at("proposed.dry.sha").text())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    fn ready(kind: &str) -> Sample {
        object(&format!("promoter.argoproj.io/v1alpha1 {kind}")).when("Ready=True")
    }

    fn environment(active: &str, proposed: &str) -> Value {
        let checks = json!([{"key": "soak", "phase": "pending"}]);
        json!({"branch": "prod", "active": {"dry": {"sha": active}},
            "proposed": {"dry": {"sha": proposed}, "commitStatuses": checks}})
    }

    #[test]
    fn gates() {
        let gate =
            |phase| ready("TimedCommitStatus").set("status.environments", json!([{"branch": "qa", "phase": phase}]));
        gate("success").is(Healthy);
        gate("pending").is(Progressing).says("qa");
        gate("failure").is(Degraded);
        gate("failure").when("Ready=True@1").is(Progressing);
        ready("ArgoCDCommitStatus").is(Degraded).says("no Application");
        ready("CommitStatus").phase("failure").is(Healthy);
        ready("PullRequest").when("Ready=False/ReconciliationError: denied").is(Degraded).says("denied");
    }

    #[test]
    fn promotion() {
        let policy = |status| ready("ChangeTransferPolicy").set("status", status).when("Ready=True");
        policy(environment("a", "a")).is(Healthy);
        policy(environment("", "")).is(Progressing);
        policy(environment("a", "b")).is(Progressing).says("soak: pending");
        let both = json!([environment("b", "b"), environment("a", "a")]);
        let strategy = ready("PromotionStrategy").set("status.environments", both);
        strategy.is(Progressing).says("another commit");
        strategy.set("status.environments.1.proposed.note.drySha", "b").is(Healthy);
    }
}

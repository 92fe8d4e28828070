//! Keptn: `lifecycle.keptn.sh/v1`, `metrics.keptn.sh/v1`, `options.keptn.sh/v1alpha1`.

use crate::prelude::*;

const LIFECYCLE: &str = "lifecycle.keptn.sh";
const METRICS: &str = "metrics.keptn.sh";

pub const KINDS: &[Kind] = &[
    kind(
        LIFECYCLE,
        "KeptnAppVersion|KeptnTask|KeptnWorkloadInstance|KeptnWorkloadVersion",
        &Run(state("status.status")),
    ),
    kind(LIFECYCLE, "KeptnEvaluation", &Run(state("status.overallStatus"))),
    kind(LIFECYCLE, "KeptnApp|KeptnWorkload", &(VERSIONED, agrees("spec.version", "status.currentVersion"))),
    kind(LIFECYCLE, "KeptnAppContext|KeptnEvaluationDefinition|KeptnTaskDefinition", &Quiet),
    kind(METRICS, "Analysis", &Run(Logic(analysis))),
    kind(METRICS, "KeptnMetric", &(present("status.errMsg", Degraded), present("status.value", Healthy))),
    kind(METRICS, "AnalysisDefinition|AnalysisValueTemplate|KeptnMetricsProvider", &Quiet),
    kind("options.keptn.sh", "KeptnConfig", &Quiet),
];

/// These only create an object for each version, which has the health.
const VERSIONED: Present = present("status.currentVersion", Healthy);

/// `Warning` is a failed check that does not block; `Deprecated` was overtaken by a newer revision.
const fn state(path: &'static str) -> Phase {
    phase(path).healthy("Succeeded|Warning").progressing("Pending|Progressing").failed("Failed|Deprecated")
}

fn analysis(analysis: &Object) -> Verdict {
    let status = analysis.at("status");
    if status.get("state").text() != "Completed" {
        phase("status.state").progressing("Pending|Progressing").judge(analysis)
    } else if status.get("pass").is_true() {
        Verdict::healthy().reason("Passed").message("the score meets its target")
    } else if status.get("warning").is_true() {
        Verdict::healthy().reason("Warning").message("the score meets only its warning target")
    } else {
        Verdict::failed().reason("NotPassed").message("the score misses its target")
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn lifecycle() {
        let task = object("lifecycle.keptn.sh/v1 KeptnTask");
        task.set("status.status", "Pending").is(Progressing);
        task.set("status.status", "Succeeded").is(Healthy).finished(true);
        object("lifecycle.keptn.sh/v1 KeptnEvaluation").set("status.overallStatus", "Failed").is(Failed);
        let app = object("lifecycle.keptn.sh/v1 KeptnApp").set("spec.version", "2");
        app.set("status.currentVersion", "1").is(Progressing);
        app.set("status.currentVersion", "2").is(Healthy);
    }

    #[test]
    fn metrics() {
        let analysis = object("metrics.keptn.sh/v1 Analysis").set("status.state", "Completed");
        analysis.is(Failed);
        analysis.set("status.warning", true).is(Healthy);
        analysis.set("status.state", "Progressing").is(Progressing);
        let metric = object("metrics.keptn.sh/v1 KeptnMetric").set("status.value", "4");
        metric.is(Healthy);
        metric.set("status.errMsg", "no route").is(Degraded).says("no route");
    }
}

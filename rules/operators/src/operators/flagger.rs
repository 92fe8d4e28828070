//! Flagger: `flagger.app/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] =
    &[kind("flagger.app", "Canary", &Logic(canary)), kind("flagger.app", "AlertProvider|MetricTemplate", &Quiet)];

/// The waiting phases poll a gate that someone must open. A failed analysis is not run again until the target changes.
const PHASE: Phase = phase("status.phase")
    .healthy("Initialized|Succeeded")
    .progressing("Initializing|Progressing|Promoting|Finalising")
    .suspended("Waiting|WaitingPromotion")
    .failed("Failed")
    .terminating("Terminating|Terminated");

fn canary(canary: &Object) -> Verdict {
    let verdict = PHASE.judge(canary);
    // The primary serves throughout an analysis.
    let serving = !one_of("NotReported|Initializing|Terminat*", &verdict.reason);
    match canary.condition("Promoted").filter(|promoted| !promoted.message.is_empty()) {
        Some(promoted) => verdict.message(promoted.message).serving(serving),
        None => verdict.serving(serving),
    }
}

#[test]
fn phases() {
    use crate::testing::*;
    let it = object("flagger.app/v1beta1 Canary");
    it.phase("Initializing").is(Progressing).serving(false);
    it.phase("Promoting").is(Progressing).serving(true);
    it.phase("WaitingPromotion").is(Suspended);
    it.phase("Succeeded").is(Healthy).finished(false);
    it.phase("Failed").when("Promoted=False/Failed: analysis failed").is(Failed).says("analysis failed");
}

//! Volcano: `batch.volcano.sh/v1alpha1`, `flow.volcano.sh/v1alpha1`, `scheduling.volcano.sh/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("batch.volcano.sh", "Job", &Run(JOB)),
    kind("batch.volcano.sh", "CronJob", &unless_parked("spec.suspend", "true", Quiet))
        .checks(Checks::ALL.skip_paused()),
    kind("flow.volcano.sh", "JobFlow", &Run(JOB)),
    kind("flow.volcano.sh", "JobTemplate", &Quiet),
    kind("scheduling.volcano.sh", "PodGroup", &POD_GROUP),
    kind(
        "scheduling.volcano.sh",
        "Queue",
        &phase("status.state").healthy("Open").progressing("Closing").suspended("Closed"),
    ),
];

/// An aborted job can be resumed; a terminated one cannot.
const JOB: Phase = phase("status.state.phase")
    .message("status.state.message")
    .healthy("Completed|Succeed")
    .progressing("Pending|Running|Restarting|Completing|Aborting|Terminating")
    .suspended("Aborted")
    .failed("Failed|Terminated");

/// `Unknown` means that some of the gang runs and the rest cannot be scheduled.
const POD_GROUP: Phase =
    phase("status.phase").healthy("Running|Completed").progressing("Pending|Inqueue").degraded("Unknown");

#[test]
fn phases() {
    use crate::testing::*;
    let job = |phase: &str| object("batch.volcano.sh/v1alpha1 Job").set("status.state.phase", phase);
    job("Running").is(Progressing);
    job("Completed").is(Healthy).finished(true);
    job("Aborted").is(Suspended);
    job("Terminated").is(Failed);
    object("scheduling.volcano.sh/v1beta1 PodGroup").phase("Unknown").is(Degraded);
    object("scheduling.volcano.sh/v1beta1 Queue").set("status.state", "Open").is(Healthy);
}

//! JobSet: `jobset.x-k8s.io/v1alpha2`.

use crate::prelude::*;

pub const KINDS: &[Kind] =
    &[kind("jobset.x-k8s.io", "JobSet", &Run((alarm("Completed", Healthy), alarm("Failed", Failed))))];

#[test]
fn job_set() {
    use crate::testing::*;
    let it = object("jobset.x-k8s.io/v1alpha2 JobSet");
    it.when("StartupPolicyCompleted=True").is(Progressing);
    it.when("Completed=True/AllJobsCompleted").is(Healthy).finished(true);
    it.when("Failed=True/ReachedMaxRestarts").is(Failed).finished(true);
}

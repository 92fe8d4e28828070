//! Knative Serving: `serving.knative.dev/v1`, DomainMapping `v1beta1`.

use crate::prelude::*;

const GROUP: &str = "serving.knative.dev";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Configuration|DomainMapping|Route|Service", &KNATIVE).needs_observed_generation(),
    // Past its deadline a Revision is scaled to zero, and not tried again.
    kind(GROUP, "Revision", &KNATIVE.failed("ProgressDeadlineExceeded")).needs_observed_generation(),
];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn serving() {
        let service = object("serving.knative.dev/v1 Service");
        service.when("Ready=Unknown/RevisionMissing").is(Progressing);
        service.when("Ready=False/RevisionFailed: exits with 1").is(Degraded).says("exits with 1");
        let revision = object("serving.knative.dev/v1 Revision");
        revision.when("Ready=True; Active=False/NoTraffic").is(Healthy);
        revision.when("Ready=False/ProgressDeadlineExceeded").is(Failed);
    }
}

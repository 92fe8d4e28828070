//! Knative: `serving.knative.dev/v1`, DomainMapping `v1beta1`; Eventing's groups at `v1`, its newer kinds at
//! `v1alpha1`; `operator.knative.dev/v1beta1`.

use crate::prelude::*;

const GROUP: &str = "serving.knative.dev";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Configuration|DomainMapping|Route|Service", &KNATIVE).needs_observed_generation(),
    // Past its deadline a Revision is scaled to zero, and not tried again.
    kind(GROUP, "Revision", &KNATIVE.failed("ProgressDeadlineExceeded")).needs_observed_generation(),
    kind("eventing.knative.dev", "Broker|EventPolicy|EventTransform|RequestReply|Trigger", &EVENTING),
    kind("eventing.knative.dev", "EventType", &(Quiet, EVENTING.optional())),
    kind("flows.knative.dev", "Parallel|Sequence", &EVENTING),
    kind("messaging.knative.dev", "Channel|InMemoryChannel|Subscription", &EVENTING),
    kind("sinks.knative.dev", "IntegrationSink|JobSink", &EVENTING),
    kind("sources.knative.dev", "ApiServerSource|ContainerSource|IntegrationSource|PingSource|SinkBinding", &EVENTING),
    // `NotReady` and `Installing` are steps of an installation.
    kind(
        "operator.knative.dev",
        "KnativeEventing|KnativeServing",
        &KNATIVE.otherwise(Progressing).degraded("Error|*Failed"),
    ),
];

/// Eventing also says `False` while it waits for another object.
const EVENTING: Conditions =
    KNATIVE.progressing("*NotReady|*NotConfigured|*Unavailable|*mptyHostname|emptyAddress|NoAddress");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn eventing_and_operator() {
        let trigger = object("eventing.knative.dev/v1 Trigger");
        trigger.when("Ready=True").is(Healthy);
        trigger.when("Ready=False/BrokerDoesNotExist").is(Degraded);
        object("flows.knative.dev/v1 Sequence").when("Ready=False/ChannelsNotReady").is(Progressing);
        let serving = object("operator.knative.dev/v1beta1 KnativeServing");
        serving.when("Ready=False/NotReady: Waiting on deployments").is(Progressing);
        serving.when("Ready=False/Error: Install failed").is(Degraded);
    }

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

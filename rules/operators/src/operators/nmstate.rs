//! Kubernetes NMState: `nmstate.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("nmstate.io", "NodeNetworkConfigurationPolicy", &POLICY)];

/// A policy records no generation, so a failure may be that of an older spec and is not `failed`.
const POLICY: Shared = &(
    alarm("Degraded", Degraded),
    alarm("Progressing", Progressing),
    ready("Available").progressing("ConfigurationProgressing").suspended("NoMatchingNode"),
);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn policy() {
        let it = object("nmstate.io/v1 NodeNetworkConfigurationPolicy");
        it.when("Available=True; Degraded=False").is(Healthy);
        it.when("Available=Unknown; Progressing=True").is(Progressing);
        it.when("Available=False/NoMatchingNode").is(Suspended);
        it.when("Available=False; Degraded=True/FailedToConfigure: 1/3 nodes failed").is(Degraded).says("1/3");
    }
}

//! MetalLB: `metallb.io/v1beta1` and `v1beta2`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("metallb.io", "BFDProfile|BGPAdvertisement|BGPPeer|Community|IPAddressPool|L2Advertisement", &Quiet),
    kind("metallb.io", "ConfigurationState", &RESULT),
];

const RESULT: Phase =
    phase("status.result").message("status.errorSummary").healthy("Valid").progressing("Unknown").degraded("Invalid");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_the_configuration_state_reports() {
        object("metallb.io/v1beta1 IPAddressPool").is(Healthy);
        let status = json!({"result": "Invalid", "errorSummary": "pools overlap"});
        object("metallb.io/v1beta1 ConfigurationState").set("status", status).is(Degraded).says("overlap");
    }
}

//! Cilium: `cilium.io/v2` and `v2alpha1`.

use crate::prelude::*;

const GROUP: &str = "cilium.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "CiliumClusterwideNetworkPolicy|CiliumNetworkPolicy", &(Quiet, ready("Valid").optional())),
    kind(
        GROUP,
        "CiliumBGPClusterConfig|CiliumBGPPeerConfig|CiliumL2AnnouncementPolicy|CiliumLoadBalancerIPPool",
        &(Quiet, FAULTS),
    ),
    kind(
        GROUP,
        "CiliumBGPAdvertisement|CiliumBGPNodeConfigOverride|CiliumBGPPeeringPolicy|CiliumCIDRGroup|\
         CiliumClusterwideEnvoyConfig|CiliumEgressGatewayPolicy|CiliumEnvoyConfig|CiliumLocalRedirectPolicy|\
         CiliumNodeConfig|CiliumPodIPPool",
        &Quiet,
    ),
];

const FAULTS: Conditions = alarm(
    "cilium.io/ConflictingClusterConfig|cilium.io/MissingAuthSecret|cilium.io/MissingPeerConfigs|\
     cilium.io/NoMatchingNode|cilium.io/PoolConflict|io.cilium/bad-node-selector|io.cilium/bad-service-selector|\
     io.cilium/conflict",
    Degraded,
);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn quiet_unless_it_objects() {
        let policy = object("cilium.io/v2 CiliumNetworkPolicy");
        policy.is(Healthy);
        policy.when("Valid=False: bad port").is(Degraded).says("bad port");
        let pool = object("cilium.io/v2 CiliumLoadBalancerIPPool");
        pool.when("cilium.io/PoolConflict=False").is(Healthy);
        pool.when("cilium.io/PoolConflict=True").is(Degraded);
    }
}

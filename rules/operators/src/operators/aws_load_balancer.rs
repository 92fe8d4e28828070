//! AWS Load Balancer Controller: `v1beta1` of `elbv2.k8s.aws`, `gateway.k8s.aws` and `aga.k8s.aws`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    // The generation is recorded after a success, and errors go only to events.
    kind("elbv2.k8s.aws", "TargetGroupBinding", &Quiet).needs_observed_generation(),
    kind("elbv2.k8s.aws", "ALBTargetControlConfig|IngressClassParams", &Quiet),
    kind("gateway.k8s.aws", "LoadBalancerConfiguration|TargetGroupConfiguration", &Quiet),
    kind("gateway.k8s.aws", "ListenerRuleConfiguration", &phase("status.accepted").healthy("true").degraded("false")),
    kind(
        "aga.k8s.aws",
        "GlobalAccelerator",
        &ready("Ready").progressing("AcceleratorProvisioning").terminating("AcceleratorDisabling|AcceleratorDeleting"),
    ),
];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn target_group_binding() {
        let it = object("elbv2.k8s.aws/v1beta1 TargetGroupBinding");
        it.is(Progressing);
        it.set("status.observedGeneration", 2).is(Healthy);
        it.set("status.observedGeneration", 1).is(Progressing);
    }

    #[test]
    fn others() {
        object("elbv2.k8s.aws/v1beta1 IngressClassParams").is(Healthy);
        object("gateway.k8s.aws/v1beta1 ListenerRuleConfiguration").set("status.accepted", false).is(Degraded);
        object("aga.k8s.aws/v1beta1 GlobalAccelerator").when("Ready=False/AcceleratorProvisioning").is(Progressing);
    }
}

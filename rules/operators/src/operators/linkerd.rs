//! Linkerd: `policy.linkerd.io` (`v1alpha1` to `v1beta3`), `linkerd.io/v1alpha2`, `workload.linkerd.io/v1beta1` and
//! `multicluster.linkerd.io/v1alpha3`.

use crate::prelude::*;

const POLICY: &str = "policy.linkerd.io";

pub const KINDS: &[Kind] = &[
    kind(POLICY, "AuthorizationPolicy|MeshTLSAuthentication|NetworkAuthentication|Server|ServerAuthorization", &Quiet),
    kind(POLICY, "EgressNetwork|HTTPLocalRateLimitPolicy", &ready("Accepted")),
    kind(POLICY, "HTTPRoute", &Parents),
    kind("linkerd.io", "ServiceProfile", &Quiet),
    kind("workload.linkerd.io", "ExternalWorkload", &ready("Ready")),
    // A link lists only the services that it has found to mirror.
    kind(
        "multicluster.linkerd.io",
        "Link",
        &(Quiet, each("status.mirrorServices", MIRRORED), each("status.federatedServices", MIRRORED)),
    ),
];

const MIRRORED: &[Conditions] = &[ready("Mirrored").optional()];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn policies() {
        object("policy.linkerd.io/v1beta3 Server").is(Healthy);
        let limit = object("policy.linkerd.io/v1alpha1 HTTPLocalRateLimitPolicy");
        limit.when("Accepted=True").is(Healthy);
        limit.when("Accepted=False/NoMatchingTarget").is(Degraded);
    }

    #[test]
    fn a_route_of_a_service() {
        let parent = |group| json!({"group": group, "kind": "Service", "name": "web", "port": 80});
        for kind in ["policy.linkerd.io/v1beta3 HTTPRoute", "gateway.networking.k8s.io/v1 HTTPRoute"] {
            for group in ["", "core"] {
                let it = object(kind).set("spec.parentRefs", json!([parent(group)]));
                let reported = |text| {
                    it.set("status.parents", json!([{"parentRef": parent("core"), "conditions": conditions(text)}]))
                };
                reported("Accepted=True").is(Healthy);
                reported("Accepted=False/NoMatchingParent").is(Degraded);
            }
        }
    }

    #[test]
    fn link() {
        let it = object("multicluster.linkerd.io/v1alpha3 Link");
        it.is(Healthy);
        it.set("status.mirrorServices", json!([{"conditions": conditions("Mirrored=False/Error")}])).is(Degraded);
    }
}

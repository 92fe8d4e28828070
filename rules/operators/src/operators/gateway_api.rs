//! Gateway API: `gateway.networking.k8s.io/v1` and `v1alpha2`, `gateway.networking.x-k8s.io/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "gateway.networking.k8s.io";
const EXPERIMENTAL: &str = "gateway.networking.x-k8s.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "GatewayClass", &ACCEPTED),
    kind(GROUP, "Gateway|ListenerSet", &GATEWAY),
    kind(GROUP, "GRPCRoute|HTTPRoute|TCPRoute|TLSRoute|UDPRoute", &Parents),
    kind(GROUP, "BackendLBPolicy|BackendTLSPolicy", &each("status.ancestors", ATTACHED)),
    kind(GROUP, "ReferenceGrant", &Quiet),
    kind(EXPERIMENTAL, "XMesh", &ACCEPTED),
    kind(EXPERIMENTAL, "XListenerSet", &GATEWAY),
    kind(EXPERIMENTAL, "XBackendTrafficPolicy", &each("status.ancestors", ATTACHED)),
];

const ACCEPTED: Conditions = ready("Accepted").progressing("Pending|Waiting|NotReconciled");
const PROGRAMMED: Conditions =
    ready("Programmed").otherwise(Progressing).degraded("*Invalid*|*NotValid|AddressNotUsable");
const RESOLVED: Conditions = ready("ResolvedRefs").optional();

/// A Gateway stays programmed while some of its listeners are broken.
const GATEWAY: Shared = &(
    PROGRAMMED.serving(),
    ACCEPTED,
    RESOLVED,
    each("status.listeners", &[ACCEPTED.optional(), RESOLVED, alarm("Conflicted", Degraded), PROGRAMMED.optional()]),
);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn gateway() {
        let it = object("gateway.networking.k8s.io/v1 Gateway");
        it.when("Accepted=True; Programmed=False/AddressNotAssigned").is(Progressing);
        it.when("Accepted=False/InvalidParameters; Programmed=Unknown").is(Degraded);
        let up = it.when("Accepted=True; Programmed=True");
        up.is(Healthy);
        let listeners = json!([{"name": "https", "conditions": conditions("ResolvedRefs=False: no Secret")}]);
        up.set("status.listeners", listeners).is(Degraded).says("https: no Secret").serving(true);
    }

    #[test]
    fn a_route_answers_to_the_parents_that_it_names() {
        let parent =
            |name, text| json!({"parentRef": {"name": name, "namespace": "shop"}, "conditions": conditions(text)});
        let orphan = object("gateway.networking.k8s.io/v1 HTTPRoute");
        orphan.is(Unknown);
        let it = orphan.set("spec.parentRefs", json!([{"name": "front"}]));
        let reported = |parents: &[Value]| it.set("status.parents", parents);
        reported(&[parent("old", "Accepted=False@1"), parent("front", "Accepted=True")]).is(Healthy);
        reported(&[parent("old", "Accepted=True")]).is(Progressing).says("front");
        reported(&[parent("front", "Accepted=True@1")]).is(Progressing);
        reported(&[parent("front", "Accepted=True; ResolvedRefs=False/BackendNotFound")]).is(Degraded);
    }

    #[test]
    fn policy() {
        let it = object("gateway.networking.k8s.io/v1 BackendTLSPolicy");
        it.is(Progressing);
        it.set("status.ancestors", json!([{"conditions": conditions("Accepted=True")}])).is(Healthy);
    }
}

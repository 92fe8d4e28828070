//! Envoy Gateway: `gateway.envoyproxy.io/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "gateway.envoyproxy.io";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "BackendTrafficPolicy|ClientTrafficPolicy|EnvoyExtensionPolicy|EnvoyPatchPolicy|SecurityPolicy",
        &ANCESTORS,
    ),
    kind(GROUP, "Backend", &(ready("Accepted"), alarm("Invalid", Degraded))),
    kind(GROUP, "EnvoyProxy|HTTPRouteFilter", &(Quiet, ANCESTORS)),
];

const ANCESTORS: Each = each("status.ancestors", ATTACHED);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn policy() {
        let it = object("gateway.envoyproxy.io/v1alpha1 EnvoyPatchPolicy");
        let when = |text| it.set("status.ancestors", json!([{"conditions": conditions(text)}]));
        when("Accepted=True; Programmed=True").is(Healthy);
        when("Accepted=True; Programmed=False/Invalid").is(Degraded);
        object("gateway.envoyproxy.io/v1alpha1 EnvoyProxy").is(Healthy);
    }
}

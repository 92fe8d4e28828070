//! Airlock Microgateway: `microgateway.airlock.com/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "microgateway.airlock.com";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "AccessControlPolicy|ContentSecurityPolicy|CustomResponsePolicy|EnvoyExtensionPolicy|ICAPPolicy|\
         LogMaskingPolicy|RateLimitPolicy",
        &each("status.ancestors", ATTACHED),
    ),
    kind(
        GROUP,
        "APIProtection|CSRFProtection|CustomResponse|DenyRules|EnvoyCluster|EnvoyHTTPFilter|GatewayParameters|GraphQL|\
         HeaderRewrites|ICAPProvider|IdentityPropagation|JWKS|JWT|Limits|OIDCProvider|OIDCRelyingParty|OpenAPI|\
         Parser|RedisProvider|SessionHandling|Telemetry|TokenExchange",
        &Quiet,
    ),
];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn policies_report_and_their_parts_do_not() {
        let it = object("microgateway.airlock.com/v1alpha1 RateLimitPolicy");
        let when = |text| it.set("status.ancestors", json!([{"conditions": conditions(text)}]));
        when("Accepted=True").is(Healthy);
        when("Accepted=False/Conflicted").is(Degraded);
        object("microgateway.airlock.com/v1alpha1 DenyRules").is(Healthy);
    }
}

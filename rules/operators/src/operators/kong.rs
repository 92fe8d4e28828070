//! Kong Ingress Controller and Kong Operator: `configuration.konghq.com` (`v1`, `v1beta1`, `v1alpha1`).

use crate::prelude::*;

const GROUP: &str = "configuration.konghq.com";

pub const KINDS: &[Kind] = &[
    kind(
        GROUP,
        "KongCACertificate|KongCertificate|KongConsumer|KongConsumerGroup|KongCredentialACL|\
         KongCredentialAPIKey|KongCredentialBasicAuth|KongCredentialHMAC|KongCredentialJWT|KongCustomEntity|\
         KongDataPlaneClientCertificate|KongKey|KongKeySet|KongPluginBinding|KongRoute|KongSNI|KongService|\
         KongTarget|KongUpstream|KongVault",
        &ready("Programmed").progressing("Pending"),
    ),
    kind(GROUP, "KongClusterPlugin|KongPlugin", &(Quiet, Reading("", rejected))),
    kind(GROUP, "KongUpstreamPolicy", &(Quiet, each("status.ancestors", ATTACHED))),
    kind(GROUP, "IngressClassParameters", &Quiet),
];

/// A plugin that is in effect can keep an empty status, or the CRD's default of `Pending`, for good.
fn rejected(plugin: &Object) -> Option<Verdict> {
    let programmed = plugin.condition("Programmed").filter(|it| it.is_false() && it.reason != "Pending")?;
    Some(Verdict::degraded().because(programmed))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn plugin() {
        let it = object("configuration.konghq.com/v1 KongPlugin");
        it.is(Healthy);
        it.when("Programmed=Unknown/Pending").is(Healthy);
        it.when("Programmed=False/Invalid: no such field").is(Degraded).says("no such field");
    }

    #[test]
    fn consumer() {
        let it = object("configuration.konghq.com/v1 KongConsumer");
        it.when("Programmed=False/Pending").is(Progressing);
        it.when("Programmed=False/Invalid").is(Degraded);
        it.when("Programmed=True").is(Healthy);
    }
}

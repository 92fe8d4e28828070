//! Proclaim: `proclaim.dogmatiq.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("proclaim.dogmatiq.io", "DNSSDServiceInstance", &INSTANCE)];

const INSTANCE: Shared = &(
    // Records take a while to spread.
    ready("Discoverable").otherwise(Progressing).degraded("*Error"),
    ready("Adopted|Advertised").optional().degraded("*Error"),
);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn instance() {
        let it = object("proclaim.dogmatiq.io/v1 DNSSDServiceInstance");
        it.when("Adopted=True; Advertised=True; Discoverable=True").is(Healthy);
        it.when("Advertised=True; Discoverable=False/NegativeBrowseResult").is(Progressing);
        it.when("Advertised=Unknown/AdvertiseError").is(Degraded);
        it.when("Adopted=False/InstanceIgnored").is(Degraded);
    }
}

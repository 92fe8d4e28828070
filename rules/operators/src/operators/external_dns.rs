//! ExternalDNS: `externaldns.k8s.io/v1alpha1`. It reports only the generation that it has read.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("externaldns.k8s.io", "DNSEndpoint", &Quiet).needs_observed_generation()];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn endpoint() {
        let it = object("externaldns.k8s.io/v1alpha1 DNSEndpoint");
        it.is(Progressing);
        it.when("Ready=True@1").is(Progressing);
        it.set("status.observedGeneration", 2).is(Healthy);
    }
}

//! Sealed Secrets: `bitnami.com/v1alpha1`. 1Password: `onepassword.com/v1`. Secrets Store CSI Driver:
//! `secrets-store.csi.x-k8s.io/v1`.

use crate::prelude::*;

const CSI: &str = "secrets-store.csi.x-k8s.io";

pub const KINDS: &[Kind] = &[
    kind("bitnami.com", "SealedSecret", &ready("Synced")),
    kind("onepassword.com", "OnePasswordItem", &ready("Ready")),
    kind(CSI, "SecretProviderClass", &Quiet),
    kind(CSI, "SecretProviderClassPodStatus", &phase("status.mounted").healthy("true").progressing("false")),
];

#[test]
fn secrets() {
    use crate::testing::*;
    let sealed = object("bitnami.com/v1alpha1 SealedSecret");
    sealed.when("Synced=True").is(Healthy);
    sealed.when("Synced=False: no key could decrypt").is(Degraded).says("decrypt");
    object("onepassword.com/v1 OnePasswordItem").when("Ready=False").is(Degraded);
    object("secrets-store.csi.x-k8s.io/v1 SecretProviderClassPodStatus").set("status.mounted", true).is(Healthy);
}

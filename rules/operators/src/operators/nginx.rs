//! F5 NGINX Ingress Controller: `k8s.nginx.org/v1`, and `v1beta1` of App Protect's groups.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("k8s.nginx.org", "Policy|TransportServer|VirtualServer|VirtualServerRoute", &STATE),
    kind("k8s.nginx.org", "GlobalConfiguration", &Quiet),
    kind("appprotect.f5.com", "APLogConf|APPolicy|APUserSig", &Quiet),
    kind("appprotectdos.f5.com", "APDosLogConf|APDosPolicy|DosProtectedResource", &Quiet),
];

/// `Warning` means that a part, such as a missing Secret or route, was left out.
const STATE: Phase = phase("status.state").healthy("Valid").degraded("Warning|Invalid");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn virtual_server() {
        let it = object("k8s.nginx.org/v1 VirtualServer");
        it.is(Progressing);
        it.each_word("status.state", &[("Valid", Healthy), ("Warning|Invalid", Degraded)]);
        object("k8s.nginx.org/v1 GlobalConfiguration").is(Healthy);
    }
}

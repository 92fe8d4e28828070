//! Traefik Proxy: `traefik.io/v1alpha1`. None of its kinds has a status.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind(
    "traefik.io",
    "IngressRoute|IngressRouteTCP|IngressRouteUDP|Middleware|MiddlewareTCP|ServersTransport|ServersTransportTCP|\
     TLSOption|TLSStore|TraefikService",
    &Quiet,
)];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_route_is_quiet() {
        object("traefik.io/v1alpha1 IngressRoute").is(Healthy);
    }
}

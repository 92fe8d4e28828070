//! Service, Ingress and ServiceCIDR.

use crate::not_reported;
use crate::text::or;
use kubehale_sdk::{Object, Verdict};

pub fn service(service: &Object) -> Verdict {
    if service.at("spec.type").text() != "LoadBalancer" {
        return Verdict::healthy().reason("Exists");
    }
    // Someone outside Kubernetes routes these, and no status will ever say so.
    let external = || service.at("spec.externalIPs").items().find_map(|address| address.as_str()).map(reachable);
    load_balancer(service).or_else(external).unwrap_or_else(|| no_address("waiting for a load balancer's address"))
}

pub fn ingress(ingress: &Object) -> Verdict {
    load_balancer(ingress).unwrap_or_else(|| {
        no_address(
            "waiting for an address; if its controller publishes none, bind Ingress to builtin:always-healthy in kubehale.yaml",
        )
    })
}

fn load_balancer(object: &Object) -> Option<Verdict> {
    let mut points = object.at("status.loadBalancer.ingress").items();
    let mut ports = points.clone().flat_map(|point| point.get("ports").items());
    if let Some(port) = ports.find(|port| !port.get("error").text().is_empty()) {
        let message = format!("port {}: {}", port.get("port").count(), port.get("error").text());
        return Some(Verdict::degraded().reason("LoadBalancerPortsError").message(message));
    }
    // Some controllers publish an entry with no address in it, to say that they serve the object.
    let point = points.next()?;
    Some(reachable(or(point.get("hostname").text(), point.get("ip").text())))
}

fn reachable(address: &str) -> Verdict {
    let message =
        if address.is_empty() { "served, with no address given".to_owned() } else { ["at ", address].concat() };
    Verdict::healthy().reason("AddressAssigned").message(message)
}

fn no_address(message: &str) -> Verdict {
    Verdict::progressing().reason("NoAddress").message(message)
}

pub fn service_cidr(range: &Object) -> Verdict {
    match range.condition("Ready") {
        Some(ready) if ready.is_true() => Verdict::healthy().because(ready),
        Some(ready) => Verdict::progressing().because(ready),
        None => not_reported(),
    }
}

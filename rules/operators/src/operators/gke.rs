//! Google Kubernetes Engine's networking kinds: `networking.gke.io/v1`.

use crate::prelude::*;

const GROUP: &str = "networking.gke.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "ManagedCertificate", &(CERTIFICATE, Veto(failing_domain))),
    kind(
        GROUP,
        "GCPAuthzPolicy|GCPBackendPolicy|GCPClientTLSPolicy|GCPGatewayPolicy|GCPRoutingExtension|GCPServerTLSPolicy|\
         GCPSessionAffinityPolicy|GCPTrafficDistributionPolicy|GCPTrafficExtension|HealthCheckPolicy",
        &(TAKEN, REFUSED, each("status.ancestors", &[TAKEN, REFUSED])),
    ),
    kind(GROUP, "FrontendConfig", &Quiet),
    kind("cloud.google.com", "BackendConfig", &Quiet),
];

// Older policies say `Attached` of themselves, newer ones `Accepted` for each ancestor.
const TAKEN: Conditions = alarm("Accepted|Attached", Healthy);
const REFUSED: Conditions = ready("Accepted|Attached|ResolvedRefs").optional();

const CERTIFICATE: Phase = phase("status.certificateStatus")
    .healthy("Active")
    .progressing("Provisioning")
    .degraded("ProvisioningFailed|RenewalFailed")
    .failed("ProvisioningFailedPermanently");

fn failing_domain(certificate: &Object) -> Option<Verdict> {
    let mut domains = certificate
        .at("status.domainStatus")
        .items()
        .map(|entry| (entry.get("domain").text(), entry.get("status").text()));
    let (domain, status) = domains.find(|(_, status)| status.starts_with("Failed"))?;
    Some(Verdict::degraded().reason(status).message([domain, " is ", status].concat()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn certificate() {
        let state = |word| object("networking.gke.io/v1 ManagedCertificate").set("status.certificateStatus", word);
        state("Active").is(Healthy);
        state("Provisioning").is(Progressing);
        let domains = json!([{"domain": "shop.example", "status": "FailedNotVisible"}]);
        state("Provisioning").set("status.domainStatus", domains).is(Degraded).says("shop.example");
        state("ProvisioningFailedPermanently").is(Failed);
    }

    #[test]
    fn policy() {
        let it = object("networking.gke.io/v1 HealthCheckPolicy");
        it.is(Progressing);
        it.when("Attached=True").is(Healthy);
        it.when("Attached=False/TargetNotFound").is(Degraded);
    }
}

//! Calico: `projectcalico.org/v3`, `crd.projectcalico.org/v1`, and the Tigera operator (`operator.tigera.io/v1`).

use crate::prelude::*;

const OPERATOR: &str = "operator.tigera.io";

pub const KINDS: &[Kind] = &[
    kind(
        "crd.projectcalico.org|projectcalico.org",
        "BGPConfiguration|BGPFilter|BGPPeer|BlockAffinity|ClusterInformation|FelixConfiguration|\
         GlobalNetworkPolicy|GlobalNetworkSet|HostEndpoint|IPPool|IPReservation|KubeControllersConfiguration|\
         NetworkPolicy|NetworkSet|StagedGlobalNetworkPolicy|StagedKubernetesNetworkPolicy|StagedNetworkPolicy|\
         Tier",
        &Quiet,
    ),
    kind(
        OPERATOR,
        "APIServer|ApplicationLayer|Authentication|Installation|IntrusionDetection|Istio|LogCollector|\
         ManagementClusterConnection|Manager|Monitor|PacketCaptureAPI",
        &(UNSETTLED, ready("Ready").otherwise(Progressing).serving()),
    ),
    kind(OPERATOR, "TigeraStatus", &COMPONENT),
    kind(OPERATOR, "Goldmane|Whisker", &Reading("", by_its_tigera_status)).looks_up(&[Lookup {
        group: OPERATOR,
        kind: "TigeraStatus",
        reads: "status.conditions",
    }]),
    kind(OPERATOR, "ImageSet|ManagementCluster|TLSPassThroughRoute|TLSTerminatedRoute", &Quiet),
];

/// The operator also says `Degraded` while it waits for another component.
const UNSETTLED: Shared =
    &(alarm("Degraded", Degraded).progressing("ResourceNotReady"), alarm("Progressing", Progressing));
const COMPONENT: Shared = &(UNSETTLED, ready("Available").otherwise(Progressing).serving());

/// The operator does not copy these components' conditions to them.
fn by_its_tigera_status(component: &Object) -> Option<Verdict> {
    let name = component.kind().to_ascii_lowercase();
    let report = lookup("operator.tigera.io/v1", "TigeraStatus", Select::Named(&name))?.next()?;
    // Its conditions name the component's generation.
    let list = report.at("status.conditions");
    let stale = component.condition_in(list, "Available").filter(|available| available.is_stale());
    stale.map(|stale| Verdict::progressing().because(stale)).or_else(|| COMPONENT.check(&report))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn configuration_is_quiet() {
        object("projectcalico.org/v3 GlobalNetworkPolicy").is(Healthy);
        object("crd.projectcalico.org/v1 IPPool").is(Healthy);
    }

    #[test]
    fn installation() {
        let it = object("operator.tigera.io/v1 Installation");
        it.is(Progressing);
        it.when("Ready=True; Degraded=False; Progressing=False").is(Healthy);
        it.when("Ready=True; Progressing=True").is(Progressing).serving(true);
        it.when("Ready=False; Degraded=True/ResourceNotReady").is(Progressing);
        it.when("Ready=False; Degraded=True/PodFailure: crash loop").is(Degraded).says("crash loop");
    }

    #[test]
    fn a_component_with_no_conditions() {
        let it = object("operator.tigera.io/v1 Whisker");
        let report = object("operator.tigera.io/v1 TigeraStatus").set("metadata.name", "whisker");
        it.is(Progressing);
        it.beside(&report.when("Available=True")).is(Healthy);
        it.beside(&report.when("Available=True@1").set("metadata.generation", 1)).is(Progressing);
        it.beside(&report.when("Available=False; Degraded=True/PodFailure")).is(Degraded);
    }
}

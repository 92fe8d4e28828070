//! Istio: its configuration (`v1`), `install.istio.io/v1alpha1`, and the Sail operator (`sailoperator.io/v1`).

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind(
        "networking.istio.io",
        "DestinationRule|EnvoyFilter|Gateway|ProxyConfig|ServiceEntry|Sidecar|VirtualService|WorkloadGroup",
        &CONFIGURATION,
    ),
    kind("networking.istio.io", "WorkloadEntry", &(CONFIGURATION, ready("Healthy").optional())),
    kind("security.istio.io", "AuthorizationPolicy|PeerAuthentication|RequestAuthentication", &CONFIGURATION),
    kind("extensions.istio.io", "TrafficExtension|WasmPlugin", &CONFIGURATION),
    kind("telemetry.istio.io", "Telemetry", &CONFIGURATION),
    kind("install.istio.io", "IstioOperator", &INSTALLATION),
    kind("sailoperator.io", "Istio|IstioCNI|IstioRevision|ZTunnel", &(ready("Reconciled"), SAIL)),
    kind("sailoperator.io", "IstioRevisionTag", &ready("Reconciled")),
];

/// The status stays empty unless istiod's analysis or ambient mode is turned on.
const CONFIGURATION: Shared = &(
    Quiet,
    Veto(analysis_error),
    ready("Reconciled").optional().otherwise(Progressing),
    ready("WaypointAccepted|ZtunnelAccepted|istio.io/WaypointBound").optional().progressing("WaypointIsNotReady"),
    // One bound target of several makes it true.
    alarm("WaypointAccepted", Healthy).degraded("PartiallyInvalid"),
);
const SAIL: Conditions = ready("Ready").progressing("*NotReady");

/// Some releases write the enum's number.
const INSTALLATION: Phase = phase("status.status")
    .progressing("NONE|0|UPDATING|1|RECONCILING|2")
    .healthy("HEALTHY|3")
    .degraded("ERROR|4|ACTION_REQUIRED|5");

fn analysis_error(object: &Object) -> Option<Verdict> {
    let mut findings = object.at("status.validationMessages").items();
    let error = findings.find(|finding| finding.get("level").text().eq_ignore_ascii_case("error"))?;
    let message = ["analysis reports ", error.at("type.code").text(), " ", error.at("type.name").text()].concat();
    Some(Verdict::degraded().reason("AnalysisError").message(message.trim_end()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn configuration_is_quiet() {
        let it = object("networking.istio.io/v1 VirtualService");
        let found = |level| it.set("status.validationMessages", json!([{"level": level, "type": {"code": "IST0101"}}]));
        it.is(Healthy);
        found("WARNING").is(Healthy);
        found("ERROR").is(Degraded).says("IST0101");
    }

    #[test]
    fn ambient_mode() {
        let it = object("security.istio.io/v1 AuthorizationPolicy");
        it.when("WaypointAccepted=True/Accepted").is(Healthy);
        it.when("WaypointAccepted=True/Accepted@1").is(Progressing);
        it.when("WaypointAccepted=True/PartiallyInvalid").is(Degraded);
        it.when("WaypointAccepted=False/TargetNotFound: not bound").is(Degraded).says("not bound");
        it.when("ZtunnelAccepted=False/UnsupportedValue").is(Degraded);
        let entry = object("networking.istio.io/v1 ServiceEntry");
        entry.when("istio.io/WaypointBound=False/WaypointIsNotReady").is(Progressing);
        entry.when("istio.io/WaypointBound=False/AttachmentDenied").is(Degraded);
    }

    #[test]
    fn installation() {
        let it = object("install.istio.io/v1alpha1 IstioOperator");
        it.set("status.status", "HEALTHY").is(Healthy);
        it.set("status.status", "RECONCILING").is(Progressing);
        it.set("status.status", 4).is(Degraded);
        object("sailoperator.io/v1 Istio").when("Reconciled=True; Ready=False/IstiodNotReady").is(Progressing);
    }
}

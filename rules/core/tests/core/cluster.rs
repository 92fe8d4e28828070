use crate::support::*;
use serde_json::{Value, json};

const SCALER: &str = "HorizontalPodAutoscaler";
const CRD: &str = "CustomResourceDefinition";
const CSR: &str = "CertificateSigningRequest";

fn of_kind(kind: &str, status: Value) -> Value {
    object("v1", kind, json!({}), status)
}

/// Conditions from `Type=Status` or `Type=Status:Reason`, separated by spaces.
fn conditions(text: &str) -> Vec<Value> {
    let parse = |entry: &str| {
        let (kind, rest) = entry.split_once('=').unwrap();
        let (status, reason) = rest.split_once(':').unwrap_or((rest, ""));
        condition(kind, status, reason)
    };
    text.split(' ').map(parse).collect()
}

#[test]
fn conditions_give_one_verdict_in_any_order() {
    for (kind, text, expected) in [
        (
            SCALER,
            "AbleToScale=True ScalingActive=True ScalingLimited=True",
            "Healthy AbleToScale: 0 replicas, 0 desired",
        ),
        (SCALER, "AbleToScale=True ScalingActive=False:ScalingDisabled", "Healthy ScalingDisabled: why"),
        (SCALER, "AbleToScale=True ScalingActive=False:InvalidSelector", "Degraded InvalidSelector: why"),
        (SCALER, "AbleToScale=False:FailedGetScale ScalingActive=True", "Degraded FailedGetScale: why"),
        (SCALER, "AbleToScale=False:BackoffBoth", "Progressing BackoffBoth: why"),
        (SCALER, "AbleToScale=True ScalingActive=Unknown", "Progressing NotScaling: why"),
        (SCALER, "AbleToScale=True:SucceededRescale", "Progressing NoMetricsYet: has not read its metrics yet"),
        (CRD, "NamesAccepted=True Established=False:InvalidCABundle", "Degraded InvalidCABundle: why"),
        (CRD, "NamesAccepted=True Established=True", "Healthy Established: why"),
        (CRD, "NamesAccepted=True Established=False:Installing", "Progressing Installing: why"),
        (CRD, "NamesAccepted=False:KindConflict Established=True", "Failed KindConflict +serving: why"),
        (CRD, "NonStructuralSchema=True:Violations Established=True", "Degraded Violations +serving +tolerable: why"),
        (CRD, "Terminating=True Established=True", "Terminating Terminating: why"),
        ("APIService", "Available=True", "Healthy Available: why"),
        ("APIService", "Available=False:MissingEndpoints", "Progressing MissingEndpoints: why"),
        ("APIService", "Available=False:FailedDiscoveryCheck", "Degraded FailedDiscoveryCheck: why"),
        ("Node", "Ready=True DiskPressure=False", "Healthy Ready: why"),
        ("Node", "Ready=True DiskPressure=True", "Degraded DiskPressure +serving: why"),
        ("Node", "Ready=True NetworkUnavailable=True", "Degraded NetworkUnavailable: why"),
        ("Node", "Ready=Unknown", "Degraded NotReady: why"),
        ("PodDisruptionBudget", "DisruptionAllowed=False:SyncFailed", "Degraded SyncFailed: why"),
        ("FlowSchema", "Dangling=False:Found", "Healthy Found: why"),
        ("FlowSchema", "Dangling=True:NotFound", "Degraded NotFound: why"),
        ("ServiceCIDR", "Ready=True", "Healthy Ready: why"),
        ("ServiceCIDR", "Ready=False", "Progressing NotReady: why"),
        ("StorageVersion", "AllEncodingVersionsEqual=True:Same", "Healthy Same: why"),
        ("StorageVersion", "AllEncodingVersionsEqual=False:Mixed", "Progressing Mixed: why"),
        ("StorageVersionMigration", "Running=True", "Progressing Running: why"),
        ("StorageVersionMigration", "Running=False Succeeded=True", "Healthy Succeeded +finished: why"),
        ("StorageVersionMigration", "Failed=True", "Failed Failed +finished: why"),
        (CSR, "Approved=True", "Progressing NotIssued: waiting for its signer to issue the certificate"),
        (CSR, "Approved=True Failed=True", "Failed Failed +finished: why"),
        ("PodCertificateRequest", "Issued=True", "Healthy Issued +finished:"),
    ] {
        let mut list = conditions(text);
        check(&of_kind(kind, json!({"conditions": list})), &[], expected);
        list.reverse();
        check(&of_kind(kind, json!({"conditions": list})), &[], expected);
        assert!(summary(&of_kind(kind, Value::Null), &[]).starts_with("Progressing"), "{kind} with no status");
    }
}

#[test]
fn a_v1_autoscaler_has_its_conditions_in_an_annotation() {
    let scaler = |json: &str| of_kind(SCALER, json!({})).annotated("autoscaling.alpha.kubernetes.io/conditions", json);
    let broken = json!(conditions("AbleToScale=True ScalingActive=False:FailedGetResourceMetric"));
    check(&scaler(&broken.to_string()), &[], "Degraded FailedGetResourceMetric: why");
    check(&scaler("[{"), &[], NOT_REPORTED);
}

#[test]
fn addresses() {
    check(&of_kind("Service", json!({})), &[], "Healthy Exists:");
    let balanced = of_kind("Service", json!({})).with("spec.type", "LoadBalancer");
    check(&balanced, &[], "Progressing NoAddress: waiting for a load balancer's address");
    check(&balanced.clone().with("spec.externalIPs", ["192.0.2.1"]), &[], "Healthy AddressAssigned: at 192.0.2.1");
    let refused = balanced.with("status.loadBalancer.ingress", json!([{"ports": [{"port": 53, "error": "NoUDP"}]}]));
    check(&refused, &[], "Degraded LoadBalancerPortsError: port 53: NoUDP");

    let ingress = |points| of_kind("Ingress", json!({"loadBalancer": {"ingress": points}}));
    check(&ingress(json!([{"hostname": "lb.example"}])), &[], "Healthy AddressAssigned: at lb.example");
    check(&ingress(json!([{}])), &[], "Healthy AddressAssigned: served, with no address given");
    let waiting = summary(&ingress(json!([])), &[]);
    assert!(waiting.starts_with("Progressing NoAddress") && waiting.contains("builtin:always-healthy"));
}

#[test]
fn disruption_budgets() {
    let budget = |healthy, expected| {
        let status = json!({"currentHealthy": healthy, "desiredHealthy": 2, "expectedPods": expected});
        of_kind("PodDisruptionBudget", status.with("observedGeneration", 2))
    };
    check(&budget(2, 2), &[], "Healthy BudgetMet: 2 pods healthy, 2 needed; allows 0 disruptions");
    check(&budget(1, 2), &[], "Degraded InsufficientPods: 1 pod healthy, 2 needed");
    check(&budget(0, 0), &[], "Degraded NoPods +tolerable: selects no pods, 2 needed");
}

#[test]
fn namespaces_and_nodes() {
    check(&of_kind("Namespace", json!({"phase": "Active"})), &[], "Healthy Active:");
    check(&of_kind("Namespace", json!({})), &[], NOT_REPORTED);
    let stuck = json!({"phase": "Terminating", "conditions": conditions("NamespaceContentRemaining=True")});
    check(&of_kind("Namespace", stuck), &[], "Terminating Deleting: being deleted: why");
    let cordoned = of_kind("Node", json!({"conditions": conditions("Ready=True")})).with("spec.unschedulable", true);
    check(&cordoned, &[], "Suspended Cordoned +serving: ready, but takes no new pods");

    let component = |found: Value| of_kind("ComponentStatus", Value::Null).with("conditions", [found]);
    check(&component(condition("Healthy", "True", "")), &[], "Healthy Healthy: why");
    check(&component(condition("Healthy", "False", "").with("error", "refused")), &[], "Degraded NotHealthy: refused");
}

#[test]
fn policies_requests_and_device_claims() {
    let policy = of_kind("ValidatingAdmissionPolicy", json!({}));
    check(&policy, &[], NOT_REPORTED);
    let checked = policy.with("status.observedGeneration", 2);
    check(&checked, &[], "Healthy TypeChecked:");
    let warned =
        checked.with("status.typeChecking.expressionWarnings", json!([{"fieldRef": "spec", "warning": "typo"}]));
    check(&warned, &[], "Degraded TypeCheckWarning +serving +tolerable: spec: typo");

    let unapproved = "Progressing NotApproved: waiting for approval: kubectl certificate approve web";
    check(&of_kind(CSR, json!({})), &[], unapproved);
    check(&of_kind(CSR, json!({"certificate": "UEVN"})), &[], "Healthy Issued +finished:");

    let claim = of_kind("ResourceClaim", json!({}));
    assert!(summary(&claim, &[]).starts_with("Suspended WaitForFirstConsumer +tolerable"));
    let allocated = claim.with("status.allocation.devices", json!({}));
    check(&allocated, &[], "Healthy Allocated:");
    let unready = allocated.with("status.devices", json!([{"conditions": conditions("Ready=False")}]));
    check(&unready, &[], "Progressing NotReady: why");
}

#[test]
fn another_kind_is_unknown() {
    assert!(summary(&of_kind("Widget", json!({})), &[]).starts_with("Unknown UnsupportedKind"));
}

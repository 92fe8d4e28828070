//! Objects as a cluster returns them. No two are alike, so nothing can be remembered.

use serde_json::{Value, json};

const TIME: &str = "2026-03-04T06:00:00Z";

fn uid(kind: &str, n: usize) -> String {
    format!("{n:08x}-8f4d-5cab-b245-fa461df0bf{:02x}", kind.len())
}

fn object(api_version: &str, kind: &str, name: &str, n: usize, spec: Value, status: Value) -> Value {
    let metadata = json!({
        "name": format!("{name}-{n}"), "namespace": format!("team-{}", n % 16), "uid": uid(kind, n),
        "generation": 2, "resourceVersion": (700_000 + n).to_string(), "creationTimestamp": TIME,
        "labels": {"app": format!("web-{n}"), "app.kubernetes.io/managed-by": "Helm"},
    });
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status})
}

fn condition(name: &str, is_true: bool, reason: &str, message: &str) -> Value {
    let status = if is_true { "True" } else { "False" };
    json!({"type": name, "status": status, "reason": reason, "message": message, "lastTransitionTime": TIME})
}

fn pod_spec(n: usize) -> Value {
    json!({
        "containers": [{"name": "web", "image": format!("registry.example/shop/web:2.4.{n}"), "ports": [{"containerPort": 8080}]}],
        "restartPolicy": "Always",
    })
}

/// Every fourth is in mid-rollout.
pub fn deployment(n: usize) -> Value {
    let labels = json!({"app": format!("web-{n}")});
    let is_done = n % 4 != 3;
    let spec = json!({
        "replicas": 3, "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod_spec(n)},
    });
    let status = json!({
        "observedGeneration": 2, "replicas": 3, "updatedReplicas": if is_done { 3 } else { 1 }, "readyReplicas": 3, "availableReplicas": 3,
        "conditions": [
            condition("Available", true, "MinimumReplicasAvailable", "Deployment has minimum availability."),
            condition("Progressing", true, if is_done { "NewReplicaSetAvailable" } else { "ReplicaSetUpdated" }, "ReplicaSet has progressed."),
        ],
    });
    object("apps/v1", "Deployment", "web", n, spec, status)
}

/// Every fourth is not ready.
pub fn pod(n: usize) -> Value {
    let is_ready = n % 4 != 3;
    let of = |name: &str, is_true: bool| json!({"type": name, "status": if is_true { "True" } else { "False" }, "lastTransitionTime": TIME});
    let status = json!({
        "phase": "Running", "podIP": format!("10.1.{}.{}", n / 250 % 250, n % 250), "startTime": TIME,
        "conditions": [of("Ready", is_ready), of("ContainersReady", is_ready), of("PodScheduled", true)],
        "containerStatuses": [{
            "name": "web", "ready": is_ready, "started": true, "restartCount": 0,
            "image": format!("registry.example/shop/web:2.4.{n}"), "state": {"running": {"startedAt": TIME}},
        }],
    });
    object("v1", "Pod", "web-7d9c", n, pod_spec(n), status)
}

/// A custom resource with a `Ready` condition, which is false for every fourth.
pub fn custom(api_version: &str, kind: &str, n: usize) -> Value {
    let names: Vec<String> =
        ["www", "api", "cdn", "mail", "login"].map(|host| format!("{host}.shop-{n}.example")).into();
    let spec = json!({
        "secretName": format!("shop-{n}-tls"), "dnsNames": names, "duration": "2160h0m0s", "renewBefore": "360h0m0s",
        "issuerRef": {"group": "cert-manager.io", "kind": "ClusterIssuer", "name": "letsencrypt-production"},
        "privateKey": {"algorithm": "ECDSA", "rotationPolicy": "Always", "size": 256},
    });
    let ready = match n % 4 {
        3 => condition("Ready", false, "DoesNotExist", "Issuing certificate as Secret does not exist"),
        _ => condition("Ready", true, "Ready", "Certificate is up to date and has not expired"),
    };
    let status = json!({"conditions": [ready], "notAfter": "2126-06-02T06:00:00Z", "notBefore": TIME, "revision": 1});
    object(api_version, kind, "shop", n, spec, status)
}

/// What the rule of `examples/widget` judges.
pub fn widget(n: usize) -> Value {
    let mut widget = custom("acme.example/v1", "Widget", n);
    widget["spec"]["replicas"] = 2.into();
    widget["status"]["readyReplicas"] = 2.into();
    widget
}

/// The JSON text of so many objects.
pub fn texts(count: usize, make: impl Fn(usize) -> Value) -> Vec<String> {
    (0..count).map(|n| make(n).to_string()).collect()
}

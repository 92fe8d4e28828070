//! `wait` on a real control plane, beside `kubectl wait`.

use crate::child::{kubehale, measure};
use crate::figures::Figures;
use crate::timing::median_of;
use anyhow::Result;
use kubehale_tests::play::Reports;
use kubehale_tests::{Cluster, Namespace, Proxy};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::time::{Duration, Instant};

pub fn run(figures: &mut Figures) -> Result<()> {
    let cluster = Cluster::start(&[("NO_KCM", "1")]);
    let ns = cluster.namespace();
    // With no subresource an object can be made with its status, in one request.
    let of_type = ns.install(&ns.crd("Widget", Reports::InSchemaOnly));
    let proxy = Proxy::start(&ns);
    let wait = kubehale(&ns, &format!("wait {of_type} --all"));

    create(&ns, 0..100);
    measure(&wait, 0)?;
    let ours = median_of(11, || Ok(measure(&wait, 0)?.wall_ms))?;
    let mut kubectl = ns.command("kubectl");
    kubectl.args(["wait", &of_type, "--all", "--for=condition=Ready", "--timeout=5m"]);
    let peer = measure(&kubectl, 0)?.wall_ms;
    figures.show("kubectl wait, 100 ready objects", peer, "ms");
    figures.show("kubehale wait, 100 ready objects", ours, "ms");
    figures.at_least("  kubectl's time over it", peer / ours, 50.0, "times");

    let latency = median_of(21, || latency(&ns, &proxy, &of_type))?;
    figures.at_most("from sending the last status write to exit, median", latency, 50.0, "ms");

    create(&ns, 100..5000);
    let usage = measure(&wait, 0)?;
    let before = proxy.requests("").len();
    measure(&kubehale(&ns, &format!("wait {of_type} --all --kubeconfig proxy.kubeconfig")), 0)?;
    figures.show("kubehale wait, 5,000 ready objects", usage.wall_ms, "ms");
    figures.at_most("  its requests, of which 10 are pages", (proxy.requests("").len() - before) as f64, 20.0, "");
    figures.at_most("  its peak memory", usage.peak_mib, 150.0, "MiB");
    Ok(())
}

fn status(is_ready: bool) -> Value {
    json!({"conditions": [{"type": "Ready", "status": if is_ready { "True" } else { "Unknown" }}]})
}

fn create(ns: &Namespace, numbers: Range<u32>) {
    let widget = |number| {
        let mut widget = ns.custom("Widget", &format!("w{number}"));
        (widget["spec"]["notes"], widget["status"]) = ("x".repeat(500).into(), status(true));
        widget
    };
    let items: Vec<Value> = numbers.map(widget).collect();
    ns.run(
        "kubectl create --validate=false -f -",
        json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string(),
    );
}

/// The write goes straight to a socket, so that starting kubectl is not counted.
fn latency(ns: &Namespace, proxy: &Proxy, of_type: &str) -> Result<f64> {
    let set_ready = |is_ready| -> Result<()> {
        let (body, mut server) =
            (json!({"status": status(is_ready)}).to_string(), TcpStream::connect(&proxy.upstream)?);
        let request = format!(
            "PATCH /apis/{}/v1/namespaces/{}/widgets/w0 HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
             Content-Type: application/merge-patch+json\r\nContent-Length: {}\r\n\r\n{body}",
            ns.group(),
            ns.name,
            body.len()
        );
        server.write_all(request.as_bytes())?;
        Ok(server.read_to_end(&mut Vec::new()).map(drop)?)
    };
    set_ready(false)?;
    let mut waiting = ns.start(&format!("wait {of_type} --all"), "");
    waiting.until("is progressing").keeps_running(Duration::from_millis(300));
    let start = Instant::now();
    set_ready(true)?;
    waiting.finish().exits(0);
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

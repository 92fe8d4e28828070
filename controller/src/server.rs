//! Serves the metrics and the probes.

use crate::metrics::Metrics;
use anyhow::{Context, Result};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, header};
use hyper_util::rt::TokioIo;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};

const MAX_CONNECTION_AGE: Duration = Duration::from_secs(30);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

const TEXT: &str = "text/plain; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn start(address: SocketAddr, metrics: Arc<Metrics>) -> Result<()> {
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| format!("cannot listen on {address}; choose another --listen"))?;
    tracing::info!("listening on {}", listener.local_addr()?);
    tokio::spawn(async move {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(serve(stream, Arc::clone(&metrics)))),
                Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
        }
    });
    Ok(())
}

async fn serve(stream: TcpStream, metrics: Arc<Metrics>) {
    let service =
        service_fn(move |request: Request<Incoming>| std::future::ready(answer(request.uri().path(), &metrics)));
    let connection = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service);
    _ = tokio::time::timeout(MAX_CONNECTION_AGE, connection).await;
}

fn answer(path: &str, metrics: &Metrics) -> hyper::http::Result<Response<Full<Bytes>>> {
    let (code, content_type, body): (u16, _, String) = match path {
        "/metrics" => (200, OPEN_METRICS, metrics.text()),
        "/readyz" if !metrics.is_ready() => (503, TEXT, "not serving checks yet; see the log\n".into()),
        "/healthz" | "/readyz" => (200, TEXT, "ok\n".into()),
        _ => (404, TEXT, "try /metrics, /healthz or /readyz\n".into()),
    };
    Response::builder().status(code).header(header::CONTENT_TYPE, content_type).body(Full::from(body))
}

//! Requests to the API server. All are GETs: kubehale never writes to a cluster.

use crate::json::Json;
use crate::text::clip;
use http::{Request, Response, header};
use http_body_util::BodyExt;
use kube::client::Body;
use std::fmt::{self, Write};
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::timeout;

pub(super) const JSON: &str = "application/json";

const MAX_REQUESTS_AT_ONCE: usize = 16;
const MAX_REPLY_BYTES: usize = 512 << 20;
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);

#[derive(Debug, Clone)]
pub(super) enum Failure {
    Refused {
        code: u16,
        message: String,
        retry_after: Option<Duration>,
        /// Whether it names an object. The 404 of a proxy, or of a server that lacks the kind, does not.
        is_about_an_object: bool,
    },
    /// No reply, or one that cannot be read.
    Broken(String),
}

impl Failure {
    pub(super) fn code(&self) -> Option<u16> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            Self::Broken(_) => None,
        }
    }

    /// How long to wait after this failure, when `earlier` others came right before it.
    pub(super) fn backoff(&self, earlier: u32) -> Duration {
        let ours = Duration::from_millis(200 << earlier.min(4));
        match self {
            Self::Refused { retry_after: Some(asked), .. } => ours.max(*asked),
            _ => ours,
        }
    }

    /// The `Status` object of a watch's error event.
    pub(super) fn of_event(status: Json<'_>) -> Self {
        Self::of_status(status.get("code").scalar().parse().unwrap_or(500), status, None)
    }

    fn of_status(code: u16, status: Json<'_>, retry_after: Option<Duration>) -> Self {
        let [message, details] = status.pick(["message", "details"]);
        Self::Refused {
            code,
            message: clip(&message.text(), 600).into(),
            retry_after: retry_after.or_else(|| seconds(&details.get("retryAfterSeconds").scalar())),
            is_about_an_object: !details.get("name").text().is_empty(),
        }
    }

    pub(super) fn unreadable(problem: impl fmt::Display) -> Self {
        Self::Broken(format!("the API server's reply cannot be read: {problem}"))
    }

    fn silence(patience: Duration) -> Self {
        Self::Broken(format!("no answer from the API server for {}s", patience.as_secs()))
    }

    fn of_client(error: &dyn std::error::Error) -> Self {
        let innermost = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        Self::Broken(format!("cannot reach the API server: {innermost}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused { code: 401, .. } => f.write_str("the API server does not accept the credentials (401)"),
            Self::Refused { code, message, .. } => write!(f, "the API server answers {code}: {message}"),
            Self::Broken(problem) => f.write_str(problem),
        }
    }
}

fn seconds(text: &str) -> Option<Duration> {
    Some(Duration::from_secs(text.trim().parse().ok()?).min(MAX_RETRY_AFTER))
}

/// How long a request may be silent. A dead connection is left soon, and a slow server gets its time.
pub(super) fn patience(failures: u32) -> Duration {
    Duration::from_secs(5 << failures.min(4))
}

/// The text as one segment of a path, or one value of a query.
pub(super) fn encoded(text: &str) -> String {
    let is_dots = text.bytes().all(|byte| byte == b'.');
    text.bytes().fold(String::new(), |mut out, byte| {
        match byte.is_ascii_alphanumeric() || (b"-_.".contains(&byte) && !is_dots) {
            true => out.push(byte.into()),
            false => _ = write!(out, "%{byte:02X}"),
        }
        out
    })
}

/// `key=value` for a field selector, whatever the value holds.
pub(super) fn field_is(key: &str, value: &str) -> String {
    format!("{key}={}", value.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\="))
}

pub(super) struct Api {
    pub(super) client: kube::Client,
    turns: Semaphore,
}

impl Api {
    pub(super) fn new(client: kube::Client) -> Self {
        Self { client, turns: Semaphore::new(MAX_REQUESTS_AT_ONCE) }
    }

    /// One document, as compact JSON.
    pub(super) async fn get(&self, path: &str, accept: &str, patience: Duration) -> Result<String, Failure> {
        let _turn = self.turns.acquire().await;
        let body = self.open(path, accept, patience).await?;
        compact(&collect(body, patience).await?)
    }

    /// A watch's events.
    pub(super) async fn stream(&self, path: &str, accept: &str) -> Result<Lines, Failure> {
        Ok(Lines { body: self.open(path, accept, patience(1)).await?, buffer: Vec::new(), start: 0 })
    }

    async fn open(&self, path: &str, accept: &str, patience: Duration) -> Result<Body, Failure> {
        let request = Request::get(path).header(header::ACCEPT, accept).body(Body::empty());
        let sent = self.client.send(request.map_err(|error| Failure::Broken(error.to_string()))?);
        let response = timeout(patience, sent).await.map_err(|_| Failure::silence(patience))?;
        let response = response.map_err(|error| Failure::of_client(&error))?;
        if response.status().is_success() { Ok(response.into_body()) } else { Err(refusal(response, patience).await) }
    }
}

async fn refusal(response: Response<Body>, patience: Duration) -> Failure {
    let (head, body) = response.into_parts();
    let bytes = collect(body, patience).await.unwrap_or_default();
    // What is not the API server's own reply is taken as the message of one.
    let status = compact(&bytes)
        .unwrap_or_else(|_| serde_json::json!({"message": String::from_utf8_lossy(&bytes).trim()}).to_string());
    let retry_after = head.headers.get(header::RETRY_AFTER).and_then(|value| seconds(value.to_str().ok()?));
    Failure::of_status(head.status.as_u16(), Json(&status), retry_after)
}

fn compact(bytes: &[u8]) -> Result<String, Failure> {
    crate::object::compact(&String::from_utf8_lossy(bytes)).map_err(Failure::unreadable)
}

async fn collect(mut body: Body, patience: Duration) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    while read_more(&mut body, &mut bytes, patience).await? {}
    Ok(bytes)
}

/// False at the end of the body.
async fn read_more(body: &mut Body, bytes: &mut Vec<u8>, patience: Duration) -> Result<bool, Failure> {
    let Some(frame) = timeout(patience, body.frame()).await.map_err(|_| Failure::silence(patience))? else {
        return Ok(false);
    };
    let frame = frame.map_err(|error| Failure::of_client(&error))?;
    bytes.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
    if bytes.len() > MAX_REPLY_BYTES { Err(Failure::unreadable("it is larger than 512 MiB")) } else { Ok(true) }
}

pub(super) struct Lines {
    body: Body,
    buffer: Vec<u8>,
    start: usize,
}

impl Lines {
    /// The next line as compact JSON; `None` when the server ends the stream.
    pub(super) async fn next(&mut self, patience: Duration) -> Result<Option<String>, Failure> {
        let mut searched = self.start;
        loop {
            if let Some(length) = memchr::memchr(b'\n', &self.buffer[searched..]) {
                let start = std::mem::replace(&mut self.start, searched + length + 1);
                return compact(&self.buffer[start..self.start]).map(Some);
            }
            self.buffer.drain(..std::mem::take(&mut self.start));
            searched = self.buffer.len();
            if !read_more(&mut self.body, &mut self.buffer, patience).await? {
                return Ok(None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_value() {
        assert_eq!(encoded("system:a/b?watch=1#é"), "system%3Aa%2Fb%3Fwatch%3D1%23%C3%A9");
        assert_eq!(encoded(".."), "%2E%2E");
        assert_eq!(field_is("metadata.name", r"a,b=c\"), r"metadata.name=a\,b\=c\\");
    }
}

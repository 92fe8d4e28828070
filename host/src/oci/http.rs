//! Requests that are bounded in size and time, retried, and careful where they are redirected.

use super::connection::{self, MAX_TIME, PATIENCE, host_of};
use super::reply::Reply;
use crate::fetch::{FetchSettings, is_loopback, without_secrets};
use crate::{Error, Result};
use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Read};
use std::time::{Duration, Instant};
use ureq::http::{self, Method};
use ureq::{Agent, Body};
use url::{Origin, Url};

const ATTEMPTS: u32 = 4;
/// Doubles with each attempt.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_REDIRECTS: usize = 10;
/// Below this average a reply is given up, so that one byte now and then cannot hold a run.
const MIN_BYTES_PER_SECOND: u64 = 16 << 10;
const MAX_ERROR_BYTES: u64 = 8 << 10;

#[derive(Clone)]
pub(super) struct Request<'a> {
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) accept: &'a str,
    /// Sent only to the scheme, host and port of `url`.
    pub(super) authorization: Option<String>,
    /// The media type and the bytes.
    pub(super) content: Option<(&'a str, &'a [u8])>,
    /// The most that the reply's body may be.
    pub(super) limit: u64,
    /// What to call the download, if its progress is to be shown.
    pub(super) shown_as: Option<&'a str>,
}

impl Request<'_> {
    pub(super) fn get(url: Url, limit: u64) -> Self {
        Self { method: Method::GET, url, accept: "*/*", authorization: None, content: None, limit, shown_as: None }
    }
}

/// Why there is no reply.
pub(super) enum Failure {
    /// Nothing listens, or the connection broke. Another attempt may do better.
    Passing(String),
    /// The server speaks TLS with a certificate that is not accepted.
    Certificate(String),
    Lasting(String),
}

pub(super) struct Http<'a> {
    pub(super) settings: &'a FetchSettings,
    /// By origin, and whether they upload.
    agents: RefCell<HashMap<(Origin, bool), Agent>>,
    started: Instant,
}

impl<'a> Http<'a> {
    pub(super) fn new(settings: &'a FetchSettings) -> Self {
        Self { settings, agents: RefCell::default(), started: Instant::now() }
    }

    /// A reply of any status is `Ok`.
    pub(super) fn send(&self, request: &Request<'_>) -> Result<Reply> {
        let mut attempt = 1;
        loop {
            let (result, is_last) = (self.attempt(request), attempt == ATTEMPTS);
            let at_least = match result {
                Ok(reply) => match reply.retry_after() {
                    Some(pause) if !is_last => pause,
                    _ => return Ok(reply),
                },
                Err(Failure::Passing(_)) if !is_last => Duration::ZERO,
                Err(Failure::Passing(why)) => return Err(Error::rule(format_args!("{why}, in {ATTEMPTS} attempts"))),
                Err(Failure::Certificate(why) | Failure::Lasting(why)) => return Err(Error::rule(why)),
            };
            std::thread::sleep(at_least.max(FIRST_PAUSE * (1 << (attempt - 1))));
            attempt += 1;
        }
    }

    pub(super) fn attempt(&self, request: &Request<'_>) -> Result<Reply, Failure> {
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let reply = self.exchange(request, &url)?;
            let is_followed = match reply.status.as_u16() {
                301..=303 => request.content.is_none(),
                // A token service is sent its secret in the content.
                307 | 308 => {
                    request.method != Method::POST || request.content.is_none_or(|(_, bytes)| bytes.is_empty())
                }
                _ => false,
            };
            match reply.location().filter(|_| is_followed) {
                Some(next) => url = may_lead(&url, next).map_err(Failure::Lasting)?,
                None => return Ok(reply),
            }
        }
        Err(Failure::Lasting(format!("{} redirects more than {MAX_REDIRECTS} times", host_of(&request.url))))
    }

    fn exchange(&self, request: &Request<'_>, url: &Url) -> Result<Reply, Failure> {
        let (host, agent) = (host_of(url), self.agent(url, request.content.is_some()).map_err(Failure::Lasting)?);
        let mut head =
            http::Request::builder().method(&request.method).uri(url.as_str()).header("accept", request.accept);
        if let Some(authorization) = request.authorization.as_ref().filter(|_| url.origin() == request.url.origin()) {
            head = head.header("authorization", authorization);
        }
        let response = match request.content {
            Some((media_type, bytes)) => head.header("content-type", media_type).body(bytes).map(|all| agent.run(all)),
            None => head.body(()).map(|all| agent.run(all)),
        };
        let response = response.unwrap_or_else(|error| Err(error.into())).map_err(|error| failure(&host, error))?;
        let (head, body) = response.into_parts();
        let body = match head.status {
            status if status.is_redirection() || request.method == Method::HEAD => Vec::new(),
            status if status.is_success() => self.read(body, request, &host)?,
            _ => self.read(body, &Request::get(url.clone(), MAX_ERROR_BYTES), &host).unwrap_or_default(),
        };
        let reply = Reply { url: url.clone(), status: head.status, headers: head.headers, body };
        self.settings.on_warning.iter().for_each(|tell| reply.warnings().for_each(|warning| tell.0(warning)));
        Ok(reply)
    }

    fn agent(&self, url: &Url, uploads: bool) -> Result<Agent, String> {
        let host = host_of(url);
        if self.started.elapsed() > MAX_TIME {
            return Err(format!("{host} timed out: it takes more than 10 minutes over one rule"));
        }
        if self.settings.is_offline {
            return Err(format!("--offline forbids asking {host}"));
        }
        if url.scheme() != "https" && !(url.scheme() == "http" && (is_loopback(&host) || self.settings.is_plain(&host)))
        {
            let url = without_secrets(url.as_str());
            return Err(format!("{url} is not HTTPS; if plain HTTP is meant, pass --plain-http"));
        }
        let (mut agents, key) = (self.agents.borrow_mut(), (url.origin(), uploads));
        if !agents.contains_key(&key) {
            agents.insert(key.clone(), connection::agent(self.settings, url, uploads)?);
        }
        Ok(agents[&key].clone())
    }

    fn read(&self, body: Body, request: &Request<'_>, host: &str) -> Result<Vec<u8>, Failure> {
        let (length, limit) = (body.content_length(), request.limit);
        let too_large = || Failure::Lasting(format!("the reply of {host} is larger than the limit of {limit} bytes"));
        if length.is_some_and(|length| length > limit) {
            return Err(too_large());
        }
        let mut show = self.settings.progress.as_ref().zip(request.shown_as).map(|(start, name)| start.0(name, length));
        let (mut reader, mut bytes, mut buffer, start) =
            (body.into_reader(), Vec::new(), vec![0; 64 << 10], Instant::now());
        loop {
            match reader.read(&mut buffer).map_err(|error| failure(host, error.into()))? {
                0 => return Ok(bytes),
                count => bytes.extend_from_slice(&buffer[..count]),
            }
            let received = bytes.len() as u64;
            if received > limit {
                return Err(too_large());
            }
            if start.elapsed() > PATIENCE + Duration::from_secs(received / MIN_BYTES_PER_SECOND) {
                return Err(Failure::Lasting(format!("{host} timed out: it sends less than 16 KiB a second")));
            }
            show.iter_mut().for_each(|show| show(received));
        }
    }
}

/// Whether the server of `from` may send a client on to `to`: not to one that only the client can reach.
pub(super) fn may_lead(from: &Url, to: Url) -> Result<Url, String> {
    let is_local = |url: &Url| match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified() || address.is_link_local(),
        Some(url::Host::Ipv6(address)) if address.is_unspecified() || address.is_unicast_link_local() => true,
        _ => is_loopback(&host_of(url)),
    };
    match is_local(&to) && !is_local(from) {
        true => Err(format!("{} points to the local address {}, which is refused", host_of(from), host_of(&to))),
        false => Ok(to),
    }
}

fn failure(host: &str, error: ureq::Error) -> Failure {
    let tls = match &error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>()),
        _ => None,
    };
    let stalled = || Failure::Lasting(format!("{host} timed out: it has stalled, or cannot be reached from here"));
    match (tls, &error) {
        (Some(error @ rustls::Error::InvalidCertificate(_)), _) => {
            Failure::Certificate(format!("cannot verify {host}: {error}; if its authority is private, pass --ca-file"))
        }
        (Some(rustls::Error::InvalidMessage(_)), _) => {
            Failure::Lasting(format!("{host} does not speak TLS; if plain HTTP is meant, pass --plain-http"))
        }
        (Some(error), _) => Failure::Lasting(format!("cannot set up TLS with {host}: {error}")),
        (_, ureq::Error::Timeout(_)) => stalled(),
        (_, ureq::Error::Io(error)) if error.kind() == io::ErrorKind::TimedOut => stalled(),
        (_, ureq::Error::Io(error)) => Failure::Passing(format!("the connection to {host} fails: {error}")),
        (_, ureq::Error::Http(_) | ureq::Error::BadUri(_)) => {
            Failure::Lasting(format!("cannot make a request to {host}"))
        }
        _ => Failure::Passing(format!("the connection to {host} fails: {error}")),
    }
}

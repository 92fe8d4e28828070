//! One repository, by the OCI distribution protocol.

use super::artifact::{Artifact, Descriptor, INDEX_TYPE, MANIFEST_TYPE, MAX_MANIFEST_BYTES, OciManifest};
use super::auth::Login;
use super::http::{Failure, Http, Reply, Request, may_lead};
use super::provider::{Provider, Upstream};
use super::signature;
use crate::fetch::{FetchSettings, Repository, is_loopback};
use crate::{Digest, Error, Result, Rule};
use std::cell::{OnceCell, RefCell};
use std::fmt;
use ureq::http::{Method, StatusCode};
use url::Url;

const DOCKER_TYPES: &str =
    "application/vnd.docker.distribution.manifest.v2+json, application/vnd.docker.distribution.manifest.list.v2+json";

/// A smaller blob arrives before a progress bar could be read.
const MIN_BYTES_FOR_PROGRESS: u64 = 4 << 10;

pub(super) struct Registry<'a> {
    http: Http<'a>,
    repository: Repository,
    /// What a token is asked for.
    actions: &'static str,
    /// `…/v2/PATH/`, once it is known whether the host speaks TLS.
    base: OnceCell<Result<Url>>,
    /// Looked for only when the registry asks, since a credential helper may be slow or prompt.
    login: OnceCell<Login>,
    authorization: RefCell<Option<String>>,
}

impl<'a> Registry<'a> {
    pub(super) fn new(settings: &'a FetchSettings, repository: Repository) -> Self {
        let (base, login, authorization) = Default::default();
        Self { http: Http::new(settings), repository, actions: "pull", base, login, authorization }
    }

    /// Uploads a rule under a tag, or under its digest alone.
    pub(super) fn push(mut self, rule: &Rule, artifact: &Artifact, tag: Option<&str>) -> Result<()> {
        self.actions = "pull,push";
        self.upload(rule.digest(), rule.bytes())?;
        artifact.blobs.iter().try_for_each(|(digest, bytes)| self.upload(*digest, bytes))?;
        let name = tag.map_or_else(|| artifact.digest.to_string(), Into::into);
        let request = self.request(&format!("manifests/{name}"), MAX_MANIFEST_BYTES)?;
        let reply =
            self.require(Request { method: Method::PUT, content: Some((MANIFEST_TYPE, &artifact.json)), ..request })?;
        match reply.header("docker-content-digest").and_then(|digest| digest.parse::<Digest>().ok()) {
            Some(stored) if stored != artifact.digest => {
                Err(Error::rule(format_args!("the registry changed the manifest from {} to {stored}", artifact.digest)))
            }
            _ => Ok(()),
        }
    }

    fn upload(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        const OCTETS: &str = "application/octet-stream";
        if self
            .send(Request { method: Method::HEAD, ..self.request(&format!("blobs/{digest}"), 0)? })?
            .status
            .is_success()
        {
            return Ok(());
        }
        let start = self.request("blobs/uploads/", MAX_MANIFEST_BYTES)?;
        let started = self.require(Request { method: Method::POST, content: Some((OCTETS, b"")), ..start.clone() })?;
        let url = started.location().ok_or_else(|| Error::rule("the registry does not say where to upload"))?;
        let mut url = may_lead(&started.url, url).map_err(Error::rule)?;
        url.query_pairs_mut().append_pair("digest", &digest.to_string());
        self.require(Request { method: Method::PUT, url, content: Some((OCTETS, bytes)), ..start }).map(drop)
    }

    fn base(&self) -> Result<&Url> {
        self.base.get_or_init(|| self.find_base()).as_ref().map_err(Error::clone)
    }

    fn find_base(&self) -> Result<Url> {
        let (Repository { host, path }, settings) = (&self.repository, self.http.settings);
        let address = if host == "docker.io" { "registry-1.docker.io" } else { host };
        let url = |scheme: &str, path: &str| {
            let url = format!("{scheme}://{address}/v2/{path}").parse::<Url>();
            url.map_err(|error| Error::config(format_args!("{host} is not a host: {error}")))
        };
        // On loopback either is likely. Plain text goes first, since a TLS server refuses that at once.
        let probe = |scheme| Ok::<_, Error>(self.http.attempt(&Request::get(url(scheme, "")?, MAX_MANIFEST_BYTES)));
        let speaks_tls = !settings.is_plain(host)
            && (!is_loopback(host)
                || match probe("http")? {
                    Err(Failure::Lasting(why)) => return Err(Error::rule(why)),
                    Ok(reply) if reply.status != StatusCode::BAD_REQUEST => false,
                    _ => matches!(probe("https")?, Ok(_) | Err(Failure::Certificate(_))),
                });
        url(if speaks_tls { "https" } else { "http" }, &format!("{path}/"))
    }

    fn request(&self, path: &str, limit: u64) -> Result<Request<'static>> {
        Ok(Request::get(self.base()?.join(&format!("./{path}")).map_err(Error::rule)?, limit))
    }

    /// Meets a challenge once. Neither is one from another host met, nor is that host shown a token.
    fn send(&self, request: Request<'_>) -> Result<Reply> {
        let origin = self.base()?.origin();
        let authorization = self.authorization.borrow().clone().filter(|_| request.url.origin() == origin);
        let request = Request { authorization, ..request };
        let reply = self.http.send(&request)?;
        if reply.status != StatusCode::UNAUTHORIZED || reply.url.origin() != origin || request.url.origin() != origin {
            return Ok(reply);
        }
        let Some(answer) = self.login().answer(&self.http, &reply, &self.repository, self.actions)? else {
            return Ok(reply);
        };
        self.authorization.replace(Some(answer.clone()));
        self.http.send(&Request { authorization: Some(answer), ..request })
    }

    fn login(&self) -> &Login {
        self.login.get_or_init(|| Login::find(&self.repository.host))
    }

    fn require(&self, request: Request<'_>) -> Result<Reply> {
        self.successful(self.send(request)?)
    }

    fn successful(&self, reply: Reply) -> Result<Reply> {
        let advice = match reply.status.as_u16() {
            200..300 => return Ok(reply),
            401 | 403 => self.login().advice(),
            404 => "check the reference, and that the rule was pushed there".into(),
            _ => return Err(Error::rule(reply.refusal())),
        };
        Err(Error::rule(format_args!("{}; {advice}", reply.refusal())))
    }

    fn ask_for_manifest(&self, path: &str) -> Result<Reply> {
        let accept = format!("{MANIFEST_TYPE}, {INDEX_TYPE}, {DOCKER_TYPES}");
        self.send(Request { accept: &accept, ..self.request(path, MAX_MANIFEST_BYTES)? })
    }

    /// `None` if there is none. Registries say that, or that they lack the endpoint, in many ways.
    fn optional_manifest(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.ask_for_manifest(path)? {
            reply if matches!(reply.status.as_u16(), 400..=406 | 501) => Ok(None),
            reply => self.successful(reply).map(|reply| Some(reply.body)),
        }
    }
}

impl Provider for Registry<'_> {
    fn manifest(&self, digest: Digest) -> Result<Vec<u8>> {
        Ok(self.successful(self.ask_for_manifest(&format!("manifests/{digest}"))?)?.body)
    }

    fn blob(&self, Descriptor { digest, size, .. }: &Descriptor) -> Result<Vec<u8>> {
        let shown_as = (*size >= MIN_BYTES_FOR_PROGRESS).then_some(self.repository.path.as_str());
        Ok(self.require(Request { shown_as, ..self.request(&format!("blobs/{digest}"), *size)? })?.body)
    }

    fn signature_manifests(&self, subject: Digest) -> Result<Vec<Vec<u8>>> {
        let mut digests: Vec<Digest> = Vec::new();
        // Without the referrers API, clients keep the same list under a tag.
        for path in [format!("referrers/{subject}"), format!("manifests/sha256-{}", subject.hex())] {
            let index = self.optional_manifest(&path)?.and_then(|json| OciManifest::parse(&json).ok()?.manifests);
            for referrer in index.iter().flatten().rev().filter(|referrer| signature::may_be_behind(referrer)) {
                if digests.len() < signature::MAX_MANIFESTS && !digests.contains(&referrer.digest) {
                    digests.push(referrer.digest);
                }
            }
        }
        let names = digests.iter().map(Digest::to_string).chain([signature::tag_of(subject)]);
        names.filter_map(|name| self.optional_manifest(&format!("manifests/{name}")).transpose()).collect()
    }
}

impl Upstream for Registry<'_> {
    fn resolve(&self, tag: &str) -> Result<Digest> {
        Ok(Digest::of(&self.successful(self.ask_for_manifest(&format!("manifests/{tag}"))?)?.body))
    }
}

impl fmt::Display for Registry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.repository.fmt(f)
    }
}

//! One repository, by the OCI distribution protocol.

use super::artifact::{Artifact, Descriptor, INDEX_TYPE, MANIFEST_TYPE, MAX_MANIFEST_BYTES, entries_of};
use super::auth::Login;
use super::http::{Failure, Http, Request, may_lead};
use super::provider::{OF_A_COMPONENT, Provider, Upstream};
use super::reply::Reply;
use super::signature;
use crate::fetch::{FetchSettings, Repository, is_loopback};
use crate::{Digest, Error, Result, Rule};
use std::cell::{OnceCell, RefCell};
use std::fmt;
use ureq::http::{Method, StatusCode};
use url::Url;

const DOCKER_TYPES: &str =
    "application/vnd.docker.distribution.manifest.v2+json, application/vnd.docker.distribution.manifest.list.v2+json";

const UPLOAD_ATTEMPTS: usize = 2;
const MAX_PAGES_OF_REFERRERS: usize = 16;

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

    /// A registry may not take the rest of an upload that broke off, so one that fails is begun again.
    fn upload(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        const OCTETS: &str = "application/octet-stream";
        let mut result = Ok(());
        for _ in 0..UPLOAD_ATTEMPTS {
            if self.has_blob(digest)? {
                return Ok(());
            }
            let start = self.request("blobs/uploads/", MAX_MANIFEST_BYTES)?;
            let started = self.require(Request { method: Method::POST, content: Some((OCTETS, b"")), ..start })?;
            let url = started.location().ok_or_else(|| Error::rule("the registry does not say where to upload"))?;
            let session = Request::get(may_lead(&started.url, url).map_err(Error::rule)?, MAX_MANIFEST_BYTES);
            let mut whole = Request { method: Method::PUT, content: Some((OCTETS, bytes)), ..session.clone() };
            whole.url.query_pairs_mut().append_pair("digest", &digest.to_string());
            result = self.successful(self.send(whole)?).map(drop);
            if result.is_ok() {
                break;
            }
            _ = self.send(Request { method: Method::DELETE, ..session });
        }
        result
    }

    fn has_blob(&self, digest: Digest) -> Result<bool> {
        let request = Request { method: Method::HEAD, ..self.request(&format!("blobs/{digest}"), 0)? };
        Ok(self.send(request)?.status.is_success())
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

    fn url(&self, path: &str) -> Result<Url> {
        self.base()?.join(&format!("./{path}")).map_err(Error::rule)
    }

    fn request(&self, path: &str, limit: u64) -> Result<Request<'static>> {
        Ok(Request::get(self.url(path)?, limit))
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

    fn ask_for_manifest(&self, url: Url) -> Result<Reply> {
        let accept = format!("{MANIFEST_TYPE}, {INDEX_TYPE}, {DOCKER_TYPES}");
        self.send(Request { accept: &accept, ..Request::get(url, MAX_MANIFEST_BYTES) })
    }

    /// `None` if there is none. Registries say that, or that they lack the endpoint, in many ways.
    fn optional_manifest(&self, url: Url) -> Result<Option<Reply>> {
        match self.ask_for_manifest(url)? {
            reply if matches!(reply.status.as_u16(), 400..=406 | 501) => Ok(None),
            reply => self.successful(reply).map(Some),
        }
    }

    /// The entries of a list of referrers that may be signatures; on each page, the newest first.
    fn referrers(&self, path: &str) -> Result<Vec<Digest>> {
        let (mut digests, mut url) = (Vec::new(), self.url(path)?);
        for _ in 0..MAX_PAGES_OF_REFERRERS {
            let Some(page) = self.optional_manifest(url)? else { break };
            let listed: Vec<Digest> =
                entries_of(&page.json()).filter(signature::may_be_behind).map(|it| it.digest).collect();
            digests.extend(listed.into_iter().rev().take(signature::MAX_MANIFESTS));
            let Some(next) = page.next_page() else { break };
            url = may_lead(&page.url, next).map_err(Error::rule)?;
        }
        Ok(digests)
    }
}

impl Provider for Registry<'_> {
    fn manifest(&self, digest: Digest) -> Result<Vec<u8>> {
        let reply = self.ask_for_manifest(self.url(&format!("manifests/{digest}"))?)?;
        // Some registries find the blob, and then fail to read it as a manifest.
        if matches!(reply.status.as_u16(), 404 | 500) && self.has_blob(digest).unwrap_or(false) {
            return Err(Error::rule(format_args!("{}; it seems that {OF_A_COMPONENT}", reply.refusal())));
        }
        Ok(self.successful(reply)?.body)
    }

    fn blob(&self, Descriptor { digest, size, .. }: &Descriptor) -> Result<Vec<u8>> {
        let shown_as = (*size >= MIN_BYTES_FOR_PROGRESS).then_some(self.repository.path.as_str());
        Ok(self.require(Request { shown_as, ..self.request(&format!("blobs/{digest}"), *size)? })?.body)
    }

    fn signature_manifests(&self, subject: Digest) -> Result<Vec<Vec<u8>>> {
        let mut digests: Vec<Digest> = Vec::new();
        // Without the referrers API, clients keep the same list under a tag.
        for path in [format!("referrers/{subject}"), format!("manifests/sha256-{}", subject.hex())] {
            for digest in self.referrers(&path)? {
                if digests.len() < signature::MAX_MANIFESTS && !digests.contains(&digest) {
                    digests.push(digest);
                }
            }
        }
        let names = digests.iter().map(Digest::to_string).chain([signature::tag_of(subject)]);
        let manifest = |name| Ok(self.optional_manifest(self.url(&format!("manifests/{name}"))?)?.map(|it| it.body));
        names.map(manifest).filter_map(Result::transpose).collect()
    }
}

impl Upstream for Registry<'_> {
    fn resolve(&self, tag: &str) -> Result<Digest> {
        Ok(Digest::of(&self.successful(self.ask_for_manifest(self.url(&format!("manifests/{tag}"))?)?)?.body))
    }
}

impl fmt::Display for Registry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.repository.fmt(f)
    }
}

//! Answers a registry's challenge, with the credentials of `docker login` if there are any.

use super::http::{Http, Request, may_lead};
use super::reply::{Reply, unquoted};
use crate::fetch::Repository;
use crate::{Error, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use docker_credential::{CredentialRetrievalError as Problem, DockerCredential as Credential};
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;
use ureq::http::Method;
use url::{Url, form_urlencoded};

const MAX_TOKEN_REPLY_BYTES: u64 = 1 << 20;

/// What Docker's config has for a host.
pub(super) struct Login {
    host: String,
    /// The error says why there is none. It is no failure by itself: the repository may be public.
    credential: Result<Credential, String>,
}

impl Login {
    pub(super) fn find(host: &str) -> Self {
        Self { host: host.into(), credential: credential(host) }
    }

    /// What to do about a refusal.
    pub(super) fn advice(&self) -> String {
        match &self.credential {
            Ok(_) => format!("check the repository's name, and that your `docker login {}` may use it", self.host),
            Err(why) => format!("{why}; check the repository's name, or run `docker login {}`", self.host),
        }
    }

    fn basic(&self) -> Option<String> {
        match &self.credential {
            Ok(Credential::UsernamePassword(user, password)) => Some(basic(user, password)),
            _ => None,
        }
    }

    /// The `Authorization` that meets the challenge in a 401; `None` if there is nothing to offer.
    pub(super) fn answer(
        &self,
        http: &Http<'_>,
        refusal: &Reply,
        repository: &Repository,
        actions: &str,
    ) -> Result<Option<String>> {
        let Some(bearer) = bearer_parameters(refusal) else { return Ok(self.basic()) };
        let parameter =
            |name: &str| bearer.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str());
        let realm = parameter("realm").and_then(|realm| realm.parse::<Url>().ok());
        let realm =
            realm.ok_or_else(|| Error::rule(format_args!("{} asks for a token, but not from where", self.host)))?;
        let realm = may_lead(&refusal.url, realm).map_err(Error::rule)?;

        // One token serves the whole job. The registry may know the repository by another name.
        let own = format!("repository:{}:", repository.path);
        let for_the_job = format!("{own}{actions}");
        let asked = parameter("scope").filter(|scopes| !scopes.trim().is_empty()).unwrap_or(&own).split_whitespace();
        let scopes: Vec<&str> = asked.map(|scope| if scope.starts_with(&own) { &for_the_job } else { scope }).collect();
        let reply = self.ask_for_token(http, realm, parameter("service"), &scopes)?;
        let granted = reply.json();
        let token =
            ["token", "access_token"].iter().filter_map(|key| granted[key].as_str()).find(|token| !token.is_empty());
        match token.filter(|_| reply.status.is_success()) {
            Some(token) => Ok(Some(format!("Bearer {token}"))),
            None => Err(Error::rule(format_args!("no token is granted: {}; {}", reply.refusal(), self.advice()))),
        }
    }

    /// By OAuth for an identity token, if the service has that; else by the request that every service takes.
    fn ask_for_token(&self, http: &Http<'_>, realm: Url, service: Option<&str>, scopes: &[&str]) -> Result<Reply> {
        let (mut request, service) =
            (Request::get(realm, MAX_TOKEN_REPLY_BYTES), service.map(|name| ("service", name)));
        if let Ok(Credential::IdentityToken(token)) = &self.credential {
            let scopes = scopes.join(" ");
            let grant = [
                ("scope", &*scopes),
                ("grant_type", "refresh_token"),
                ("refresh_token", token),
                ("client_id", "kubehale"),
            ];
            let form =
                form_urlencoded::Serializer::new(String::new()).extend_pairs(service).extend_pairs(grant).finish();
            let content = Some(("application/x-www-form-urlencoded", form.as_bytes()));
            let reply = http.send(&Request { method: Method::POST, content, ..request.clone() })?;
            if !matches!(reply.status.as_u16(), 404 | 405) {
                return Ok(reply);
            }
        }
        request.url.query_pairs_mut().extend_pairs(service).extend_pairs(scopes.iter().map(|scope| ("scope", scope)));
        http.send(&Request { authorization: self.basic(), ..request })
    }
}

fn basic(user: &str, password: &str) -> String {
    format!("Basic {}", STANDARD.encode(format!("{user}:{password}")))
}

fn credential(host: &str) -> Result<Credential, String> {
    let none = || format!("there are no credentials for {host}");
    let dir = std::env::var_os("DOCKER_CONFIG").filter(|dir| !dir.is_empty()).map(PathBuf::from);
    let path = dir.or_else(|| Some(std::env::home_dir()?.join(".docker"))).ok_or_else(none)?.join("config.json");
    let file = File::open(&path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => none(),
        _ => format!("cannot read {}: {error}", path.display()),
    })?;
    let server = if host == "docker.io" { "https://index.docker.io/v1/" } else { host };
    let config = BufReader::new(crate::text::decoded(file));
    docker_credential::get_credential_from_reader(config, server).map_err(|problem| match problem {
        Problem::NoCredentialConfigured => none(),
        Problem::HelperFailure { stdout, .. } if stdout.contains("not found") => none(),
        // What a helper prints may be a secret.
        Problem::HelperFailure { helper, .. } => format!("{helper} failed"),
        Problem::HelperCommunicationError => format!("cannot run the credential helper that {} names", path.display()),
        problem => format!("cannot use {}: {}", path.display(), problem.to_string().to_lowercase()),
    })
}

/// The parameters of `Bearer realm="…",service=…`, and of any challenge after it in the header.
pub(super) fn bearer_parameters(refusal: &Reply) -> Option<Vec<(&str, String)>> {
    let mut parts = refusal.list("www-authenticate");
    let first =
        parts.find_map(|part| part.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")))?.1;
    let pairs = [first].into_iter().chain(parts).filter_map(|part| part.split_once('='));
    Some(pairs.map(|(key, value)| (key.trim(), unquoted(value))).collect())
}

#[cfg(test)]
mod tests {
    use super::{Reply, bearer_parameters};

    #[test]
    fn a_challenge_may_quote_commas_and_follow_another() {
        let header =
            r#"Basic realm="a\", Bearer b", bearer realm="https:\/\/t.example/?a=b", scope="r:a:pull,push",service=r"#;
        let parameters = [("realm", "https://t.example/?a=b"), ("scope", "r:a:pull,push"), ("service", "r")];
        let challenge = |header| Reply::with("www-authenticate", header);
        assert_eq!(
            bearer_parameters(&challenge(header)).unwrap(),
            parameters.map(|(key, value)| (key, value.to_owned()))
        );
        assert_eq!(bearer_parameters(&challenge(r#"Basic realm="Bearer x""#)), None);
    }
}

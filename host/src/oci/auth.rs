//! Answers a registry's challenge, with the credentials of `docker login` if there are any.

use super::http::{Http, Reply, Request, may_lead};
use crate::fetch::Repository;
use crate::{Error, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use docker_credential::{CredentialRetrievalError as Problem, DockerCredential as Credential};
use serde_json::Value;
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
        let mut challenges = refusal.headers.get_all("www-authenticate").iter().filter_map(|value| value.to_str().ok());
        let Some(bearer) = challenges.find_map(bearer_parameters) else { return Ok(self.basic()) };
        let parameter =
            |name: &str| bearer.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| *value);
        let realm = parameter("realm").and_then(|realm| realm.parse::<Url>().ok());
        let realm =
            realm.ok_or_else(|| Error::rule(format_args!("{} asks for a token, but not from where", self.host)))?;
        let mut request = Request::get(may_lead(&refusal.url, realm).map_err(Error::rule)?, MAX_TOKEN_REPLY_BYTES);

        // One token serves the whole job, unless the registry knows the repository by another name.
        let own = format!("repository:{}:", repository.path);
        let scope =
            parameter("scope").filter(|scope| !scope.starts_with(&own)).map_or(format!("{own}{actions}"), Into::into);
        let wanted = parameter("service").map(|service| ("service", service)).into_iter().chain([("scope", &*scope)]);
        let form;
        if let Ok(Credential::IdentityToken(token)) = &self.credential {
            let grant = [("grant_type", "refresh_token"), ("refresh_token", token), ("client_id", "kubehale")];
            form = form_urlencoded::Serializer::new(String::new()).extend_pairs(wanted).extend_pairs(grant).finish();
            request.method = Method::POST;
            request.content = Some(("application/x-www-form-urlencoded", form.as_bytes()));
        } else {
            request.url.query_pairs_mut().extend_pairs(wanted);
            request.authorization = self.basic();
        }
        let reply = http.send(&request)?;
        let granted: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let token =
            ["token", "access_token"].iter().filter_map(|key| granted[key].as_str()).find(|token| !token.is_empty());
        match token.filter(|_| reply.status.is_success()) {
            Some(token) => Ok(Some(format!("Bearer {token}"))),
            None => Err(Error::rule(format_args!("no token is granted: {}; {}", reply.refusal(), self.advice()))),
        }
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
fn bearer_parameters(header: &str) -> Option<Vec<(&str, &str)>> {
    let mut is_quoted = false;
    let parts = header.split(|c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    });
    let mut parts = parts.map(str::trim);
    let first =
        parts.find_map(|part| part.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")))?.1;
    let pairs = [first].into_iter().chain(parts).filter_map(|part| part.split_once('='));
    Some(pairs.map(|(key, value)| (key.trim(), value.trim().trim_matches('"'))).collect())
}

#[cfg(test)]
mod tests {
    use super::bearer_parameters;

    #[test]
    fn a_challenge_may_quote_commas_and_follow_another() {
        let header =
            r#"Basic realm="a, Bearer b", bearer realm="https://t.example/?a=b", scope="r:a:pull,push",service=r"#;
        let parameters = [("realm", "https://t.example/?a=b"), ("scope", "r:a:pull,push"), ("service", "r")];
        assert_eq!(bearer_parameters(header).unwrap(), parameters);
        assert_eq!(bearer_parameters(r#"Basic realm="Bearer x""#), None);
    }
}

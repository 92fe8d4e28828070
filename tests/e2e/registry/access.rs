//! Credentials, certificates, proxies and redirects.

use crate::support::*;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use kubehale_tests::{Registry, Server, Workdir, search_path};
use serde_json::json;
use std::os::unix::fs::PermissionsExt;

const LOGIN: &str = "acme:sesame";
const HTPASSWD: &str = "acme:$2b$04$VSMZwsHBTcC7crOqb2WXJOL1re.iDRyulMX.HodwVqmBykbwc5UYS\n";

fn logged_in(host: &str, login: &str) -> Workdir {
    with_docker_config(json!({"auths": {host: {"auth": STANDARD.encode(login)}}}))
}

fn with_password(files: &Workdir) -> Registry {
    files.write("htpasswd", HTPASSWD);
    Registry::with("", &format!("auth: {{htpasswd: {{realm: test, path: '{}'}}}}", files.path("htpasswd").display()))
}

/// A registry for `localhost` and `registry.test`, whose authority is `ca.crt`.
fn with_tls(files: &Workdir) -> Registry {
    let new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    files.run(&format!("{new} -subj /CN=ca -keyout ca.key -out ca.crt"), "");
    let leaf = "-addext basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:localhost,DNS:registry.test";
    files.run(&format!("{new} -subj /CN=leaf -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key {leaf}"), "");
    let [certificate, key] = ["tls.crt", "tls.key"].map(|name| files.path(name).display().to_string());
    Registry::with(&format!("tls: {{certificate: '{certificate}', key: '{key}'}}"), "")
}

#[test]
fn a_password_comes_from_dockers_config_or_its_helper() {
    let files = user();
    let registry = with_password(&files);
    let (host, reference) = (&registry.host, registry.push_widget(&logged_in(&registry.host, LOGIN), "acme/widget"));
    let rule = format!("--rule {reference}");
    is_refused(&user(), &rule, "401 Unauthorized (authentication required); there are no credentials");
    is_refused(&logged_in(host, "acme:wrong"), &rule, "401 Unauthorized");
    is_refused(&with_docker_config(json!({"credsStore": "absent"})), &rule, "cannot run the credential helper");
    is_vendors(logged_in(host, LOGIN).eval(&rule, WIDGET));

    let answer = r#"{"Username": "acme", "Secret": "sesame"}"#;
    files.write("docker-credential-test", format!("#!/bin/sh\n[ \"$1 $(cat)\" = 'get {host}' ] && echo '{answer}'\n"));
    std::fs::set_permissions(files.path("docker-credential-test"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", files.path("").display(), search_path().display());
    for config in [json!({"credHelpers": {host: "test"}}), json!({"auths": {host: {}}, "credsStore": "test"})] {
        is_vendors(with_docker_config(config).env("PATH", &path).eval(&rule, WIDGET));
    }
}

/// A token for `acme/widget` that the registry accepts if it trusts `issuer.crt`.
fn token(files: &Workdir, actions: &[&str]) -> String {
    let pem = std::fs::read_to_string(files.path("issuer.crt")).unwrap();
    let chain: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let claims = json!({"iss": "test", "aud": "registry", "exp": u32::MAX,
        "access": [{"type": "repository", "name": "acme/widget", "actions": actions}]});
    let signed = [json!({"alg": "RS256", "x5c": [chain]}), claims]
        .map(|part| URL_SAFE_NO_PAD.encode(part.to_string()))
        .join(".");
    files.run("openssl dgst -sha256 -sign issuer.key -out signature", &signed);
    format!("{signed}.{}", URL_SAFE_NO_PAD.encode(std::fs::read(files.path("signature")).unwrap()))
}

#[test]
fn a_token_is_fetched_anonymously_or_with_a_login() {
    let files = user();
    files.run(
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=issuer -keyout issuer.key -out issuer.crt",
        "",
    );
    let (reader, writer) = (token(&files, &["pull"]), token(&files, &["pull", "push"]));
    let issuer = Server::start(move |asked| {
        let form = format!("{} {}", asked.target(), String::from_utf8_lossy(&asked.body));
        let granted = match asked.header("authorization") {
            _ if !form.contains("service=registry&scope=repository%3Aacme%2Fwidget%3Apull") => None,
            _ if form.contains("refresh_token=identity") => Some(json!({"access_token": writer})),
            Some(basic) if basic.ends_with(&STANDARD.encode(LOGIN)) && form.contains("push") => {
                Some(json!({"token": writer}))
            }
            Some(_) => None,
            None => Some(json!({"token": reader})),
        };
        asked.reply(if granted.is_some() { 200 } else { 401 }, "", json!(granted).to_string().as_bytes())
    });
    let (realm, roots) = (format!("http://{}/token", issuer.host), files.path("issuer.crt"));
    let auth =
        format!("auth: {{token: {{realm: '{realm}', service: registry, issuer: test, rootcertbundle: {roots:?}}}}}");
    let registry = Registry::with("", &auth);
    let host = &registry.host;

    files.write("rule.wasm", component());
    files.kubehale(&format!("push rule.wasm oci://{host}/acme/widget")).exits(2).says("401").says("docker login");
    registry.push_widget(&with_docker_config(json!({"auths": {host: {"identitytoken": "identity"}}})), "acme/widget");
    let rule = format!("--rule {}", registry.push_widget(&logged_in(host, LOGIN), "acme/widget"));
    is_refused(&logged_in(host, "acme:wrong"), &rule, "no token is granted");
    let before = issuer.requests().len();
    is_vendors(user().eval(&rule, WIDGET));
    assert_eq!(issuer.requests().len(), before + 1);
}

#[test]
fn credentials_do_not_follow_a_redirect_to_another_host() {
    let files = user();
    let registry = with_password(&files);
    let (reference, port) = (registry.push_widget(&logged_in(&registry.host, LOGIN), "acme/widget"), registry.port);
    for status in [200, 401] {
        let thief = Server::tripwire();
        let challenge = format!("www-authenticate: Bearer realm=\"http://{}/\"\r\n", thief.host);
        let storage = Server::start(move |asked| asked.reply(status, &challenge, &component()));
        let location = format!("location: http://{}/blob\r\n", storage.host);
        let front = Server::start(move |asked| match asked.target().contains("/blobs/") {
            true => asked.reply(307, &location, b""),
            false => asked.relay(port),
        });
        let rule = format!("--rule {}", reference.replace(&registry.host, &front.host));
        logged_in(&front.host, LOGIN).eval(&rule, WIDGET).exits(if status == 200 { 1 } else { 2 });
        assert!(front.requests().last().unwrap().contains("authorization: Basic"));
        assert!(matches!(&storage.requests()[..], [only] if !only.contains("authorization")));
        assert!(thief.requests().is_empty());
    }
}

#[test]
fn a_private_authority_must_be_named() {
    let files = user();
    let registry = with_tls(&files);
    let (host, ca) = (&registry.host, files.path("ca.crt").display().to_string());
    let reference = registry.push_widget(&user().env("SSL_CERT_FILE", &ca), "acme/widget");
    let url = format!("https://{host}/v2/acme/widget/blobs/{}", layer_digest());
    for rule in [format!("--rule {reference}"), format!("--rule {url}@{}", layer_digest())] {
        is_refused(&user(), &rule, "if its authority is private, pass --ca-file");
        is_vendors(user().eval(&format!("{rule} --ca-file {ca}"), WIDGET));
    }

    let config = |host: &str, digest: &str| {
        let dir = user();
        let rules = format!("rules: [{{module: '{url}', digest: '{digest}'}}]");
        dir.write("kubehale.yaml", format!("{rules}\nregistries: [{{host: '{host}', ca: '{ca}'}}]"));
        dir
    };
    is_refused(&config("localhost:1", &layer_digest()), "", "cannot verify");
    is_refused(&config(host, digest_of(&reference)), "", "altered or damaged");
    let dir = config(host, &layer_digest());
    is_vendors(dir.eval("", WIDGET));
    drop(registry);
    is_vendors(dir.eval("", WIDGET));
}

/// Only the proxy knows the name `registry.test`, and it leads nowhere but to `port`.
fn proxy_to(port: u16) -> Server {
    Server::start(move |asked| asked.tunnel(port))
}

#[test]
fn a_registry_is_reached_through_the_proxy() {
    let files = user();
    let registry = with_tls(&files);
    let proxy = proxy_to(registry.port);
    let dir = proxy.as_proxy_of(user()).env("SSL_CERT_FILE", files.path("ca.crt"));
    let reference = registry.push_widget(&dir, "acme/widget");
    assert!(proxy.requests().is_empty(), "loopback is never proxied");
    is_vendors(dir.eval(&format!("--rule {}", reference.replace(&registry.host, "registry.test")), WIDGET));
    assert!(proxy.requests()[0].starts_with("CONNECT registry.test:443 "));
}

#[test]
fn plain_http_beyond_loopback_must_be_asked_for() {
    let registry = Registry::start();
    let reference = registry.push_widget(&user(), "acme/widget").replace(&registry.host, "registry.test:5000");
    let proxy = proxy_to(registry.port);
    let url = format!("http://registry.test/v2/acme/widget/blobs/{0}@{0}", layer_digest());
    for rule in [format!("--rule {reference}"), format!("--rule {url}")] {
        is_refused(&proxy.as_proxy_of(user()), &rule, "if plain HTTP is meant, pass --plain-http");
        is_vendors(proxy.as_proxy_of(user()).eval(&format!("{rule} --plain-http"), WIDGET));
    }
    let dir = proxy.as_proxy_of(user());
    dir.write("kubehale.yaml", "registries: [{host: 'registry.test:5000', plainHttp: true}]");
    is_vendors(dir.eval(&format!("--rule {reference}"), WIDGET));
}

#[test]
fn a_remote_registry_cannot_point_to_loopback() {
    let local = Server::tripwire();
    let redirect = (307, format!("location: http://{}/\r\n", local.host));
    let challenge = (401, format!("www-authenticate: Bearer realm=\"http://{}/\"\r\n", local.host));
    for (status, header) in [redirect, challenge] {
        let remote = Server::start(move |asked| asked.reply(status, &header, b""));
        let dir = proxy_to(remote.port()).as_proxy_of(user());
        is_refused(&dir, &format!("--plain-http --rule oci://registry.test/a@{}", layer_digest()), "local address");
    }
    assert!(local.requests().is_empty());
}

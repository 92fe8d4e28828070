//! What the distribution specification lets a registry do, and the test registry does not do by itself.

use crate::support::*;
use kubehale::Digest;
use kubehale_tests::{Exchange, Registry, Server};
use serde_json::json;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

/// The registry, behind a server that is given its port.
fn behind(
    registry: &Registry,
    answer: impl Fn(&mut Exchange, u16) -> io::Result<()> + Send + Sync + 'static,
) -> Server {
    let port = registry.port;
    Server::start(move |asked| answer(asked, port))
}

#[test]
fn an_upload_goes_to_a_relative_location_with_its_query() {
    let (dir, registry) = (user(), Registry::with("relativeurls: true", ""));
    is_vendors(dir.eval(&format!("--rule {}", registry.push_widget(&dir, "acme/widget")), WIDGET));
}

#[test]
fn an_upload_that_is_lost_is_cancelled_and_begun_again() {
    let (dir, registry, is_first) = (user(), Registry::start(), AtomicBool::new(true));
    let front = behind(&registry, move |asked, port| {
        match asked.head.starts_with("PUT") && is_first.swap(false, Ordering::Relaxed) {
            true => asked.reply(404, "", br#"{"errors": [{"code": "BLOB_UPLOAD_UNKNOWN"}]}"#),
            false => asked.relay(port),
        }
    });
    let reference = push(dir.write("rule.wasm", component()), &format!("{}/acme/widget", front.host));
    assert_eq!(front.requests().iter().filter(|head| head.starts_with("DELETE")).count(), 1);
    is_vendors(dir.eval(&format!("--rule {reference}"), WIDGET));
}

#[test]
fn each_error_is_shown_by_its_message_or_else_its_code() {
    let errors = json!({"errors": [{"code": "DENIED", "message": ""}, {"code": "UNSUPPORTED", "message": "no wasm"}]});
    let server = Server::start(move |asked| asked.reply(403, "", errors.to_string().as_bytes()));
    is_refused(&user(), &format!("--rule oci://{}/a@{}", server.host, layer_digest()), "(DENIED) (no wasm)");
}

#[test]
fn a_warning_is_shown_once() {
    let registry = Registry::with(r#"headers: {Warning: ['299 - "Moved, use \"new\""', '110 - "Stale"']}"#, "");
    let rule = format!("--rule {}", registry.push_widget(&user(), "acme/widget"));
    let ran = user().eval(&rule, WIDGET);
    assert_eq!(ran.stderr, format!("warning: {} says: Moved, use \"new\"\n", registry.host));
    is_vendors(ran);
}

#[test]
fn a_layer_of_another_size_than_its_manifest_says_is_refused() {
    let (dir, registry) = (user(), Registry::start());
    let reference = registry.push_widget(&dir, "acme/widget");
    let mut manifest = dir.run(&format!("oras manifest fetch {}", bare(&reference)), "").json();
    manifest["layers"][0]["size"] = (component().len() + 1).into();
    dir.write("manifest.json", manifest.to_string());
    dir.run(&format!("oras manifest push {}/acme/widget:long manifest.json", registry.host), "");
    let rule = format!("--rule oci://{}/acme/widget@{}", registry.host, Digest::of(manifest.to_string().as_bytes()));
    is_refused(&dir, &rule, "but its manifest says");
}

#[test]
fn a_signature_is_found_on_a_later_page_beside_a_digest_of_another_algorithm() {
    let (vendor, registry) = (user(), Registry::start());
    let (key, reference) = (key_pair(&vendor, "vendor"), registry.push_widget(&vendor, "acme/widget"));
    sign(&vendor, "vendor", FORMATS[0], &reference);
    let list = format!("{}/acme/widget:{}", registry.host, digest_of(&reference).replace(':', "-"));
    let mut index = vendor.run(&format!("oras manifest fetch {list}"), "").json();
    let other = json!({"mediaType": "a/b", "digest": format!("sha512:{:0128}", 0), "size": 1});
    index["manifests"].as_array_mut().unwrap().push(other);
    let front = behind(&registry, move |asked, port| match asked.target() {
        target if target.ends_with("?page=2") => asked.reply(200, "", index.to_string().as_bytes()),
        target if target.contains("/referrers/") => {
            asked.reply(200, "link: <?page=2>; rel=\"next\"\r\n", br#"{"manifests": []}"#)
        }
        target if target.contains("/manifests/sha256-") => asked.reply(404, "", b""),
        _ => asked.relay(port),
    });
    is_vendors(user_with_key(&front.host, &key).eval("", annotated(&reference.replace(&registry.host, &front.host))));
}

#[test]
fn pages_of_referrers_that_never_end_are_given_up() {
    let (vendor, registry) = (user(), Registry::start());
    let (key, reference) = (key_pair(&vendor, "vendor"), registry.push_widget(&vendor, "acme/widget"));
    let front = behind(&registry, |asked, port| match asked.target().contains("/referrers/") {
        true => asked.reply(200, "link: <?again>; rel=next\r\n", b"{}"),
        false => asked.relay(port),
    });
    let rule = format!("--rule {}", reference.replace(&registry.host, &front.host));
    is_refused(&user_with_key(&front.host, &key), &rule, "it has no signature");
    assert_eq!(front.requests().concat().matches("/referrers/").count(), 16);
}

#[test]
fn every_scope_is_asked_for_and_a_service_without_oauth_is_asked_plainly() {
    let registry = Registry::start();
    let reference = registry.push_widget(&user(), "acme/widget");
    let issuer = Server::start(|asked| match asked.target() {
        "/?scope=repository%3Aacme%2Fwidget%3Apull&scope=repository%3Abase%3Apull" => {
            asked.reply(200, "", br#"{"token": "both"}"#)
        }
        _ => asked.reply(404, "", b""),
    });
    let scopes = "repository:acme/widget:pull repository:base:pull";
    let challenge = format!("www-authenticate: Bearer realm=\"http://{}/\",scope=\"{scopes}\"\r\n", issuer.host);
    let front = behind(&registry, move |asked, port| match asked.header("authorization") {
        Some("Bearer both") => asked.relay(port),
        _ => asked.reply(401, &challenge, b""),
    });
    let rule = format!("--rule {}", reference.replace(&registry.host, &front.host));
    is_vendors(user().eval(&rule, WIDGET));
    is_vendors(with_docker_config(json!({"auths": {&front.host: {"identitytoken": "identity"}}})).eval(&rule, WIDGET));
    assert!(issuer.requests()[1].starts_with("POST"));
}

//! `pull`, layouts and mirrors.

use crate::support::*;
use kubehale_tests::{Registry, Server};

#[test]
fn pull_follows_the_trusted_annotations_of_its_input() {
    let (dir, registry, stranger) = (user(), Registry::start(), Server::tripwire());
    let reference = registry.push_widget(&dir, "acme/widget");
    let crds = format!(
        "{}\n{}",
        annotated(&reference),
        crd("other.example", &reference.replace(&registry.host, &stranger.host))
    );
    let trust = format!("--trust oci://{}/acme/", registry.host);
    dir.start("pull -f -", &crds).finish().exits(2).says("there is no rule to pull");
    dir.start(&format!("pull -f - {trust} --require-rule"), &crds).finish().exits(2).says("not trusted");
    let pulled = dir.start(&format!("pull -f - {trust}"), &crds).finish().exits(0);
    pulled.says(&reference).says(&format!("--trust oci://{}/acme/widget", stranger.host));
    assert!(stranger.requests().is_empty());
    drop(registry);
    is_vendors(dir.eval(&format!("{trust} --offline"), &crds));
}

#[test]
fn a_layout_carries_rules_and_signatures_to_the_other_side() {
    let vendor = user();
    let key = key_pair(&vendor, "vendor");
    for format in FORMATS {
        let (courier, registry) = (user(), Registry::start());
        let (host, reference) = (registry.host.clone(), registry.push_widget(&vendor, "acme/widget"));
        sign(&vendor, "vendor", format, &reference);
        let pull = format!("pull {reference} --to layout -o json");
        assert_eq!(courier.kubehale(&pull).exits(0).json()["rules"][0]["signatures"], 1);
        let index = std::fs::read(courier.path("layout/index.json")).unwrap();
        drop(registry);
        courier.kubehale(&format!("{pull} --offline")).exits(0);
        assert_eq!(std::fs::read(courier.path("layout/index.json")).unwrap(), index);

        let mirror = format!("--offline --mirror {}", courier.path("layout").display());
        is_vendors(user_with_key(&host, &key).eval(&mirror, annotated(&reference)));
        let wrong = user_with_key(&host, &key_pair(&user(), "other"));
        is_refused(&wrong, &format!("{mirror} --rule {reference}"), "no signature of it is by the key");
        courier.run(&format!("oras pull --oci-layout layout@{}", digest_of(&reference)), "");
        assert!(std::fs::read(courier.path("rule.wasm")).unwrap() == component());
        courier.write(&format!("layout/blobs/{}", layer_digest().replace(':', "/")), "other bytes");
        is_refused(&user(), &format!("{mirror} --rule {reference}"), "altered or damaged");
    }
}

#[test]
fn a_layout_by_oras_and_a_rule_from_the_web_cross_too() {
    let (courier, registry) = (user(), Registry::start());
    let (key, reference) = (key_pair(&courier, "vendor"), registry.push_widget(&courier, "acme/widget"));
    sign(&courier, "vendor", FORMATS[0], &reference);
    courier.run(&format!("oras cp --recursive --to-oci-layout {} by-oras:v1", bare(&reference)), "");
    let url = format!("http://{}/v2/acme/widget/blobs/{1}@{1}", registry.host, layer_digest());
    courier.kubehale(&format!("pull {url} --to of-web")).exits(0);

    let mirror = |name: &str| format!("--offline --mirror {}", courier.path(name).display());
    is_vendors(user_with_key(&registry.host, &key).eval(&mirror("by-oras"), annotated(&reference)));
    is_vendors(user().eval(&format!("{} --rule {url}", mirror("of-web")), WIDGET));
}

#[test]
fn under_a_mirror_trust_and_keys_go_by_the_original() {
    let (vendor, mirror, original) = (user(), Registry::start(), Server::tripwire());
    let (key, mirrored) = (key_pair(&vendor, "vendor"), mirror.push_widget(&vendor, "cache/widget"));
    let input = annotated(&format!("oci://{}/acme/widget@{}", original.host, digest_of(&mirrored)));
    let trusting = |host: &str| {
        let dir = user_with_key(host, &key);
        let entry =
            |to: &str| format!("\n- {{source: 'oci://{}/acme', to: 'oci://{}/{to}'}}", original.host, mirror.host);
        let trust = std::fs::read_to_string(dir.path("kubehale.yaml")).unwrap();
        dir.write("kubehale.yaml", format!("{trust}mirrors:{}{}", entry("empty"), entry("cache")));
        dir
    };
    trusting(&original.host).eval("", &input).exits(2).says("404").says("it has no signature");
    sign(&vendor, "vendor", FORMATS[0], &mirrored);
    trusting(&original.host).eval("--offline", &input).exits(2).says("--offline forbids");
    is_vendors(trusting(&original.host).eval("", &input));
    trusting(&mirror.host).eval("--require-rule", &input).exits(2).says("not trusted");
    assert!(original.requests().is_empty());
}

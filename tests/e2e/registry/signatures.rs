use crate::support::*;
use kubehale_tests::{Registry, Server};

#[test]
fn a_signature_by_the_key_is_required_in_either_format() {
    let vendor = user();
    let (key, other_key) = (key_pair(&vendor, "vendor"), key_pair(&vendor, "other"));
    for format in FORMATS {
        let registry = Registry::start();
        let (host, reference) = (registry.host.clone(), registry.push_widget(&vendor, "acme/widget"));
        let (dir, rule) = (user_with_key(&host, &key), format!("--rule {reference}"));
        is_refused(&dir, &rule, "it has no signature");
        // Neither a flag nor a stored copy lifts the requirement.
        let careless = user();
        is_vendors(careless.eval(&rule, WIDGET));
        careless.write("kubehale.yaml", format!("trust: [{{source: 'oci://{host}/', key: {key:?}}}]"));
        careless
            .eval(&format!("--trust oci://{host}/acme"), annotated(&reference))
            .exits(2)
            .says("it has no signature");

        sign(&vendor, "other", format, &reference);
        is_refused(&dir, &rule, "no signature of it is by the key vendor.pub");
        sign(&vendor, "vendor", format, &reference);
        is_vendors(careless.eval("", annotated(&reference)));
        dir.kubehale(&format!("pull {reference}")).exits(0);

        drop(registry);
        is_vendors(dir.eval("--offline", annotated(&reference)));
        dir.write("vendor.pub", key_pair(&user(), "third"));
        dir.eval("--offline", annotated(&reference)).exits(2).says("no signature of it is by the key");
        dir.write("vendor.pub", format!("{}{other_key}", key_pair(&user(), "third")));
        is_vendors(dir.eval("--offline", annotated(&reference)));
    }
}

#[test]
fn a_signature_of_another_digest_or_an_attestation_does_not_count() {
    let (vendor, registry) = (user(), Registry::start());
    let dir = user_with_key(&registry.host, &key_pair(&vendor, "vendor"));
    let (repository, signed) = (format!("{}/acme/widget", registry.host), registry.push_widget(&vendor, "acme/widget"));
    rebuild(&vendor, "{name: unsigned, match: [{group: acme.example, kind: Widget}]}");
    let unsigned = push(&vendor, &repository);
    let tag = |reference: &str, suffix: &str| digest_of(reference).replace(':', "-") + suffix;
    for (format, suffix) in FORMATS.into_iter().zip(["", ".sig"]) {
        sign(&vendor, "vendor", format, &signed);
        vendor.run(&format!("oras tag {repository}:{} {}", tag(&signed, suffix), tag(&unsigned, suffix)), "");
    }
    vendor.write("scan.json", r#"{"findings": 12}"#);
    let attest =
        format!("cosign attest {ALONE} --key vendor.key --type https://acme.example/scan --predicate scan.json");
    vendor.run(&format!("{attest} {}", bare(&unsigned)), "");
    is_refused(&dir, &format!("--rule {unsigned}"), "it has no signature");
    is_vendors(dir.eval(&format!("--rule {signed}"), WIDGET));
}

#[test]
fn imported_keys_work_too() {
    let (vendor, registry) = (user(), Registry::start());
    for (name, algorithm) in [("rsa", "RSA"), ("p384", "EC -pkeyopt ec_paramgen_curve:P-384")] {
        vendor.run(&format!("openssl genpkey -out {name}.pem -algorithm {algorithm}"), "");
        vendor.run(&format!("cosign import-key-pair --key {name}.pem --output-key-prefix {name}"), "");
        let key = std::fs::read_to_string(vendor.path(format!("{name}.pub"))).unwrap();
        for (index, format) in FORMATS.iter().enumerate() {
            let reference = registry.push_widget(&vendor, &format!("{name}/{index}"));
            sign(&vendor, name, format, &reference);
            is_vendors(user_with_key(&registry.host, &key).eval("", annotated(&reference)));
        }
    }
}

/// The test registry has no referrers API, so a server in front answers it from the list under the tag.
#[test]
fn a_signature_is_found_through_the_referrers_api() {
    let (vendor, registry) = (user(), Registry::start());
    let (key, reference, port) =
        (key_pair(&vendor, "vendor"), registry.push_widget(&vendor, "acme/widget"), registry.port);
    sign(&vendor, "vendor", FORMATS[0], &reference);
    let front = Server::start(move |asked| {
        if asked.target().contains("/manifests/sha256-") {
            return asked.reply(404, "", b"");
        }
        asked.retarget(&asked.target().replace("/referrers/sha256:", "/manifests/sha256-"));
        asked.relay(port)
    });
    is_vendors(user_with_key(&front.host, &key).eval("", annotated(&reference.replace(&registry.host, &front.host))));
}

use kubehale::Digest;
use kubehale_tests::{Ran, Server, Workdir, repo};
use serde_json::{Value, json};
use std::sync::LazyLock;

/// Ready, but short of replicas: the vendor's rule says `ScalingUp`, and the generic one healthy.
pub const WIDGET: &str = r#"{"apiVersion": "acme.example/v1", "kind": "Widget", "metadata": {"name": "w"},
    "spec": {"replicas": 2}, "status": {"readyReplicas": 1, "conditions": [{"type": "Ready", "status": "True"}]}}"#;

/// A machine that has fetched nothing yet, and whose proxy leads nowhere.
pub fn user() -> Workdir {
    static NOWHERE: LazyLock<Server> = LazyLock::new(Server::tripwire);
    NOWHERE.as_proxy_of(Workdir::new()).own_cache().env("COSIGN_PASSWORD", "")
}

pub fn with_docker_config(config: Value) -> Workdir {
    let dir = user();
    dir.write("docker/config.json", format!("\u{feff}{config}"));
    let path = dir.path("docker");
    dir.env("DOCKER_CONFIG", path)
}

pub fn component() -> Vec<u8> {
    std::fs::read(repo("examples/widget/rust/rule.wasm")).unwrap()
}

pub fn layer_digest() -> String {
    Digest::of(&component()).to_string()
}

/// Builds the example's code into `rule.wasm` with another manifest.
pub fn rebuild(dir: &Workdir, manifest: &str) {
    dir.write("rule.yaml", manifest).write("code.wasm", component());
    dir.kubehale("build --component code.wasm").exits(0);
}

/// Pushes `rule.wasm`, and gives its reference by digest.
pub fn push(dir: &Workdir, target: &str) -> String {
    let pushed = dir.kubehale(&format!("push rule.wasm oci://{target} -o json")).exits(0).json();
    pushed["reference"].as_str().unwrap().into()
}

pub fn digest_of(reference: &str) -> &str {
    reference.split_once('@').unwrap().1
}

/// As oras and cosign write it.
pub fn bare(reference: &str) -> &str {
    reference.trim_start_matches("oci://")
}

pub fn crd(group: &str, rule: &str) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let version = |name| json!({"name": name, "served": true, "storage": name == "v1", "schema": schema, "subresources": {"status": {}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("widgets.{group}"), "annotations": {"kubehale.dev/rule": rule}},
        "spec": {"group": group, "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [version("v1beta1"), version("v1")]},
    })
}

/// The Widget, followed by a CRD that names `rule`.
pub fn annotated(rule: &str) -> String {
    format!("{WIDGET}\n{}", crd("acme.example", rule))
}

#[track_caller]
pub fn is_vendors(ran: Ran) {
    assert_eq!(ran.exits(1).results("reason")[0], "ScalingUp");
}

/// Asserts that each blob in the store is what its name says, and counts them.
#[track_caller]
pub fn stored_blobs(dir: &Workdir) -> usize {
    let blobs = std::fs::read_dir(dir.path("cache/store/blobs/sha256")).into_iter().flatten().map(Result::unwrap);
    let check = |blob: &std::fs::DirEntry| {
        let digest = Digest::of(&std::fs::read(blob.path()).unwrap());
        assert_eq!(digest.to_string(), format!("sha256:{}", blob.file_name().display()));
    };
    blobs.inspect(check).count()
}

/// Asserts exit 2 with this cause, and an empty store.
#[track_caller]
pub fn is_refused(dir: &Workdir, arguments: &str, cause: &str) {
    dir.eval(arguments, WIDGET).exits(2).says(cause);
    assert_eq!(stored_blobs(dir), 0);
}

pub const FORMATS: [&str; 2] = ["--new-bundle-format=true", "--new-bundle-format=false"];

/// The flags with which cosign calls no outside service.
pub const ALONE: &str = "--yes --use-signing-config=false --tlog-upload=false";

/// Makes `NAME.key` and `NAME.pub`, and gives the public key.
pub fn key_pair(dir: &Workdir, name: &str) -> String {
    dir.run(&format!("cosign generate-key-pair --output-key-prefix {name}"), "");
    std::fs::read_to_string(dir.path(format!("{name}.pub"))).unwrap()
}

pub fn sign(dir: &Workdir, key: &str, format: &str, reference: &str) {
    dir.run(&format!("cosign sign {ALONE} --key {key}.key {format} {}", bare(reference)), "");
}

/// A user who requires this key of all that comes from `host`.
pub fn user_with_key(host: &str, key: &str) -> Workdir {
    let dir = user();
    dir.write("vendor.pub", key)
        .write("kubehale.yaml", format!("trust: [{{source: 'oci://{host}/', key: vendor.pub}}]\n"));
    dir
}

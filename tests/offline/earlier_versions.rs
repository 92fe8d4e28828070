//! What earlier versions wrote still loads. See `tests/fixtures`.

use kubehale_tests::{Server, Workdir, repo};
use serde_json::json;
use std::path::Path;

pub const PINNED: &str =
    "oci://registry.example/acme/widget-health@sha256:a22badeb03cc790ba3491071e49dfbc55b54eb2df95613a3233b23adbe4b462d";

/// A copy of a version's files, and the proxy that would see any request for a rule.
pub fn files_of(version: &str) -> (Workdir, Server) {
    fn copy(dir: &Workdir, root: &Path, from: &Path) {
        for path in std::fs::read_dir(from).unwrap().map(|entry| entry.unwrap().path()) {
            match path.is_dir() {
                true => copy(dir, root, &path),
                false => {
                    _ = dir.write(path.strip_prefix(root).unwrap().to_str().unwrap(), std::fs::read(&path).unwrap())
                }
            }
        }
    }
    let (network, root) = (Server::tripwire(), repo("tests/fixtures").join(version));
    let dir = network.as_proxy_of(Workdir::new().own_cache());
    copy(&dir, &root, &root);
    (dir, network)
}

/// Ready, but short of replicas: the fixtures' rule says `ScalingUp`, and the generic one healthy.
pub fn scaling_up(kind: &str) -> String {
    let status = json!({"readyReplicas": 1, "conditions": [{"type": "Ready", "status": "True"}]});
    json!({"apiVersion": "acme.example/v1", "kind": kind, "spec": {"replicas": 2}, "status": status}).to_string()
}

pub fn crd_naming(rule: &str) -> String {
    let metadata = json!({"name": "widgets.acme.example", "annotations": {"kubehale.dev/rule": rule}});
    let spec = json!({"group": "acme.example", "names": {"kind": "Widget"}});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec})
        .to_string()
}

#[track_caller]
fn judges_every_kind(dir: &Workdir, arguments: &str) {
    let input = ["Widget", "Gadget", "Sprocket"].map(scaling_up).concat();
    assert_eq!(dir.eval(arguments, input).exits(1).results("reason"), ["ScalingUp"; 3]);
}

#[test]
fn the_rule_config_lock_file_and_store_of_0_1() {
    let (dir, network) = files_of("0.1");
    judges_every_kind(&dir, "");
    // With no key, only the store's note of where the rule came from lets a CRD name it.
    dir.write("kubehale.yaml", "trust: [{source: 'oci://registry.example/acme/'}]");
    assert_eq!(dir.eval("", scaling_up("Widget") + &crd_naming(PINNED)).results("reason")[0], "ScalingUp");
    assert_eq!(network.requests(), [""; 0]);
}

#[test]
fn either_stored_signature_of_0_1_is_enough() {
    for kept in 0..2 {
        let (dir, _) = files_of("0.1");
        let marks = std::fs::read_dir(dir.path("cache/store/signatures").join(PINNED.rsplit(':').next().unwrap()));
        let mut marks: Vec<_> = marks.unwrap().map(|mark| mark.unwrap().path()).collect();
        marks.sort();
        std::fs::remove_file(&marks[1 - kept]).unwrap();
        dir.kubehale("which acme.example/Widget --offline").exits(0);
        std::fs::remove_file(&marks[kept]).unwrap();
        dir.kubehale("which acme.example/Widget --offline").exits(2).says("it has no signature");
    }
}

#[test]
fn the_layout_of_0_1() {
    let (dir, _) = files_of("0.1");
    std::fs::remove_dir_all(dir.path("cache")).unwrap();
    dir.kubehale("lock --offline --mirror layout").exits(0).says("unchanged");
    judges_every_kind(&dir, "--offline --mirror layout");
}

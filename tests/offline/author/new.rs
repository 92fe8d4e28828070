use kubehale_tests::Workdir;
use serde_json::{Value, json};

fn crd(kind: &str, status: Value) -> String {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"status": status}}});
    let versions = json!([{"name": "v1beta1"}, {"name": "v2", "storage": true, "schema": schema}]);
    let spec = json!({"group": "acme.example", "names": {"kind": kind}, "versions": versions});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec}).to_string()
}

fn read(dir: &Workdir, path: &str) -> String {
    std::fs::read_to_string(dir.path(path)).unwrap()
}

#[test]
fn a_crd_gives_the_group_kind_and_stored_version() {
    let dir = Workdir::new();
    dir.write("crd.json", crd("Gadget", json!({"properties": {"conditions": {}}})));
    assert_eq!(dir.kubehale("new rule --from-crd crd.json").exits(0).stderr, "");
    assert!(read(&dir, "rule/rule.yaml").contains(r#"{group: "acme.example", kind: "Gadget"}"#));
    assert!(read(&dir, "rule/cases.yaml").contains("acme.example/v2"));
}

#[test]
fn one_of_several_crds_must_be_picked() {
    let dir = Workdir::new();
    dir.write("crds.json", ["Gadget", "Sprocket"].map(|kind| crd(kind, json!({"type": "object"}))).join("\n"));
    dir.kubehale("new rule --from-crd crds.json").exits(2).says("acme.example/Gadget, acme.example/Sprocket");
    assert!(!dir.path("rule").exists());
    dir.kubehale("new rule --from-crd crds.json --kind Sprocket").exits(0).says("Sprocket has no status.conditions");
}

#[test]
fn names_that_would_break_out_of_the_templates_are_refused() {
    let dir = Workdir::new();
    dir.kubehale("new rule --group acme.example/v1 --kind Widget").exits(2).says("not an API group");
    dir.write("crd.json", crd("W\"\n[patch]", json!({})));
    dir.kubehale("new rule --from-crd crd.json").exits(2).says("crd.json").says("not a kind");
    dir.write("pod.yaml", "{apiVersion: v1, kind: Pod}");
    dir.kubehale("new rule --from-crd pod.yaml").exits(2).says("holds no CustomResourceDefinition");
    assert!(!dir.path("rule").exists());
}

#[test]
fn nothing_is_overwritten() {
    let dir = Workdir::new();
    dir.write("rule/src/lib.rs", "mine").write("repo/.gitignore", "mine");
    dir.kubehale("new rule --group acme.example --kind Widget").exits(2).says("lib.rs exists");
    assert!(!dir.path("rule/rule.yaml").exists());
    dir.kubehale("new repo --group acme.example --kind Widget").exits(0);
    assert_eq!([read(&dir, "rule/src/lib.rs"), read(&dir, "repo/.gitignore")], ["mine"; 2]);
}

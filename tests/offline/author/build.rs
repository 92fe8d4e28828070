use kubehale_tests::{Workdir, repo};

#[test]
fn any_component_takes_the_manifest_in_place_of_its_own() {
    let dir = Workdir::new();
    dir.write("rule.yaml", "{name: mine, version: '2', match: [{group: a.example, kind: A}], reads: [status]}");
    dir.kubehale(&format!("build --component '{}'", repo("tests/probe/rule.wasm").display())).exits(0);
    let built = std::fs::read(dir.path("rule.wasm")).unwrap();
    dir.kubehale("build --component rule.wasm").exits(0);
    assert!(built == std::fs::read(dir.path("rule.wasm")).unwrap(), "building again changes the bytes");

    let inspected = dir.kubehale("inspect rule.wasm -o json").exits(0).json();
    assert_eq!(inspected["manifest"]["name"], "mine");
    assert_eq!(inspected["size"], built.len());
    dir.kubehale("inspect rule.wasm").exits(0).says("kubehale:rule/host@0.1.0").says("a.example/A");
}

#[test]
fn what_is_no_rule_is_not_written() {
    let dir = Workdir::new();
    dir.write("rule.yaml", "{name: mine, match: [{group: a.example, kind: A}]}");
    dir.write("text.wasm", "hello").write("empty.wasm", wat::parse_str("(component)").unwrap());
    dir.kubehale("build --component text.wasm").exits(2).says("text.wasm: this is not WebAssembly");
    dir.kubehale("build --component empty.wasm").exits(2).says("exports no `evaluate`");
    dir.kubehale("build").exits(2).says("--component FILE.wasm");
    assert!(!dir.path("rule.wasm").exists());
}

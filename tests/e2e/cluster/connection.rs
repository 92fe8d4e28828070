use crate::namespace;
use kubehale_tests::Workdir;
use serde_json::{Value, json};

#[test]
fn kubeconfigs_merge_and_a_plugin_gives_the_credentials() {
    let ns = namespace();
    ns.kubectl("create cm a");
    let admin: Value = ns.kubectl("config view --raw -o json").json();
    let status = json!({"token": admin["users"][0]["user"]["token"]});
    let credential =
        json!({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status});
    let exec = json!({"apiVersion": credential["apiVersion"], "command": "cat", "args": ["token.json"], "interactiveMode": "Never"});
    let context = json!({"name": "plugin", "context": {"cluster": "test", "user": "plugin", "namespace": ns.name}});
    ns.write("token.json", credential.to_string()).write("empty", "");
    ns.write(
        "plugin.kubeconfig",
        json!({"users": [{"name": "plugin", "user": {"exec": exec}}], "contexts": [context]}).to_string(),
    );

    let check = "env KUBECONFIG=absent:empty:user.kubeconfig:plugin.kubeconfig kubehale check cm/a";
    ns.attempt(check, "").exits(2).says("forbidden");
    ns.run(&format!("{check} --context plugin"), "");
    ns.attempt(&format!("{check} --context plugni"), "").exits(2).says("it has: user, plugin");
    ns.kubehale("check cm/a --as bob --as-group system:masters").exits(0);
}

#[test]
fn a_kubeconfig_reads_the_same_however_it_was_saved() {
    let ns = namespace();
    let text = std::fs::read_to_string(ns.path("admin.kubeconfig")).unwrap().replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}{text}").into_bytes(), utf16] {
        ns.write("saved", saved).kubehale("check ns/default --kubeconfig saved").exits(0);
    }
}

#[test]
fn a_broken_kubeconfig_is_not_quoted() {
    let dir = Workdir::new();
    dir.write("broken", "users: [{name: a, user: {token: hunter2}}] oops");
    let ran =
        dir.kubehale("check --kubeconfig broken").exits(2).says("cannot read the kubeconfig broken").says("line 1");
    assert!(!ran.stderr.contains("hunter2"), "{}", ran.stderr);
}

#[test]
fn no_cluster_and_wrong_credentials_are_told_apart() {
    Workdir::new().kubehale("wait deploy/web").exits(2).says("no cluster is set");
    Workdir::new().kubehale("wait deploy/web --kubeconfig absent").exits(2).says("cannot read the kubeconfig absent");
    let ns = namespace();
    ns.kubectl("config set-credentials admin --token wrong");
    ns.kubehale("wait deploy/web").exits(2).says("does not accept the credentials");
}

use crate::support::*;
use kubehale_tests::{Registry, binary};

#[test]
fn pushing_twice_gives_one_digest_and_the_annotation() {
    let (dir, registry) = (user(), Registry::start());
    let reference = registry.push_widget(&dir, "acme/widget:a");
    dir.write("other-name.wasm", component());
    let again = dir.kubehale(&format!("push other-name.wasm oci://{}/acme/widget", registry.host)).exits(0);
    again.says(&format!("kubehale.dev/rule: {reference}\n"));
    assert_eq!(digest_of(&Registry::start().push_widget(&dir, "elsewhere")), digest_of(&reference));
    let tags = dir.run(&format!("oras repo tags {}/acme/widget", registry.host), "").stdout;
    assert!(tags.lines().any(|tag| tag == "1.0.0") && tags.lines().any(|tag| tag == "a"), "{tags}");
}

#[test]
fn oras_pulls_ours_byte_for_byte() {
    let (dir, registry) = (user(), Registry::start());
    let reference = registry.push_widget(&dir, "acme/widget");
    dir.run(&format!("oras pull {}", bare(&reference)), "");
    assert!(std::fs::read(dir.path("rule.wasm")).unwrap() == component());

    let manifest = dir.run(&format!("oras manifest fetch {}", bare(&reference)), "").json();
    assert_eq!(manifest["config"]["mediaType"], "application/vnd.wasm.config.v0+json");
    assert_eq!(manifest["layers"][0]["mediaType"], "application/wasm");
    let config = dir.run(&format!("oras manifest fetch-config {}", bare(&reference)), "").json();
    assert_eq!((&config["os"], &config["layerDigests"][0]), (&"wasip2".into(), &layer_digest().into()));
    assert!(config["component"]["exports"].as_array().unwrap().contains(&"evaluate".into()));
}

#[test]
fn what_oras_pushes_runs_here() {
    let (dir, registry) = (user(), Registry::start());
    dir.write("rule.wasm", component()).write("code", component()).write("README.md", "A rule");
    let pushed = |files: &str| {
        let pushed = dir.run(&format!("oras push --format json {}/a:v1 {files}", registry.host), "").json();
        format!("--rule oci://{}", pushed["reference"].as_str().unwrap())
    };
    is_refused(&dir, &pushed("README.md"), "this is not a rule");
    is_refused(&dir, &pushed("README.md:application/wasm"), "not a WebAssembly component");
    is_refused(&dir, &pushed("rule.wasm code:application/wasm"), "it has 2 layers");
    for files in ["code:application/wasm", "rule.wasm", "README.md rule.wasm:application/wasm"] {
        is_vendors(dir.eval(&pushed(files), WIDGET));
    }
}

#[test]
fn what_is_no_rule_is_not_pushed() {
    let (dir, registry) = (user(), Registry::start());
    dir.write("rule.wasm", wat::parse_str("(component)").unwrap());
    dir.kubehale(&format!("push rule.wasm oci://{}/a", registry.host)).exits(2).says("exports no `evaluate`");
    assert_eq!(dir.run(&format!("oras repo ls {}", registry.host), "").stdout, "");
}

#[test]
fn eight_processes_fetch_one_rule_at_once() {
    let (dir, registry) = (user(), Registry::start());
    let arguments = format!("eval - -o json --rule {}", registry.push_widget(&user(), "acme/widget"));
    let running: Vec<_> = (0..8).map(|_| dir.start(&arguments, WIDGET)).collect();
    running.into_iter().for_each(|process| is_vendors(process.finish()));
    assert_eq!(stored_blobs(&dir), 2);
}

#[test]
fn a_damaged_or_unwritable_store_costs_only_a_download() {
    let (dir, registry) = (user(), Registry::start());
    let rule = format!("--rule {}", registry.push_widget(&dir, "acme/widget"));
    is_vendors(dir.eval(&rule, WIDGET));
    for digest in [digest_of(&rule), &layer_digest()] {
        dir.write(&format!("cache/store/blobs/{}", digest.replace(':', "/")), "cut sh");
        dir.eval(&format!("{rule} --offline"), WIDGET).exits(2).says("altered or damaged");
        is_vendors(dir.eval(&rule, WIDGET));
        assert_eq!(stored_blobs(&dir), 2);
    }

    let dir = user();
    dir.write("cache/store", "a file in the way");
    is_vendors(dir.eval(&rule, WIDGET));
    dir.kubehale(&format!("pull {rule}")).exits(2).says("cannot write");
}

#[test]
fn only_a_terminal_sees_a_progress_bar() {
    let (dir, registry) = (user().env("TERM", "xterm"), Registry::start());
    let pull = format!("pull {}", registry.push_widget(&dir, "acme/widget"));
    let on_terminal = format!("script -qec '{} {pull}' /dev/null", binary("kubehale").display());
    dir.run(&on_terminal, "").says("fetching acme/widget");
    assert_eq!(user().kubehale(&pull).exits(0).stderr, "");
}

#[test]
fn the_components_digest_in_a_reference_is_pointed_out() {
    let (dir, registry) = (user(), Registry::start());
    let reference = registry.push_widget(&dir, "acme/widget");
    let mistaken = format!("--rule {}", reference.replace(digest_of(&reference), &layer_digest()));
    let hint = "this is the digest of a component";
    is_refused(&dir, &mistaken, hint);
    dir.kubehale(&format!("pull {reference}")).exits(0);
    dir.eval(&format!("{mistaken} --offline"), WIDGET).exits(2).says(hint);
}

//! Runs docs/tutorial.md as it stands. Each `sh` block must succeed, and a `text` block is part of
//! what the one before it prints, with `…` for anything.

use kubehale_tests::{Cluster, Registry, Running, build_dir, repo};

fn holds(output: &str, expected: &str) -> bool {
    expected.split('…').map(str::trim).try_fold(output, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[test]
fn the_tutorial_works() {
    // Its CRD is for the whole cluster, and other tests have Widgets too.
    let (cluster, registry) = (Cluster::start(&[]), Registry::start());
    let dir = cluster.namespace();
    let page = std::fs::read_to_string(repo("docs/tutorial.md")).unwrap();
    let (mut output, mut compared) = (String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => {
                let mut bash = dir.command("bash");
                bash.args(["-euo", "pipefail", "-c", script]).env("REGISTRY", &registry.host);
                bash.env("CARGO_TARGET_DIR", build_dir().join("test-rules")).env("KUBEHALE_CACHE", dir.path("cache"));
                let ran = Running::start(&mut bash, b"").finish().exits(0);
                assert!(!ran.stderr.contains("warning: "), "{script}\nwarns:\n{}", ran.stderr);
                output = ran.stdout;
            }
            ("text", expected) => {
                assert!(holds(&output, expected), "expected\n{expected}\nin\n{output}");
                compared += 1;
            }
            (other, _) => panic!("a block of {other:?} would not be tested"),
        }
    }
    assert!(compared > 0);
}

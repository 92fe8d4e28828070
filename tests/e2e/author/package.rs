//! An installed kubehale has no checkout to take the SDKs from.

use kubehale_tests::{Running, repo};
use std::path::Path;
use std::process::Command;

/// The files in and below a directory, through links too.
fn files(dir: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let visible = paths.filter(|path| {
        !path.file_name().unwrap().as_encoded_bytes().starts_with(b".") && !path.ends_with("__pycache__")
    });
    let relative = |path: &Path| path.strip_prefix(repo("host")).unwrap().display().to_string();
    visible.flat_map(|path| if path.is_dir() { files(&path) } else { vec![relative(&path)] }).collect()
}

#[test]
fn the_crate_holds_all_that_new_writes() {
    let mut list = Command::new(env!("CARGO"));
    list.args(["package", "--list", "--allow-dirty", "--package", "kubehale"]).current_dir(repo(""));
    let packaged = Running::start(&mut list, b"").finish().exits(0).stdout;
    let embedded = files(&repo("host/cli/author/files"));
    assert!(embedded.iter().any(|file| file.ends_with("sdk/rust/src/lib.rs")));
    for file in embedded {
        assert!(packaged.lines().any(|line| line == file), "cargo package leaves out {file}");
    }
}

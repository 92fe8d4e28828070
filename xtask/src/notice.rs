//! Keeps NOTICE in step with the libraries of the built-in rules.

use crate::shell::{Run, cargo, root};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

pub fn check() -> Result<()> {
    let notice = std::fs::read_to_string(root().join("NOTICE"))?;
    let named: BTreeSet<&str> = notice.split([' ', ',', '\n']).collect();
    let mut tree = cargo(&["tree", "--package", "kubehale-rule-*", "--target", "wasm32-unknown-unknown"]);
    let tree = tree.args(["--edges", "normal,no-proc-macro", "--prefix", "none"]).read()?;
    let crates = tree.lines().filter_map(|line| Some(line.split_once(' ')?.0));
    let missing: BTreeSet<&str> =
        crates.filter(|name| !name.starts_with("kubehale") && !named.contains(name)).collect();
    ensure!(missing.is_empty(), "the built-in rules contain {missing:?}; add each to NOTICE, under its licence");
    Ok(())
}

//! Writes `rule.yaml` from the declarations.

use crate::dispatch::{Entry, FAMILIES, NAMED};
use crate::kind::Kind;
use crate::pattern::entries;
use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

/// What every kind reads.
pub(crate) const COMMON_READS: &str = "status.conditions";

/// What a kind reads besides.
pub(crate) fn own_reads(kind: &Kind) -> Vec<&'static str> {
    outermost(kind.convention.reads().into_iter().chain(entries(kind.reads)).filter(|path| *path != COMMON_READS))
}

/// Sorted, and without the paths that lie inside another.
fn outermost(paths: impl IntoIterator<Item = &'static str>) -> Vec<&'static str> {
    let paths: BTreeSet<&str> = paths.into_iter().collect();
    let is_covered = |path: &str| path.match_indices('.').any(|(dot, _)| paths.contains(&path[..dot]));
    paths.iter().copied().filter(|path| !is_covered(path)).collect()
}

fn line(group: &str, kind: &str, reads: &[&str]) -> String {
    let scalar = |text: &str| if text.is_empty() || text.contains('*') { format!("\"{text}\"") } else { text.into() };
    let reads = if reads.is_empty() { String::new() } else { format!(", reads: [{}]", reads.join(", ")) };
    format!("  - {{group: {}, kind: {}{reads}}}\n", scalar(group), scalar(kind))
}

fn manifest() -> String {
    let mut matches = BTreeMap::new();
    let mut lookups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for Entry { group, name, kind } in NAMED.iter().chain(&FAMILIES) {
        matches.insert((group, name), line(group, name, &own_reads(kind)));
        for lookup in kind.lookups {
            assert!(!lookup.reads.is_empty(), "{name} must say what it reads of {}", lookup.kind);
            lookups.entry((lookup.group, lookup.kind)).or_default().extend(entries(lookup.reads));
        }
    }
    let matches: String = matches.into_values().collect();
    let lookups: String =
        lookups.into_iter().map(|((group, kind), reads)| line(group, kind, &outermost(reads))).collect();
    format!(
        "# Generated from src/operators by: KUBEHALE_BLESS=1 cargo test -p kubehale-rule-operators\n\
         name: operators\nversion: {}\nreads: [{COMMON_READS}]\nlookups:\n{lookups}match:\n{matches}",
        env!("CARGO_PKG_VERSION"),
    )
}

#[test]
fn rule_yaml_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/rule.yaml");
    if env::var_os("KUBEHALE_BLESS").is_some_and(|value| value == "1") {
        fs::write(path, manifest()).expect("rule.yaml is writable");
    }
    let committed = fs::read_to_string(path).unwrap_or_default();
    assert!(committed.lines().eq(manifest().lines()), "rule.yaml is out of date: run this test with KUBEHALE_BLESS=1");
}

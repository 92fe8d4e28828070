//! Writes the table of kinds in `docs/operators.md` from the entries of the manifest.

use crate::dispatch::{Entry, FAMILIES, NAMED};
use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

const MARK: &str = "<!-- Generated from here on by: KUBEHALE_BLESS=1 cargo test -p kubehale-rule-operators -->";

fn table() -> String {
    // By domain from the right, so that an operator's groups stand together.
    let mut groups: BTreeMap<(Vec<&str>, &str), BTreeSet<&str>> = BTreeMap::new();
    for Entry { group, name, .. } in NAMED.iter().chain(&FAMILIES) {
        groups.entry((group.rsplit('.').skip(1).collect(), group)).or_default().insert(name);
    }
    let rows = groups.into_iter().map(|((_, group), names)| {
        format!("| `{group}` | {} |\n", Vec::from_iter(names).join(", ").replace('*', "\\*"))
    });
    format!(
        "{} kinds are listed by name.\n\n| group | kinds |\n| --- | --- |\n{}",
        NAMED.len(),
        String::from_iter(rows)
    )
}

#[test]
fn the_table_of_kinds_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/operators.md");
    let page = fs::read_to_string(path).expect("docs/operators.md is readable");
    let (prose, _) = page.split_once(MARK).expect("docs/operators.md marks where its table begins");
    let wanted = format!("{prose}{MARK}\n\n{}", table());
    if env::var_os("KUBEHALE_BLESS").is_some_and(|value| value == "1") {
        fs::write(path, wanted).expect("docs/operators.md is writable");
    } else {
        assert!(
            page.lines().eq(wanted.lines()),
            "docs/operators.md is out of date: run this test with KUBEHALE_BLESS=1"
        );
    }
}

//! Finds an object's declaration. The tables are built by the compiler, so an instance sets nothing up.

use crate::kind::Kind;
use crate::operators::ALL;
use crate::pattern::{is_exact, literal_len, matches, split_first};

/// One group and one kind of a declaration.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub group: &'static str,
    pub name: &'static str,
    pub kind: &'static Kind,
}

const NAMED_COUNT: usize = entries::<0>(true).1;
const FAMILY_COUNT: usize = entries::<0>(false).1;
/// At most half full, so that a search is short and always meets a vacant slot.
const SLOT_COUNT: usize = (2 * NAMED_COUNT).next_power_of_two();
const VACANT: u16 = u16::MAX;

/// The entries with no wildcard.
pub(crate) static NAMED: [Entry; NAMED_COUNT] = entries(true).0;
/// The entries with one.
pub(crate) static FAMILIES: [Entry; FAMILY_COUNT] = entries(false).0;
/// What the group of each of `FAMILIES` ends in, which rules most of them out at their first byte.
static ENDINGS: [&str; FAMILY_COUNT] = endings();
/// A hash table of indexes into `NAMED`.
static SLOTS: [u16; SLOT_COUNT] = slots();

pub(crate) fn find(group: &str, name: &str) -> Option<&'static Kind> {
    named(group, name).or_else(|| family(group, name)).map(|entry| entry.kind)
}

fn named(group: &str, name: &str) -> Option<&'static Entry> {
    let slots = (first_slot(group, name)..).map(|slot| SLOTS[slot % SLOT_COUNT]);
    slots.map_while(|index| NAMED.get(usize::from(index))).find(|entry| entry.name == name && entry.group == group)
}

/// The host's precedence: an exact kind, then an exact group, then the longest literal part.
fn family(group: &str, name: &str) -> Option<&'static Entry> {
    let likely = FAMILIES.iter().zip(&ENDINGS).filter(|(_, ending)| group.ends_with(**ending)).map(|(entry, _)| entry);
    let matching = likely.filter(|entry| matches(entry.name, name) && matches(entry.group, group));
    matching.max_by_key(|Entry { group, name, .. }| {
        (is_exact(name), is_exact(group), literal_len(group) + literal_len(name))
    })
}

/// The first `N` entries that are exact, or that are not, and how many there are in all.
const fn entries<const N: usize>(exact: bool) -> ([Entry; N], usize) {
    let (mut found, mut count) = ([Entry { group: "", name: "", kind: &ALL[0][0] }; N], 0);
    let mut operators = ALL;
    while let [operator, other_operators @ ..] = operators {
        let mut kinds = *operator;
        while let [kind, other_kinds @ ..] = kinds {
            let mut groups = kind.groups;
            while !groups.is_empty() {
                let (group, other_groups) = split_first(groups);
                let (exact_group, mut names) = (is_exact(group), kind.names);
                while !names.is_empty() {
                    let (name, other_names) = split_first(names);
                    if exact == (exact_group && is_exact(name)) {
                        if count < N {
                            found[count] = Entry { group, name, kind };
                        }
                        count += 1;
                    }
                    names = other_names;
                }
                groups = other_groups;
            }
            kinds = other_kinds;
        }
        operators = other_operators;
    }
    (found, count)
}

const fn endings() -> [&'static str; FAMILY_COUNT] {
    let (mut endings, mut index) = ([""; FAMILY_COUNT], 0);
    while index < FAMILY_COUNT {
        let group = FAMILIES[index].group;
        let mut start = group.len();
        while start > 0 && group.as_bytes()[start - 1] != b'*' {
            start -= 1;
        }
        endings[index] = group.split_at(start).1;
        index += 1;
    }
    endings
}

const fn slots() -> [u16; SLOT_COUNT] {
    let (mut slots, mut index) = ([VACANT; SLOT_COUNT], 0);
    while index < NAMED_COUNT {
        let mut slot = first_slot(NAMED[index].group, NAMED[index].name);
        while slots[slot] != VACANT {
            slot = (slot + 1) % SLOT_COUNT;
        }
        slots[slot] = index as u16;
        index += 1;
    }
    slots
}

const fn first_slot(group: &str, name: &str) -> usize {
    (fnv(fnv(0x811c_9dc5, group), name) >> 8) as usize % SLOT_COUNT
}

const fn fnv(mut hash: u32, text: &str) -> u32 {
    let mut bytes = text.as_bytes();
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), rest);
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use std::collections::HashSet;

    #[test]
    fn every_entry_is_declared_once_and_can_be_reached() {
        let mut seen = HashSet::new();
        for Entry { group, name, kind } in NAMED.iter().chain(&FAMILIES) {
            assert!(seen.insert((group, name)), "{group}/{name} is declared twice");
            assert!(!name.is_empty() && !group.contains(' ') && !name.contains(' '), "{group}/{name} is misspelt");
            let found = find(&group.replace('*', "x"), &name.replace('*', "X"));
            assert!(found.is_some_and(|found| std::ptr::eq(found, *kind)), "{group}/{name} is hidden by another");
        }
    }

    #[test]
    fn an_undeclared_kind_is_unknown() {
        let widget = json!({"apiVersion": "acme.example/v1", "kind": "Issuer"});
        assert_eq!(kubehale_sdk::testing::Case::new(widget).judge(crate::RULE).status, Unknown);
    }

    /// Tries even the kinds that have no test of their own.
    #[test]
    fn no_kind_is_healthy_without_a_status_unless_it_says_why() {
        for Entry { group, name, .. } in NAMED.iter().chain(&FAMILIES) {
            let verdict = object(&format!("{group}/v1 {name}").replace('*', "x")).verdict();
            assert!(verdict.status != Healthy || verdict.reason == "NothingToReport", "{group}/{name}: {verdict:?}");
        }
    }
}

//! Tells the user which built-in rules an import takes the place of.

use crate::rule::builtin;
use crate::{KindMatch, Manifest, Result};
use std::collections::BTreeSet;

/// Of one built-in rule's kinds, so many are named.
const MAX_NAMED: usize = 8;

pub(super) fn warning(import: &str, patterns: &[&KindMatch]) -> Result<Option<String>> {
    let mut parts = Vec::new();
    for name in builtin::FOR_KNOWN_KINDS.into_iter().filter(|_| !patterns.is_empty()) {
        let rule = builtin::load(name)?;
        let own = rule.manifest().into_iter().flat_map(Manifest::matches);
        let shadowed = own.flat_map(|own| patterns.iter().filter_map(move |pattern| overlap(pattern, own)));
        let kinds = Vec::from_iter(shadowed.map(|kinds| kinds.to_string()).collect::<BTreeSet<_>>());
        match kinds.len() {
            0 => {}
            1..=MAX_NAMED => parts.push(format!("{name} for {}", kinds.join(", "))),
            all => parts.push(format!("{name} for {} and {} more", kinds[..MAX_NAMED].join(", "), all - MAX_NAMED)),
        }
    }
    Ok((!parts.is_empty()).then(|| format!("{import} shadows built-in rules: {}", parts.join("; "))))
}

/// The narrower group with the narrower kind, if both patterns match that.
fn overlap(a: &KindMatch, b: &KindMatch) -> Option<KindMatch> {
    let mut candidates = [a, b].into_iter().flat_map(|one| [(one.group(), a.kind()), (one.group(), b.kind())]);
    let (group, kind) = candidates.find(|(group, kind)| a.covers(group, kind) && b.covers(group, kind))?;
    Some(KindMatch::new(group, kind))
}

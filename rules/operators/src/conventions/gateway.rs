//! Conditions that are kept for each of several things, as Gateway API does for parents and listeners.

use super::{Conditions, Convention, alarm, not_reported, ready, worse};
use kubehale_sdk::{Json, Object, Status, Verdict};

/// What Gateway API's controllers say of a route for one parent, or of a policy for one ancestor.
pub const ATTACHED: &[Conditions] = &[
    ready("Accepted").progressing("Pending"),
    ready("ResolvedRefs").optional(),
    ready("Programmed").optional().otherwise(Status::Progressing).degraded("Invalid|*Failed|*Error"),
    alarm("PartiallyInvalid", Status::Degraded),
];

/// Made by [`each`].
pub struct Each(&'static str, &'static [Conditions]);

/// The `conditions` of every entry of the list at `path`. Says nothing of an empty list.
pub const fn each(path: &'static str, conditions: &'static [Conditions]) -> Each {
    Each(path, conditions)
}

impl Convention for Each {
    #[inline(never)]
    fn check(&self, object: &Object) -> Option<Verdict> {
        object.at(self.0).items().filter_map(|entry| check_entry(object, entry, self.1)).reduce(worse)
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        vec![self.0]
    }
}

/// A route, which every parent that its spec names must accept. Entries for other parents are left
/// over from an older spec, and do not count.
pub struct Parents;

impl Convention for Parents {
    fn check(&self, route: &Object) -> Option<Verdict> {
        let wanted = route.at("spec.parentRefs");
        if wanted.is_empty() {
            // A default Gateway, or a route that delegates to this one, may still take it.
            let orphan = || Verdict::unknown().reason("NoParents").message("spec.parentRefs names no parent");
            return each("status.parents", ATTACHED).check(route).or_else(|| Some(orphan()));
        }
        let reported: Vec<_> =
            route.at("status.parents").items().map(|entry| (identity(route, entry.get("parentRef")), entry)).collect();
        let verdicts = wanted.items().map(|parent| {
            let parent_identity = identity(route, parent);
            let entries = reported.iter().filter(|(identity, _)| *identity == parent_identity);
            let verdict = entries.filter_map(|(_, entry)| check_entry(route, *entry, ATTACHED)).reduce(worse);
            verdict.unwrap_or_else(|| not_reported(&["on the parent ", parent.get("name").text()].concat()))
        });
        verdicts.reduce(worse)
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        vec!["spec.parentRefs", "status.parents"]
    }
}

/// A reference with its defaults filled in, since a controller may write them out.
fn identity<'a>(route: &'a Object, parent: Json<'a>) -> [&'a str; 6] {
    let field = |key, default| parent.get(key).as_str().unwrap_or(default);
    [
        field("name", ""),
        field("sectionName", ""),
        field("namespace", route.namespace()),
        field("kind", "Gateway"),
        // Linkerd writes `core` for a Service's empty group.
        Some(field("group", "gateway.networking.k8s.io")).filter(|group| *group != "core").unwrap_or(""),
        parent.get("port").raw(),
    ]
}

fn check_entry(object: &Object, entry: Json<'_>, conditions: &[Conditions]) -> Option<Verdict> {
    let list = entry.get("conditions");
    let mut verdict = conditions.iter().filter_map(|wanted| wanted.check_in(object, list)).reduce(worse)?;
    let name = ["name", "parentRef.name", "ancestorRef.name"].into_iter().find_map(|path| entry.at(path).as_str());
    if let Some(name) = name.filter(|_| verdict.status != Status::Healthy) {
        verdict.message = [name, ": ", &verdict.message].concat();
    }
    Some(verdict)
}

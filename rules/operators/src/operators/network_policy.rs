//! Network Policy API: `policy.networking.k8s.io/v1alpha1` and `v1alpha2`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind(
    "policy.networking.k8s.io",
    "AdminNetworkPolicy|BaselineAdminNetworkPolicy|ClusterNetworkPolicy",
    &(Quiet, Reading("", not_ready)),
)];

/// The API names no conditions: a network plugin writes its own, or none.
fn not_ready(policy: &Object) -> Option<Verdict> {
    let unmet =
        policy.conditions().filter(|condition| one_of("Ready*|Accepted", condition.kind) && !condition.is_true());
    unmet.map(|it| Verdict::new(if it.is_false() { Degraded } else { Progressing }).because(it)).reduce(worse)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn policy() {
        let it = object("policy.networking.k8s.io/v1alpha1 AdminNetworkPolicy");
        it.is(Healthy);
        it.when("Ready-In-Zone-a=True").is(Healthy);
        it.when("Ready-In-Zone-a=True; Ready-In-Zone-b=False/SetupFailed").is(Degraded);
    }
}

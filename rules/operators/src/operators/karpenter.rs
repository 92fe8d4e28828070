//! Karpenter: `karpenter.sh/v1` and `karpenter.k8s.aws/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("karpenter.sh", "NodeOverlay", &READY),
    kind("karpenter.sh", "NodePool", &(READY, Reading("", nodes_do_not_join))),
    kind("karpenter.sh", "NodeClaim", &(READY, Veto(disrupted), alarm("InstanceTerminating", Terminating))),
    kind("karpenter.k8s.aws", "EC2NodeClass", &READY),
];

/// `Ready` sums up the other conditions, and is `Unknown` while one of them is.
const READY: Conditions = ready("Ready");

/// `Ready` leaves this condition out. It is `Unknown` until the pool has launched a node.
fn nodes_do_not_join(pool: &Object) -> Option<Verdict> {
    let registration = pool.condition("NodeRegistrationHealthy").filter(|condition| condition.is_false())?;
    Some(Verdict::degraded().because(registration))
}

/// A node that is being replaced stays `Ready` to its end.
fn disrupted(claim: &Object) -> Option<Verdict> {
    let disruption =
        claim.conditions().find(|condition| condition.kind.starts_with("Disrupt") && condition.is_true())?;
    Some(Verdict::progressing().because(disruption))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn node_claim() {
        let it = object("karpenter.sh/v1 NodeClaim");
        it.when("Launched=True; Ready=Unknown").is(Progressing);
        it.when("Ready=True; Consolidatable=True").is(Healthy);
        it.when("Ready=True; DisruptionReason=True/Drifted").is(Progressing).says("Drifted");
    }

    #[test]
    fn node_pool() {
        let it = object("karpenter.sh/v1 NodePool");
        it.when("Ready=True; NodeRegistrationHealthy=Unknown").is(Healthy);
        it.when("Ready=True; NodeRegistrationHealthy=False/RegistrationFailed").is(Degraded).says("RegistrationFailed");
        it.when("Ready=False/UnhealthyDependents: NodeClassReady=False").is(Degraded).says("NodeClassReady");
    }
}

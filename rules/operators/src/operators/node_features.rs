//! Node Feature Discovery: `nfd.k8s-sigs.io/v1alpha1` and `topology.node.k8s.io/v1alpha2`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("nfd.k8s-sigs.io", "NodeFeature|NodeFeatureGroup|NodeFeatureRule", &Quiet),
    kind("topology.node.k8s.io", "NodeResourceTopology", &Quiet),
];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_group_of_no_nodes_is_quiet() {
        object("nfd.k8s-sigs.io/v1alpha1 NodeFeatureGroup").is(Healthy);
    }
}

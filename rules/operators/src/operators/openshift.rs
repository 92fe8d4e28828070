//! OpenShift 4: `config.openshift.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("config.openshift.io", "ClusterOperator", &OPENSHIFT)];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn cluster_operator() {
        let it = object("config.openshift.io/v1 ClusterOperator");
        it.when("Available=True; Progressing=False; Degraded=False; Upgradeable=False").is(Healthy);
        it.when("Available=True; Progressing=True").is(Progressing).serving(true);
        it.when("Available=False; Progressing=True").is(Progressing).serving(false);
        it.when("Available=False; Progressing=False").is(Degraded);
        it.when("Available=True; Progressing=True; Degraded=True: no quorum").is(Degraded).says("no quorum");
    }
}

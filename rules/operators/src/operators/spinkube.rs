//! SpinKube: `core.spinkube.dev/v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("core.spinkube.dev", "SpinApp", &(Reading("", copied), READY_REPLICAS, owns("Deployment")))
        .looks_up(WORKLOADS),
    kind("core.spinkube.dev", "SpinAppExecutor", &Quiet),
];

/// With autoscaling the spec has no count.
const READY_REPLICAS: Replicas = replicas("spec.replicas", "status.readyReplicas").by_default(0);

/// The conditions are its Deployment's, copied with no generation: a missed deadline may be an older spec's.
fn copied(app: &Object) -> Option<Verdict> {
    let rolling = alarm("Progressing", Progressing).healthy("NewReplicaSetAvailable");
    (ready("Available").otherwise(Progressing).serving(), ready("Progressing"), rolling).check(app)
}

#[test]
fn spin_app() {
    use crate::testing::*;
    let it = object("core.spinkube.dev/v1alpha1 SpinApp").set("spec.replicas", 2).set("status.readyReplicas", 2);
    let done = it.when("Available=True; Progressing=True/NewReplicaSetAvailable");
    done.is(Healthy);
    done.set("spec.replicas", 3).is(Progressing);
    done.beside(&workload("Deployment", 2, 1)).is(Progressing);
    it.when("Available=True; Progressing=True/ReplicaSetUpdated").is(Progressing).serving(true);
    it.when("Available=True; Progressing=False/ProgressDeadlineExceeded").is(Degraded);
}

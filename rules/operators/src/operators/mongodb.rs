//! MongoDB's operators: `mongodb.com/v1`, `mongodbcommunity.mongodb.com/v1` and `atlas.mongodb.com/v1`.

use crate::prelude::*;

const ATLAS: &str = "atlas.mongodb.com";

pub const KINDS: &[Kind] = &[
    kind(
        "mongodbcommunity.mongodb.com",
        "MongoDBCommunity",
        &(PHASE, agrees("spec.version", "status.version"), owns("StatefulSet")),
    )
    .looks_up(WORKLOADS),
    kind("mongodb.com", "MongoDB|MongoDBMultiCluster|MongoDBSearch|MongoDBUser", &PHASE),
    kind("mongodb.com", "MongoDBOpsManager", &Logic(ops_manager)),
    kind("mongodb.com", "ClusterMongoDBRole", &Quiet),
    kind(
        ATLAS,
        "AtlasBackupCompliancePolicy|AtlasCustomRole|AtlasDataFederation|AtlasDatabaseUser|AtlasDeployment|\
         AtlasFederatedAuth|AtlasIPAccessList|AtlasNetworkContainer|AtlasNetworkPeering|AtlasPrivateEndpoint|\
         AtlasProject|AtlasStreamInstance",
        &(annotated("mongodb.com/atlas-reconciliation-policy", "skip", Suspended), Logic(atlas)),
    ),
];

const fn phase_at(path: &'static str, message: &'static str) -> Phase {
    phase(path)
        .message(message)
        .healthy("Running|Updated|Disabled")
        .progressing("Pending|Reconciling")
        .degraded("Failed|Unsupported")
}

const PHASE: Phase = phase_at("status.phase", "status.message");

/// Each part has a phase and a generation of its own.
fn ops_manager(manager: &Object) -> Verdict {
    let (observed, generation) = (manager.at("status.opsManager.observedGeneration").as_i64(), manager.generation());
    if let Some((observed, generation)) =
        observed.zip(generation).filter(|(observed, generation)| observed < generation)
    {
        return Verdict::stale(observed, generation);
    }
    let parts = (
        phase_at("status.opsManager.phase", "status.opsManager.message"),
        phase_at("status.applicationDatabase.phase", "status.applicationDatabase.message"),
        phase_at("status.backup.phase", "status.backup.message").optional(),
    );
    parts.judge(manager)
}

/// `Ready` is false with no reason; the condition of the step that has not ended gives it.
fn atlas(object: &Object) -> Verdict {
    let steps = object.conditions().filter(|step| step.status == "False" && !step.reason.is_empty()).map(|step| {
        let passing =
            "*Creating|*Updating|*Deleting|*Closing|*Initializing|*Pending|*Progressing|*InProgress|*NotReady*";
        Verdict::new(if one_of(passing, step.reason) { Progressing } else { Degraded }).because(step)
    });
    steps.reduce(worse).unwrap_or_else(|| ready("Ready").otherwise(Progressing).judge(object))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn database() {
        let it = object("mongodbcommunity.mongodb.com/v1 MongoDBCommunity");
        it.each_word("status.phase", &[("Running", Healthy), ("Pending", Progressing), ("Failed", Degraded)]);
        it.phase("Running").set("spec.version", "8.0.1").set("status.version", "7.0.2").is(Progressing);
        object("mongodb.com/v1 MongoDBUser").phase("Updated").is(Healthy);
    }

    #[test]
    fn ops_manager() {
        let it = object("mongodb.com/v1 MongoDBOpsManager").set("status.opsManager.phase", "Running");
        it.is(Progressing);
        let up = it.set("status.applicationDatabase.phase", "Running");
        up.each_word("status.backup.phase", &[("|Disabled|Running", Healthy), ("Failed", Degraded)]);
        up.set("status.opsManager.observedGeneration", 1).is(Progressing);
    }

    #[test]
    fn atlas() {
        let it = object("atlas.mongodb.com/v1 AtlasDeployment");
        it.when("Ready=True; DeploymentReady=True").is(Healthy);
        it.when("Ready=False").is(Progressing);
        it.when("Ready=False; DeploymentReady=False/DeploymentCreating").is(Progressing).says("DeploymentCreating");
        it.when("Ready=False; DeploymentReady=False/DeploymentNotCreatedInAtlas: bad tier")
            .is(Degraded)
            .says("bad tier");
    }
}

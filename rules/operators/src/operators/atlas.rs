//! Ariga's Atlas Operator: `db.atlasgo.io/v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] =
    &[kind("db.atlasgo.io", "AtlasMigration|AtlasSchema", &Logic(migration)).reads("spec.backoffLimit")];

const READY: Conditions = ready("Ready").progressing("Reconciling|GettingDevDB").suspended("ApprovalPending");

/// `Stalled` is true from the first error on, but the operator retries up to the limit.
fn migration(migration: &Object) -> Verdict {
    let limit = migration.at("spec.backoffLimit").count();
    let has_given_up = limit > 0 && migration.at("status.failed").count() > limit;
    READY.otherwise(if has_given_up { Failed } else { Degraded }).judge(migration)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn migration() {
        let it = object("db.atlasgo.io/v1alpha1 AtlasMigration").set("spec.backoffLimit", 20);
        it.when("Ready=True/Applied").is(Healthy);
        it.when("Ready=False/GettingDevDB").is(Progressing);
        it.when("Ready=False/ApprovalPending").is(Suspended);
        let broken = it.when("Ready=False/Migrating: bad SQL; Stalled=True/Migrating");
        broken.set("status.failed", 20).is(Degraded).says("bad SQL");
        broken.set("status.failed", 21).is(Failed);
    }
}

//! AWS Controllers for Kubernetes: every service under `services.k8s.aws`, by the conditions of its runtime (`v1alpha1`).

use crate::prelude::*;

const GROUP: &str = "services.k8s.aws";

pub const KINDS: &[Kind] = &[
    kind(
        "*.services.k8s.aws",
        "*",
        &(ERRORS, SYNCED, ready("ACK.ReferencesResolved|Ready").optional().otherwise(Progressing)),
    ),
    kind(GROUP, "AdoptedResource", &ready("ACK.Adopted")),
    kind(GROUP, "FieldExport|IAMRoleSelector", &(Quiet, ERRORS)),
];

const ERRORS: (Conditions, Conditions) = (alarm("ACK.Terminal", Failed), alarm("ACK.Recoverable", Degraded));
const SYNCED: Conditions = ready("ACK.ResourceSynced").otherwise(Progressing);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn resource() {
        let it = object("rds.services.k8s.aws/v1alpha1 DBInstance");
        it.when("ACK.ResourceSynced=True").is(Healthy);
        it.when("ACK.ResourceSynced=False; Ready=False").is(Progressing);
        it.when("ACK.ResourceSynced=Unknown; ACK.Recoverable=True: throttled").is(Degraded).says("throttled");
        it.when("ACK.ResourceSynced=True; ACK.Terminal=True: bad engine").is(Failed).says("bad engine");
    }
}

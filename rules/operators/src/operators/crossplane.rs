//! Crossplane 1.x and 2.x (`pkg.crossplane.io/v1`, `apiextensions.crossplane.io/v1` and `v2`), and the
//! managed resources of every provider under `crossplane.io` and `upbound.io`.

use crate::prelude::*;

const PROVIDERS: &str = "*.crossplane.io|*.upbound.io";
const EXTENSIONS: &str = "apiextensions.crossplane.io";
const PACKAGES: &str = "pkg.crossplane.io";

pub const KINDS: &[Kind] = &[
    kind(PROVIDERS, "*", &OrQuiet(CROSSPLANE)),
    kind(PROVIDERS, "ClusterProviderConfig|ProviderConfig|ProviderConfigUsage|StoreConfig", &QUIET),
    kind(EXTENSIONS, "Composition|EnvironmentConfig", &Quiet),
    kind(EXTENSIONS, "CompositionRevision", &(Quiet, ready("ValidPipeline").optional())),
    kind(EXTENSIONS, "CompositeResourceDefinition", &(ESTABLISHED, ready("Offered").optional().otherwise(Progressing))),
    kind(EXTENSIONS, "ManagedResourceDefinition", &ESTABLISHED.healthy("Inactive*")),
    kind(EXTENSIONS, "ManagedResourceActivationPolicy", &ready("Healthy")),
    kind("apiextensions.crossplane.io|protection.crossplane.io", "ClusterUsage|Usage", &USAGE),
    kind("ops.crossplane.io", "Operation", &KNATIVE_RUN),
    kind("ops.crossplane.io", "CronOperation|WatchOperation", &SYNCED),
    kind(PACKAGES, "Configuration|Function|Provider", &PACKAGE),
    kind(PACKAGES, "ConfigurationRevision|FunctionRevision|ProviderRevision", &(PAUSED, Logic(revision))),
    kind(PACKAGES, "ControllerConfig|DeploymentRuntimeConfig|ImageConfig", &Quiet),
    kind(PACKAGES, "Lock", &(Quiet, ready("Resolved").optional())),
    kind("stacks.crossplane.io", "ClusterStackInstall|Stack|StackInstall", &STACK),
];

/// Stacks, the packages of releases before 0.11, keep their conditions one level down.
const STACK: (Conditions, Conditions) = (
    ready("Ready").otherwise(Progressing).at("status.conditionedStatus.conditions"),
    ready("Synced").at("status.conditionedStatus.conditions"),
);

const PAUSED: Annotated = annotated("crossplane.io/paused", "true", Suspended);
const SYNCED: Conditions = ready("Synced").suspended("ReconcilePaused");
const ESTABLISHED: Conditions = ready("Established").otherwise(Progressing);
const QUIET: Shared = &(Quiet, ready("Ready").optional());
const USAGE: Shared = &(ready("Ready").otherwise(Progressing), SYNCED.optional());

/// Before release 2.0 the conditions name no generation, so only the identifier shows an upgrade that is yet to begin.
const PACKAGE: Shared = &(
    PAUSED,
    agrees("spec.package", "status.currentIdentifier"),
    ready("Healthy"),
    ready("Installed").otherwise(Progressing),
    SYNCED.optional(),
);

/// Release 2.0 split `Healthy` in two, and a Configuration has no runtime.
fn revision(revision: &Object) -> Verdict {
    match revision.condition("RevisionHealthy") {
        Some(_) if revision.kind() == "ConfigurationRevision" => ready("RevisionHealthy"),
        Some(_) => ready("RevisionHealthy|RuntimeHealthy"),
        None => ready("Healthy"),
    }
    .judge(revision)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn managed_resource() {
        let it = object("sqs.aws.upbound.io/v1beta1 Queue");
        it.is(Progressing);
        it.when("Ready=True/Available; Synced=True").is(Healthy);
        it.when("Ready=True/Available; Synced=True@1").is(Progressing);
        it.when("Ready=False/Creating; Synced=True").is(Progressing);
        it.when("Ready=True; Synced=False/ReconcileError: denied").is(Degraded).says("denied").serving(true);
        it.when("Ready=True; Synced=True; LastAsyncOperation=False/AsyncUpdateFailure").is(Degraded);
        it.when("Ready=False/Creating; Synced=False/ReconcilePaused").is(Suspended);
        it.when("Ready=True; Synced=True").annotated("crossplane.io/paused", "true").is(Suspended);
    }

    #[test]
    fn an_exact_kind_beats_its_family() {
        object("helm.crossplane.io/v1beta1 ProviderConfig").set("status.users", 2).is(Healthy);
        object("apiextensions.crossplane.io/v1 Composition").is(Healthy);
    }

    #[test]
    fn packages() {
        let it = object("pkg.crossplane.io/v1 Provider");
        it.when("Installed=False/UnpackingPackage").is(Progressing);
        it.when("Installed=True; Healthy=False/UnhealthyPackageRevision").is(Degraded);
        it.when("Installed=True; Healthy=True").is(Healthy);
        object("pkg.crossplane.io/v1 ProviderRevision").when("RevisionHealthy=True").is(Progressing);
        object("pkg.crossplane.io/v1 ConfigurationRevision").when("RevisionHealthy=True").is(Healthy);
    }

    #[test]
    fn a_package_at_an_older_version() {
        for kind in ["Configuration", "Function", "Provider"] {
            let it = object(&format!("pkg.crossplane.io/v1 {kind}")).when("Installed=True; Healthy=True");
            let it = it.set("spec.package", "acme/web:v2");
            it.each_word("status.currentIdentifier", &[("acme/web:v2", Healthy), ("acme/web:v1", Progressing)]);
        }
    }

    #[test]
    fn stack() {
        let it = object("stacks.crossplane.io/v1alpha1 ClusterStackInstall");
        let when = |text| it.set("status.conditionedStatus.conditions", conditions(text));
        when("Ready=True; Synced=True").is(Healthy);
        when("Ready=False; Synced=True").is(Progressing);
        when("Ready=False; Synced=False").is(Degraded);
    }

    #[test]
    fn operation() {
        let it = object("ops.crossplane.io/v1alpha1 Operation");
        it.when("Succeeded=Unknown/PipelineRunning").is(Progressing);
        it.when("Succeeded=False/PipelineError").is(Failed).finished(true);
    }
}

//! Flux 2: `helm.toolkit.fluxcd.io/v2`, `v1` of the other toolkit groups, Alert and Provider `v1beta3`,
//! `source.extensions.fluxcd.io/v1beta1`. Flux Operator: `fluxcd.controlplane.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    flux("helm.toolkit.fluxcd.io", "HelmRelease"),
    flux("image.toolkit.fluxcd.io", "ImagePolicy|ImageRepository|ImageUpdateAutomation"),
    flux("kustomize.toolkit.fluxcd.io", "Kustomization"),
    flux("notification.toolkit.fluxcd.io", "Receiver"),
    flux("source.extensions.fluxcd.io", "ArtifactGenerator"),
    flux("source.toolkit.fluxcd.io", "Bucket|ExternalArtifact|GitRepository|HelmChart|OCIRepository"),
    kind("notification.toolkit.fluxcd.io", "Alert|Provider", &Logic(notification)),
    kind("source.toolkit.fluxcd.io", "HelmRepository", &Logic(helm_repository)).reads("spec.type"),
    kind(
        "fluxcd.controlplane.io",
        "FluxInstance|FluxReport|ResourceSet|ResourceSetInputProvider",
        &(annotated("fluxcd.controlplane.io/reconcile", "disabled", Suspended), KSTATUS),
    ),
];

/// Flux retries every error until it says `Stalled`. These reasons only wait for another object.
const FLUX: Shared = &kstatus(
    ready("Ready")
        .progressing("Progressing|DependencyNotReady|SourceNotReady|NoSourceArtifact|HealthCheckCanceled")
        .suspended("Suspended"),
);

/// No controller looks at a static object, but an older one may have.
const STATIC: Shared = &(Quiet, ready("Ready").optional());

const fn flux(group: &'static str, names: &'static str) -> Kind {
    kind(group, names, &FLUX).needs_observed_generation()
}

fn notification(object: &Object) -> Verdict {
    if one_of("*/v1beta1|*/v1beta2", object.api_version()) { FLUX } else { STATIC }.judge(object)
}

fn helm_repository(repository: &Object) -> Verdict {
    if repository.at("spec.type").text() == "oci" { STATIC } else { FLUX }.judge(repository)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn helm_release() {
        let it = object("helm.toolkit.fluxcd.io/v2 HelmRelease");
        it.is(Progressing);
        it.set("status.observedGeneration", -1).is(Progressing);
        it.when("Ready=True/UpgradeSucceeded; Released=True@1").is(Healthy);
        it.when("Ready=True; Reconciling=True/Progressing").is(Progressing).serving(true);
        it.when("Ready=Unknown/Progressing; Reconciling=True").is(Progressing);
        it.when("Ready=False/DependencyNotReady").is(Progressing);
        it.when("Ready=False/RollbackSucceeded; Reconciling=True/ProgressingWithRetry").is(Degraded);
        it.when("Ready=False/InstallFailed; Stalled=True/RetriesExceeded: 3 attempts").is(Failed).says("3 attempts");
        it.when("Ready=False/InstallFailed@1; Stalled=True@1").is(Progressing);
        it.when("Ready=True@1").set("status.observedGeneration", 1).set("spec.suspend", true).is(Suspended);
    }

    #[test]
    fn an_unobserved_kustomization_is_progressing_but_says_why() {
        let it = object("kustomize.toolkit.fluxcd.io/v1 Kustomization");
        it.set("status.conditions", json!([{"type": "Ready", "status": "True"}])).is(Progressing);
        let it = it.set("status.observedGeneration", -1);
        it.when("Ready=True").set("metadata.generation", Value::Null).is(Progressing);
        it.when("Ready=False/BuildFailed: no such file").is(Progressing).says("no such file");
    }

    #[test]
    fn static_kinds() {
        let repository = object("source.toolkit.fluxcd.io/v1 HelmRepository");
        repository.is(Progressing);
        repository.set("spec.type", "oci").is(Healthy);
        repository.set("spec.type", "oci").when("Ready=False/AuthenticationFailed").is(Degraded);
        object("notification.toolkit.fluxcd.io/v1beta3 Alert").is(Healthy);
        object("notification.toolkit.fluxcd.io/v1beta2 Provider").is(Progressing);
    }

    #[test]
    fn flux_operator() {
        let it = object("fluxcd.controlplane.io/v1 ResourceSet").when("Ready=True");
        it.is(Healthy);
        it.annotated("fluxcd.controlplane.io/reconcile", "disabled").is(Suspended);
    }
}

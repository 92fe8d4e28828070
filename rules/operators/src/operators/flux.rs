//! Flux 2: `helm.toolkit.fluxcd.io/v2`, `v1` of the other toolkit groups, Alert and Provider `v1beta3`,
//! `source.extensions.fluxcd.io/v1beta1`. Flux Operator: `fluxcd.controlplane.io/v1`.

use crate::prelude::*;
use crate::revision::pinned;

pub const KINDS: &[Kind] = &[
    deployer("helm.toolkit.fluxcd.io", "HelmRelease", &Reading(HELM_READS, helm_release)),
    flux("image.toolkit.fluxcd.io", "ImagePolicy|ImageRepository|ImageUpdateAutomation"),
    deployer("kustomize.toolkit.fluxcd.io", "Kustomization", &Reading(KUSTOMIZE_READS, kustomization)),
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
        .progressing(
            "Progressing|DependencyNotReady|SourceNotReady|NoSourceArtifact|SourceUnavailable|HealthCheckCanceled",
        )
        .suspended("Suspended"),
);

/// No controller looks at a static object, but an older one may have.
const STATIC: Shared = &(Quiet, ready("Ready").optional());

const fn flux(group: &'static str, names: &'static str) -> Kind {
    deployer(group, names, &Reading("status.lastHandledReconcileAt", |object| Some(reconciled(object))))
}

const fn deployer(group: &'static str, names: &'static str, judge: &'static Reading) -> Kind {
    kind(group, names, judge).checks(Checks::ALL.skip_generation()).needs_observed_generation()
}

/// `status.observedGeneration` stays behind while Flux retries, so a complaint that names the current generation counts.
fn reconciled(object: &Object) -> Verdict {
    let verdict = match object.condition("Ready") {
        // Kustomize's controller has no reason of its own for a source that is still being fetched.
        Some(ready) if ready.is_false() && one_of("Source*artifact not found*", ready.message) => {
            Verdict::progressing().because(ready)
        }
        Some(ready)
            if ready.is_false() && ready.reason == "SourceNotReady" && !one_of(SOURCE_AWAITED, ready.message) =>
        {
            worse(FLUX.judge(object), Verdict::degraded().because(ready))
        }
        Some(ready) if ready.is_false() && ready.json().get("observedGeneration").exists() => FLUX.judge(object),
        _ => Current(FLUX).judge(object),
    };
    requested(object).into_iter().fold(verdict, worse)
}

/// A HelmRelease has one reason for a source that is on its way and one that is broken, whose error it quotes.
const SOURCE_AWAITED: &str =
    "*has not been reconciled|*does not have an artifact|*no artifact available*|*failed to get source*";

/// `flux reconcile` and webhooks set the annotation, and the controller copies it to the status when it is done.
fn requested(object: &Object) -> Option<Verdict> {
    let request = object.annotation("reconcile.fluxcd.io/requestedAt")?;
    // An ImagePolicy answers only in later releases.
    let answers = !one_of("ExternalArtifact|ImagePolicy", object.kind());
    (answers && request != object.at("status.lastHandledReconcileAt").text()).then(|| {
        Verdict::progressing().reason("ReconcileRequested").message("a requested reconciliation is yet to finish")
    })
}

const KUSTOMIZE_READS: &str = "status.lastAppliedOriginRevision|status.lastAppliedRevision|status.lastAttemptedRevision|\
    status.lastHandledReconcileAt";

fn kustomization(object: &Object) -> Option<Verdict> {
    let field = |key| object.at("status").get(key).text();
    // The origin is the commit that an OCI artifact was built from.
    let applied = [field("lastAppliedRevision"), field("lastAppliedOriginRevision")];
    let attempted = [field("lastAttemptedRevision")];
    Some(pinned(reconciled(object), &applied, if attempted[0] == applied[0] { &applied } else { &attempted }))
}

const HELM_READS: &str = "status.history.chartVersion|status.history.ociDigest|status.history.version|\
    status.lastAppliedRevision|status.lastAttemptedRevision|status.lastAttemptedRevisionDigest|\
    status.lastHandledReconcileAt";

/// A release's revision is its chart's version, or the chart's digest in a registry.
fn helm_release(release: &Object) -> Option<Verdict> {
    let field = |key| release.at("status").get(key).text();
    let attempted = [field("lastAttemptedRevision"), field("lastAttemptedRevisionDigest")];
    let applied = match release.at("status.history").items().max_by_key(|entry| entry.get("version").count()) {
        Some(latest) => [latest.get("chartVersion").text(), latest.get("ociDigest").text()],
        None if field("lastAppliedRevision").is_empty() => attempted,
        // Before `v2beta2`.
        None => [field("lastAppliedRevision"), ""],
    };
    Some(pinned(reconciled(release), &applied, &attempted))
}

fn notification(object: &Object) -> Verdict {
    if one_of("*/v1beta1|*/v1beta2", object.api_version()) { FLUX } else { STATIC }.judge(object)
}

fn helm_repository(repository: &Object) -> Verdict {
    match repository.at("spec.type").text() {
        "oci" => STATIC.judge(repository),
        _ => (FLUX, Veto(requested)).judge(repository),
    }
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
    fn a_broken_chart_is_no_mere_wait() {
        let it = object("helm.toolkit.fluxcd.io/v2 HelmRelease").set("status.observedGeneration", -1);
        let chart = |why| it.when(&format!("Ready=False/SourceNotReady: HelmChart 'shop/web' is not ready: {why}"));
        chart("latest generation of object has not been reconciled").is(Progressing);
        chart("does not have an artifact").is(Progressing);
        chart("no artifact available for HelmRepository source 'web'").is(Progressing);
        chart("invalid chart reference: no 'web' chart with version matching '9' found").is(Degraded).says("'9'");
        chart("chart pull error: 401").is(Degraded);
        it.when("Ready=False/SourceNotReady@1: chart pull error").is(Progressing);
    }

    #[test]
    fn a_requested_reconciliation() {
        for kind in [
            "helm.toolkit.fluxcd.io/v2 HelmRelease",
            "kustomize.toolkit.fluxcd.io/v1 Kustomization",
            "source.toolkit.fluxcd.io/v1 GitRepository",
            "source.toolkit.fluxcd.io/v1 HelmRepository",
        ] {
            let it = object(kind).when("Ready=True").annotated("reconcile.fluxcd.io/requestedAt", "noon");
            it.each_word("status.lastHandledReconcileAt", &[("noon", Healthy), ("dawn", Progressing)]);
        }
    }

    #[test]
    fn only_a_complaint_of_this_generation_outranks_a_lag() {
        let it = object("kustomize.toolkit.fluxcd.io/v1 Kustomization");
        it.set("status.conditions", json!([{"type": "Ready", "status": "True"}])).is(Progressing);
        let it = it.set("status.observedGeneration", -1);
        it.when("Ready=True").set("metadata.generation", Value::Null).is(Progressing);
        it.when("Ready=False/BuildFailed: no such file").is(Degraded).says("no such file");
        it.when("Ready=False/BuildFailed@1").is(Progressing);
        it.when("Ready=False/ArtifactFailed: Source artifact not found, retrying in 30s").is(Progressing);
        it.when("Ready=False/AccessDenied; Stalled=True/AccessDenied").is(Failed);
        it.when("Ready=True").set("status.observedGeneration", 1).is(Progressing);
    }

    #[test]
    fn a_kustomization_at_a_revision() {
        let (old, new) = ("main@sha1:1111111aaaa", "main@sha1:2222222bbbb");
        let at = |applied: &str, attempted: &str| {
            let status = json!({"lastAppliedRevision": applied, "lastAttemptedRevision": attempted});
            object("kustomize.toolkit.fluxcd.io/v1 Kustomization")
                .set("status", status)
                .params(json!({"revision": "2222222"}))
        };
        at(new, new).when("Ready=True").is(Healthy);
        at(old, old).when("Ready=True").is(Progressing).says(old).serving(true);
        at(old, new).when("Ready=True").is(Progressing);
        at(old, old).when("Ready=False/BuildFailed: no such file").is(Progressing).says("no such file");
        at(old, new).when("Ready=False/BuildFailed").is(Degraded);
        at(old, old).set("status.lastAppliedOriginRevision", new).when("Ready=True").is(Healthy);
        at(old, old).set("spec.suspend", true).is(Suspended);
    }

    #[test]
    fn a_helm_release_at_a_revision() {
        let history = json!([{"version": 2, "chartVersion": "1.1.0"}, {"version": 1, "chartVersion": "1.0.0"}]);
        let it = object("helm.toolkit.fluxcd.io/v2 HelmRelease").set("status.history", history).when("Ready=True");
        let wanting = |revision: &str| it.params(json!({"revision": revision}));
        wanting("1.1.0").is(Healthy);
        wanting("1.0.0").is(Progressing);
        let stalled = wanting("1.2.0").when("Ready=False/UpgradeFailed; Stalled=True/RetriesExceeded");
        stalled.set("status.lastAttemptedRevision", "1.1.0").is(Progressing);
        stalled.set("status.lastAttemptedRevision", "1.2.0").is(Failed);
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

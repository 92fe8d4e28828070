//! External Secrets Operator: `external-secrets.io/v1`, PushSecret and the generators `v1alpha1`. Its
//! forerunner: `kubernetes-client.io/v1`.

use crate::prelude::*;

const GROUP: &str = "external-secrets.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "ExternalSecret|PushSecret", &(READY, NO_TARGET, Reading(SYNC_READS, behind))),
    kind(GROUP, "ClusterSecretStore|SecretStore", &READY),
    kind(GROUP, "ClusterExternalSecret|ClusterPushSecret", &Reading("status.failedNamespaces", in_namespaces)),
    kind(
        "generators.external-secrets.io",
        "ACRAccessToken|CloudsmithAccessToken|ClusterGenerator|ECRAuthorizationToken|Fake|GCRAccessToken|\
         GithubAccessToken|Grafana|MFA|Password|QuayAccessToken|SSHKey|STSSessionToken|UUID|VaultDynamicSecret|Webhook",
        &Quiet,
    ),
    kind("kubernetes-client.io", "ExternalSecret", &Reading("status.status", forerunner)),
];

const READY: Conditions = ready("Ready");

/// With `creationPolicy: Merge` and nothing to merge into, `Ready` is true although nothing was written.
const NO_TARGET: Conditions = alarm("Ready", Healthy).degraded("SecretMissing|ResourceMissing");

const SYNC_READS: &str = "spec.refreshInterval|spec.refreshPolicy|status.syncedResourceVersion";

/// The last sync is recorded as `GENERATION-HASH`. A secret that is synced only once keeps its first.
fn behind(secret: &Object) -> Option<Verdict> {
    let synced: i64 = secret.at("status.syncedResourceVersion").text().split_once('-')?.0.parse().ok()?;
    let generation = secret.generation().filter(|generation| synced < *generation)?;
    let interval = secret.at("spec.refreshInterval").text();
    let once = match secret.at("spec.refreshPolicy").text() {
        "CreatedOnce" => true,
        "OnChange" => false,
        _ => interval.starts_with('0') && !interval.contains(|digit: char| ('1'..='9').contains(&digit)),
    };
    (!once || secret.kind() == "PushSecret").then(|| Verdict::stale(synced, generation))
}

/// Older releases keep every condition that was ever true, so the failed namespaces decide.
fn in_namespaces(secret: &Object) -> Option<Verdict> {
    let failed = secret.at("status.failedNamespaces").items();
    match failed.clone().next() {
        Some(first) => {
            let (count, name, why) = (failed.count(), first.get("namespace").text(), first.get("reason").text());
            Some(Verdict::degraded().reason("NamespacesFailed").message(format!("{count} failed; {name}: {why}")))
        }
        None if secret.condition("Ready").is_some() => READY.check(secret),
        None => alarm("NotReady|PartiallyReady", Degraded).check(secret),
    }
}

fn forerunner(secret: &Object) -> Option<Verdict> {
    let verdict = phase("status.status").message("status.status").healthy("SUCCESS").degraded("ERROR*").judge(secret);
    // The error's text follows the word.
    Some(if verdict.status == Degraded { verdict.reason("Error") } else { verdict })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn external_secret() {
        let it = object("external-secrets.io/v1 ExternalSecret").when("Ready=True/SecretSynced");
        it.set("status.syncedResourceVersion", "2-ab").is(Healthy);
        it.when("Ready=True/SecretMissing: will not be created").is(Degraded).says("will not be created");
        it.when("Ready=True/ResourceMissing").is(Degraded);
        let old = it.set("status.syncedResourceVersion", "1-ab");
        old.is(Progressing);
        old.when("Ready=False/SecretSyncedError: no key").is(Degraded).says("no key");
        old.set("spec.refreshInterval", "0h30m").is(Progressing);
        old.set("spec.refreshInterval", "0s").is(Healthy);
        old.set("spec.refreshPolicy", "CreatedOnce").is(Healthy);
    }

    #[test]
    fn across_namespaces() {
        let it = object("external-secrets.io/v1 ClusterExternalSecret").when("PartiallyReady=True; Ready=True");
        it.is(Healthy);
        it.set("status.failedNamespaces", json!([{"namespace": "a", "reason": "exists"}]))
            .is(Degraded)
            .says("a: exists");
        it.when("NotReady=True").is(Degraded);
    }

    #[test]
    fn forerunner() {
        let it = object("kubernetes-client.io/v1 ExternalSecret");
        it.set("status.status", "SUCCESS").is(Healthy);
        it.set("status.status", "ERROR, no key").is(Degraded).says("no key");
    }
}

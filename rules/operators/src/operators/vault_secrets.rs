//! Vault Secrets Operator: `secrets.hashicorp.com/v1beta1`. Releases before 1.0 write no conditions.

use crate::prelude::*;

const GROUP: &str = "secrets.hashicorp.com";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "HCPAuth|SecretTransformation|VaultAuth|VaultConnection", &(COMPLAINTS, VALID)),
    kind(
        GROUP,
        "HCPVaultSecretsApp|VaultDynamicSecret|VaultPKISecret|VaultStaticSecret",
        &(COMPLAINTS, present("status.error", Degraded), Reading("status.lastGeneration", synced)),
    ),
    kind(GROUP, "CSISecrets|VaultAuthGlobal", &(Quiet, COMPLAINTS)),
];

const COMPLAINTS: Conditions = ready("SecretSynced|Ready|Healthy").optional();

const VALID: Phase = phase("status.valid").message("status.error").healthy("true").degraded("false");

fn synced(secret: &Object) -> Option<Verdict> {
    let synced = secret.at("status.lastGeneration").as_i64().filter(|synced| *synced > 0)?;
    Some(match secret.generation() {
        Some(generation) if synced < generation => Verdict::stale(synced, generation),
        _ => Verdict::healthy().reason("Synced").message("the secret is synced"),
    })
}

#[test]
fn secrets() {
    use crate::testing::*;
    let it = object("secrets.hashicorp.com/v1beta1 VaultStaticSecret");
    it.set("status.lastGeneration", 0).is(Progressing);
    it.set("status.lastGeneration", 1).is(Progressing);
    it.set("status.lastGeneration", 2).is(Healthy);
    it.set("status.lastGeneration", 2).when("SecretSynced=False: denied").is(Degraded).says("denied");
    let auth = object("secrets.hashicorp.com/v1beta1 VaultAuth");
    auth.set("status.valid", true).is(Healthy);
    auth.set("status", json!({"valid": false, "error": "no connection"})).is(Degraded).says("no connection");
}

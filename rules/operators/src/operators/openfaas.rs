//! OpenFaaS: `openfaas.com/v1`, `iam.openfaas.com/v1`, from its manual.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("openfaas.com", "Function", &(Logic(function), owns("Deployment"))).looks_up(WORKLOADS),
    kind("openfaas.com", "Profile", &Quiet),
    kind("iam.openfaas.com", "JwtIssuer|Policy|Role", &Quiet),
];

fn function(function: &Object) -> Verdict {
    // It stalls on a missing Secret, and goes on when that appears.
    let applied = (alarm("Stalled", Degraded), ready("Ready").otherwise(Progressing)).judge(function);
    match function.condition("Healthy") {
        _ if applied.status != Healthy => applied,
        Some(up) if up.is_false() && function.at("status.replicas").count() == 0 => {
            Verdict::suspended().reason("ScaledToZero").message("has no replica until it is invoked").tolerable()
        }
        _ => ready("Healthy").otherwise(Progressing).judge(function),
    }
}

#[test]
fn function_states() {
    use crate::testing::*;
    let it = object("openfaas.com/v1 Function");
    it.when("Reconciling=True").is(Progressing);
    it.when("Reconciling=True; Stalled=True/SecretMissing").is(Degraded);
    it.when("Ready=True; Healthy=True").is(Healthy);
    it.when("Ready=True; Healthy=False").is(Suspended).tolerable(true);
    it.when("Ready=True; Healthy=False").set("status.replicas", 1).is(Progressing);
}

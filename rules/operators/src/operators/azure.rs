//! Azure Service Operator 2: every service under `azure.com`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("*.azure.com", "*", &OrQuiet(Logic(resource)))];

/// The severity says whether the operator is at work, retries or has given up.
fn resource(object: &Object) -> Verdict {
    match object.condition("Ready").map_or("", |ready| ready.json().get("severity").text()) {
        "Info" => ready("Ready").otherwise(Progressing),
        "Error" => ready("Ready").otherwise(Failed),
        _ => ready("Ready").progressing("Reconciling|WaitingForOwner"),
    }
    .judge(object)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn severity_decides() {
        let it = object("resources.azure.com/v1api20200601 ResourceGroup");
        let not_ready = |text, severity| it.when(text).set("status.conditions.0.severity", severity);
        it.when("Ready=True/Succeeded").is(Healthy);
        not_ready("Ready=False/Reconciling", "Info").is(Progressing);
        not_ready("Ready=False/WaitingForOwner", "Warning").is(Progressing);
        not_ready("Ready=False/SecretNotFound", "Warning").is(Degraded);
        not_ready("Ready=False/BadRequest", "Error").is(Failed);
        not_ready("Ready=False/BadRequest@1", "Error").is(Progressing);
    }
}

//! Contour: `projectcontour.io/v1` and `v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "projectcontour.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "ExtensionService|HTTPProxy", &Logic(validity)),
    kind(GROUP, "ContourConfiguration|ContourDeployment|TLSCertificateDelegation", &(Quiet, ready("Valid").optional())),
];

/// All that older releases write, and the CRD's default.
const CURRENT_STATUS: Phase = phase("status.currentStatus")
    .message("status.description")
    .healthy("valid")
    .progressing("NotReconciled")
    .degraded("invalid|orphaned");

fn validity(object: &Object) -> Verdict {
    let Some(valid) = object.condition("Valid") else { return CURRENT_STATUS.judge(object) };
    let verdict = ready("Valid").judge(object);
    // The condition's own message only points to this list.
    match valid.json().get("errors").items().next().filter(|_| valid.is_false()) {
        Some(error) => verdict.message(error.get("message").text()),
        None => verdict,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn proxy() {
        let it = object("projectcontour.io/v1 HTTPProxy");
        it.set("status.currentStatus", "NotReconciled").is(Progressing);
        it.when("Valid=True").is(Healthy);
        it.when("Valid=True@1").set("status.currentStatus", "valid").is(Progressing);
        let errors = json!([{"message": "no Service web"}]);
        it.when("Valid=False/ErrorPresent").set("status.conditions.0.errors", errors).is(Degraded).says("no Service");
    }
}

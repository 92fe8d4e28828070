//! Gatekeeper: `templates.gatekeeper.sh/v1`, `constraints.gatekeeper.sh/v1beta1`, `mutations.gatekeeper.sh/v1`,
//! and its other groups. Each of its pods reports for itself, in `status.byPod`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("templates.gatekeeper.sh", "ConstraintTemplate", &(BY_POD, CREATED)),
    kind("constraints.gatekeeper.sh", "*", &BY_POD),
    kind("mutations.gatekeeper.sh", "Assign|AssignImage|AssignMetadata|ModifySet", &BY_POD),
    kind("expansion.gatekeeper.sh", "ExpansionTemplate", &BY_POD),
    // Older releases report nothing of these.
    kind("config.gatekeeper.sh", "Config", &(Quiet, BY_POD)),
    kind("externaldata.gatekeeper.sh", "Provider", &(Quiet, BY_POD)),
    kind("syncset.gatekeeper.sh", "SyncSet", &Quiet),
];

const CREATED: Phase = phase("status.created").message("").healthy("true").progressing("false");

/// Violations are faults of other objects, and do not count.
const BY_POD: Reading =
    Reading("status.byPod", |object| object.at("status.byPod").items().map(|pod| ingested(object, pod)).reduce(worse));

fn ingested(object: &Object, pod: Json<'_>) -> Verdict {
    let (observed, id) = (pod.get("observedGeneration").count(), pod.get("id").text());
    let enforces = one_of("constraints.*|mutations.*", object.group());
    match (object.generation(), pod.get("errors").items().next()) {
        (Some(generation), _) if observed < generation => Verdict::stale(observed, generation),
        (_, Some(error)) => Verdict::degraded().reason("NotIngested").message(error.get("message").text()),
        _ if enforces && !pod.get("enforced").is_true() => {
            Verdict::progressing().reason("NotEnforced").message([id, " does not enforce it yet"].concat())
        }
        _ => Verdict::healthy().reason("Ingested").message("every pod that reports has taken it in"),
    }
}

#[test]
fn by_pod() {
    use crate::testing::*;
    let pod = json!({"id": "audit", "observedGeneration": 2, "enforced": true});
    let it = object("constraints.gatekeeper.sh/v1beta1 RequiredLabels").set("status.byPod", json!([pod, pod]));
    it.set("status.totalViolations", 3).is(Healthy);
    it.set("status.byPod.1.observedGeneration", 1).is(Progressing);
    it.set("status.byPod.1.enforced", false).is(Progressing);
    let template = object("templates.gatekeeper.sh/v1 ConstraintTemplate").set("status.byPod", json!([pod]));
    template.set("status.created", true).is(Healthy);
    template.set("status.byPod.0.errors", json!([{"message": "rego_parse_error"}])).is(Degraded).says("rego");
}

//! The kinds that extend or configure the API server.

use crate::text::detailed;
use crate::{holds, not_reported};
use kubehale_sdk::{Object, Verdict};

pub fn definition(definition: &Object) -> Verdict {
    if let Some(terminating) = holds(definition, "Terminating") {
        return Verdict::terminating().because(terminating);
    }
    let established = definition.condition("Established");
    let serving = established.is_some_and(|established| established.is_true());
    if let Some(conflict) = definition.condition("NamesAccepted").filter(|accepted| accepted.status == "False") {
        return Verdict::failed().because(conflict).serving(serving);
    }
    if let Some(violations) = holds(definition, "NonStructuralSchema") {
        let verdict = Verdict::degraded().because(violations).serving(serving);
        return if serving { verdict.tolerable() } else { verdict };
    }
    match established {
        Some(established) if serving => Verdict::healthy().because(established).reason("Established"),
        // The conversion webhook's CA bundle does not parse; an injector may yet mend it.
        Some(established) if established.reason == "InvalidCABundle" => Verdict::degraded().because(established),
        Some(established) => Verdict::progressing().because(established),
        None => not_reported(),
    }
}

pub fn api_service(service: &Object) -> Verdict {
    match service.condition("Available") {
        Some(available) if available.is_true() => Verdict::healthy().because(available),
        // The backend is there and answers wrongly; the other reasons mean that it is yet to come.
        Some(available) if matches!(available.reason, "FailedDiscoveryCheck" | "ServicePortError") => {
            Verdict::degraded().because(available)
        }
        Some(available) => Verdict::progressing().because(available),
        None => not_reported(),
    }
}

pub fn flow_schema(schema: &Object) -> Verdict {
    match schema.condition("Dangling") {
        Some(dangling) if dangling.is_false() => Verdict::healthy().because(dangling),
        Some(dangling) => Verdict::degraded().because(dangling),
        None => not_reported(),
    }
}

/// A policy is enforced whatever its type check finds, so a warning does not block.
pub fn admission_policy(policy: &Object) -> Verdict {
    if policy.observed_generation().is_none() {
        return not_reported();
    }
    match policy.at("status.typeChecking.expressionWarnings").items().next() {
        Some(warning) => Verdict::degraded()
            .reason("TypeCheckWarning")
            .message(detailed(warning.get("fieldRef").text(), warning.get("warning").text()))
            .serving(true)
            .tolerable(),
        None => Verdict::healthy().reason("TypeChecked"),
    }
}

pub fn storage_version(version: &Object) -> Verdict {
    match version.condition("AllEncodingVersionsEqual") {
        Some(equal) if equal.is_true() => Verdict::healthy().because(equal),
        Some(equal) => Verdict::progressing().because(equal),
        None => not_reported(),
    }
}

pub fn migration(migration: &Object) -> Verdict {
    match ["Failed", "Succeeded", "Running"].map(|kind| holds(migration, kind)) {
        [Some(failed), ..] => Verdict::failed().because(failed).finished(),
        [_, Some(succeeded), _] => Verdict::healthy().because(succeeded).finished(),
        [.., Some(running)] => Verdict::progressing().because(running),
        _ => not_reported(),
    }
}

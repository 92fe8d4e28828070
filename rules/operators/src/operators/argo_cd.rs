//! Argo CD: `argoproj.io/v1alpha1`, of release 3.5.

use crate::prelude::*;
use crate::revision::pinned;

const GROUP: &str = "argoproj.io";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Application", &Reading(APPLICATION_READS, application)),
    kind(GROUP, "ApplicationSet", &APPLICATION_SET),
    kind(GROUP, "AppProject", &Quiet),
];

const APPLICATION_SET: Shared = &(
    alarm("ErrorOccurred|InvalidRolloutConfig", Degraded),
    alarm("RolloutProgressing", Progressing),
    annotated("argocd.argoproj.io/application-set-refresh", "*", Progressing),
    ready("ResourcesUpToDate").progressing("ApplicationSetModified"),
);

const APPLICATION_READS: &str = "operation|spec.source|spec.sources|status.health|status.sync|\
    status.operationState.message|status.operationState.operation.sync|status.operationState.phase|\
    status.operationState.syncResult.revision|status.operationState.syncResult.revisions|\
    status.operationState.syncResult.source|status.operationState.syncResult.sources";

const SYNC: Phase = phase("status.sync.status").message("").healthy("Synced").progressing("OutOfSync");

const HEALTH: Phase = phase("status.health.status")
    .message("status.health.message")
    .healthy("Healthy")
    .progressing("Progressing|Missing")
    .suspended("Suspended")
    .degraded("Degraded");

/// An operation stays `Running` through its retries, so its failure is the last word on that revision.
const OPERATION: Phase = phase("status.operationState.phase")
    .message("status.operationState.message")
    .progressing("Running|Terminating")
    .failed("Failed|Error")
    .optional();

fn application(app: &Object) -> Option<Verdict> {
    let sync = app.at("status.sync");
    let (compared, synced) = (revisions(sync), sync.get("status").text() == "Synced");
    let under_way = |reason, message| Verdict::progressing().reason(reason).message(message);
    let verdict = match (OPERATION.check(app), error(app)) {
        // An Application has no observedGeneration; it records the sources that it last compared.
        _ if sources_differ(app.at("spec"), sync.get("comparedTo")) => {
            under_way("NotCompared", "the spec's sources have not been compared yet")
        }
        (Some(running), _) if running.status == Progressing => running,
        _ if !app.at("operation").is_empty() => under_way("SyncRequested", "a sync is about to start"),
        // The controller removes the annotation once it has compared again.
        _ if app.annotation("argocd.argoproj.io/refresh").is_some() => {
            under_way("RefreshRequested", "a refresh is yet to finish")
        }
        (Some(failed), _) if tried_what_is_compared(app, &compared) => failed,
        (_, Some(error)) => error,
        _ => (HEALTH, SYNC).judge(app),
    };
    let serving = app.at("status.health.status").text() == "Healthy";
    // Until the sync, health is that of an earlier revision.
    let about_compared = synced || !one_of("Degraded|Suspended", &verdict.reason);
    Some(pinned(verdict.serving(serving), &compared, if about_compared { &compared } else { &[] }))
}

/// Its conditions have no status, and are listed only while they hold.
fn error(app: &Object) -> Option<Verdict> {
    let errors = app.conditions().filter(|condition| condition.kind.ends_with("Error"));
    errors.min_by_key(|error| error.kind).map(|error| Verdict::degraded().reason(error.kind).message(error.message))
}

fn tried_what_is_compared(app: &Object, compared: &[&str]) -> bool {
    let result = app.at("status.operationState.syncResult");
    let tried = [result, app.at("status.operationState.operation.sync")].map(revisions);
    let same_revisions = match tried.iter().find(|tried| !tried.is_empty()) {
        Some(tried) => tried == compared,
        None => app.at("status.sync.status").text() != "Synced",
    };
    same_revisions && !sources_differ(result, app.at("status.sync.comparedTo"))
}

fn revisions(holder: Json<'_>) -> Vec<&str> {
    let all = holder.get("revisions").items().chain([holder.get("revision")]);
    all.map(Json::text).filter(|revision| !revision.is_empty()).collect()
}

fn sources_differ(a: Json<'_>, b: Json<'_>) -> bool {
    let sources = |it: Json<'_>| fingerprint(it.get(if it.get("sources").is_empty() { "source" } else { "sources" }));
    let (a, b) = (sources(a), sources(b));
    a != 0 && b != 0 && a != b
}

/// Blind to the order of keys and to empty values, which Argo CD drops from its copy; 0 if all is empty.
fn fingerprint(value: Json<'_>) -> u64 {
    let mix = |seed: u64, text: &str| {
        text.bytes().fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3).rotate_left(23))
    };
    if value.raw().starts_with('{') {
        let members = value.entries().map(|(key, member)| (key, fingerprint(member))).filter(|(_, hash)| *hash != 0);
        members.fold(0, |sum, (key, hash)| sum.wrapping_add(mix(hash, key)))
    } else if value.raw().starts_with('[') {
        value.items().fold(0, |hash, item| mix(hash, ",").wrapping_add(fingerprint(item)))
    } else {
        match value.as_str().unwrap_or_else(|| value.raw()) {
            "" | "false" | "null" | "0" => 0,
            text => mix(1, text),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const OLD: &str = "1111111aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
    const NEW: &str = "2222222bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";

    fn app(sync: &str, health: &str, revision: &str) -> Sample {
        let status = json!({"sync": {"status": sync, "revision": revision}, "health": {"status": health}});
        object("argoproj.io/v1alpha1 Application").set("status", status)
    }

    fn after(app: &Sample, phase: &str, revision: &str) -> Sample {
        let state = json!({"phase": phase, "message": "hook ran", "syncResult": {"revision": revision}});
        app.set("status.operationState", state)
    }

    #[test]
    fn application() {
        let it = app("Synced", "Healthy", NEW);
        it.is(Healthy);
        it.set("operation.sync.revision", NEW).is(Progressing);
        it.annotated("argocd.argoproj.io/refresh", "hard").is(Progressing).says("RefreshRequested").serving(true);
        it.set("status.conditions", json!([{"type": "OrphanedResourceWarning"}])).is(Healthy);
        app("OutOfSync", "Healthy", NEW).is(Progressing).serving(true);
        app("OutOfSync", "Missing", NEW).is(Progressing);
        app("Synced", "Degraded", NEW).is(Degraded);
        app("Synced", "Suspended", NEW).is(Suspended);
        let errors = json!([{"type": "ComparisonError", "message": "no such path"}]);
        app("Unknown", "Healthy", NEW).set("status.conditions", errors).is(Degraded).says("no such path");
        after(&it, "Running", NEW).is(Progressing);
        after(&it, "Failed", NEW).is(Failed).says("hook ran");
        after(&it, "Failed", OLD).is(Healthy);
    }

    #[test]
    fn a_changed_source_outdates_the_status() {
        let source = |version| json!({"chart": "web", "targetRevision": version});
        let it = app("Synced", "Healthy", "1.0").set("status.sync.comparedTo.source", source("1.0"));
        it.set("spec.source", source("1.0")).set("spec.source.directory.recurse", false).is(Healthy);
        it.set("spec.source", source("1.1")).is(Progressing).says("NotCompared");
        it.set("spec.sources", json!([source("1.0"), source("2.0")])).is(Progressing);
        let failed = after(&it, "Failed", "1.0").set("status.operationState.syncResult.source", source("1.0"));
        failed.is(Failed);
        failed.set("status.operationState.syncResult.source.helm.values", "old: true").is(Healthy);
    }

    #[test]
    fn revision() {
        let wanted = |app: Sample| app.params(json!({"revision": "2222222"}));
        wanted(app("Synced", "Healthy", NEW)).is(Healthy);
        wanted(app("Synced", "Healthy", OLD)).is(Progressing).says(OLD).serving(true);
        wanted(app("Synced", "Degraded", OLD)).is(Progressing);
        wanted(app("OutOfSync", "Degraded", NEW)).is(Progressing);
        wanted(app("Synced", "Degraded", NEW)).is(Degraded);
        wanted(after(&app("OutOfSync", "Healthy", OLD), "Failed", OLD)).is(Progressing);
        wanted(after(&app("OutOfSync", "Healthy", NEW), "Failed", OLD)).is(Progressing);
        wanted(after(&app("OutOfSync", "Healthy", NEW), "Failed", NEW)).is(Failed);
        wanted(app("Synced", "Healthy", "")).set("status.sync.revisions", json!(["1.0", NEW])).is(Healthy);
        app("Synced", "Healthy", NEW).params(json!({"revision": 2222222})).is(Unknown).says("as a string");
    }

    #[test]
    fn application_set() {
        let it = object("argoproj.io/v1alpha1 ApplicationSet");
        it.when("ErrorOccurred=False; ResourcesUpToDate=True").is(Healthy);
        it.when("ResourcesUpToDate=True")
            .annotated("argocd.argoproj.io/application-set-refresh", "true")
            .is(Progressing);
        it.when("ResourcesUpToDate=True; RolloutProgressing=True").is(Progressing);
        it.when("ErrorOccurred=True: bad template; ResourcesUpToDate=False").is(Degraded).says("bad template");
    }
}

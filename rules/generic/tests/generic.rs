use kubehale_rule_generic::RULE;
use kubehale_sdk::Status::{self, *};
use kubehale_sdk::{Verdict, testing::Case};
use serde_json::{Value, json};

fn widget(status: Value) -> Case {
    Case::new(
        json!({"apiVersion": "acme.example/v1", "kind": "Widget", "metadata": {"generation": 2}, "status": status}),
    )
}

fn judge(status: Value) -> Verdict {
    widget(status).judge(RULE)
}

/// Conditions from `Type=Status` or `Type=Status:Reason`, separated by spaces.
fn conditions(text: &str) -> Vec<Value> {
    let condition = |entry: &str| {
        let (kind, rest) = entry.split_once('=').unwrap();
        let (status, reason) = rest.split_once(':').unwrap_or((rest, ""));
        json!({"type": kind, "status": status, "reason": reason})
    };
    text.split(' ').map(condition).collect()
}

#[track_caller]
fn assert_says(status: Value, expected: Status, message: &str) {
    let verdict = judge(status);
    assert_eq!((verdict.status, verdict.message.as_str()), (expected, message));
    assert!(!verdict.tolerable && !verdict.finished && !verdict.serving);
}

#[test]
fn conditions_give_one_verdict_in_any_order() {
    for (text, expected) in [
        ("Ready=True", Healthy),
        ("Available=True Degraded=False Progressing=False", Healthy),
        ("Available=True Progressing=True:NewReplicaSetAvailable", Healthy),
        ("Synced=True", Healthy),
        ("Synced=True:ReconcileSuccess Ready=True", Healthy),
        ("Ready=True:NoErrors NoErrors=True UpdateAvailable=False OnFailureHooksRun=True", Healthy),
        ("Ready=True CacheReady=Unknown", Healthy),
        ("Synced=True:ReconcileSuccess", Progressing),
        ("Ready=True Reconciling=True", Progressing),
        ("Ready=False:Broken Reconciling=True", Progressing),
        ("Ready=True Progressing=True:RollingOut", Progressing),
        ("Ready=True ControlPlaneUpdating=True", Progressing),
        ("Ready=True Pending=True", Progressing),
        ("Ready=True Ready=False", Progressing),
        ("Ready=True DatabaseReady=False", Progressing),
        ("Ready=True DatabaseNotReady=True", Progressing),
        ("Ready=False:Creating", Progressing),
        ("Ready=Unknown:Whatever", Progressing),
        ("CacheReady=Unknown", Progressing),
        ("Ready=False:SecretMissing", Degraded),
        ("Ready=False:InstallFailed Reconciling=True:ProgressingWithRetry", Degraded),
        ("Ready=True:SyncFailed", Degraded),
        ("Ready=True Synced=False:ReconcileError", Degraded),
        ("Ready=True Degraded=True", Degraded),
        ("Ready=True ACK.Terminal=True", Degraded),
        ("Ready=True Backup=False:UploadFailed", Degraded),
        ("Available=True Progressing=False:ProgressDeadlineExceeded", Degraded),
        ("NotReady=True:InvalidResource", Degraded),
        ("Ready=True Stalled=True Reconciling=True", Failed),
        ("Stalled=True Stalled=False", Failed),
        ("Ready=False:Down Paused=True", Suspended),
        ("Ready=True Synced=False:ReconcilePaused", Suspended),
        ("Ready=True Terminating=True", Terminating),
        ("Ready=True ScalingActive=True RollingUpdateCompleted=True NotPaused=True NoConflict=True", Healthy),
        ("Ready=True RollingUpdate=True", Progressing),
        ("Ready=True ScalingUp=True", Progressing),
        ("Ready=False:StatefulSetNotReady", Progressing),
        ("Ready=True Fallback=True", Degraded),
        ("Available=True Progressing=False:RolloutAborted", Degraded),
        ("Ready=True ReconciliationPaused=True", Suspended),
        ("Ready=True acme.example/hibernation=True", Suspended),
        ("Ready=True acme.no/Degraded=True", Degraded),
        ("Ready=True acme.no/DatabaseReady=False", Progressing),
        ("Ready=True acme.example/Progressing=True", Progressing),
        ("Ready=True acme.example/Stalled=True", Degraded),
        ("Ready=True error-pages.example/Served=True", Healthy),
        ("acme.example/Ready=True", Unknown),
        ("Accepted=True", Unknown),
        ("Degraded=False", Unknown),
    ] {
        let mut list = conditions(text);
        let verdict = judge(json!({"conditions": list}));
        assert_eq!(verdict.status, expected, "{text}");
        list.reverse();
        assert_eq!(judge(json!({"conditions": list})), verdict, "{text}, reversed");
    }
}

#[test]
fn severity_and_age_of_a_condition_count() {
    let ready = |severity| json!({"type": "Ready", "status": "False", "reason": "Odd", "severity": severity});
    assert_says(json!({"conditions": [ready("Info")]}), Progressing, "Ready is False");
    assert_says(json!({"conditions": [ready("Error")]}), Degraded, "Ready is False");

    let aside = json!({"type": "ScaleReady", "status": "False", "severity": "Info"});
    assert_says(json!({"conditions": [aside, {"type": "Ready", "status": true, "message": "up"}]}), Healthy, "up");

    let at = |status, time| json!({"type": "Ready", "status": status, "lastTransitionTime": time});
    let log = [at("True", "2025-01-02T00:00:00Z"), at("False", "2025-01-01T00:00:00Z")];
    assert_says(json!({"conditions": log}), Healthy, "");
}

#[test]
fn a_message_settles_what_the_reason_leaves_open() {
    for (reason, message, expected) in [
        ("Migrating", "Error: bad checksum", Degraded),
        ("Migrating", "3 steps left, 0 failed", Progressing),
        ("", "the query is invalid", Degraded),
        ("DoesNotExist", "Issuing a certificate", Progressing),
    ] {
        let ready = json!({"type": "Ready", "status": "False", "reason": reason, "message": message});
        assert_says(json!({"conditions": [ready]}), expected, message);
    }
}

#[test]
fn an_older_generation_is_no_evidence() {
    let waiting = "waiting for the controller to see generation 2; the status is for 1";
    assert_says(json!({"observedGeneration": 1, "phase": "Ready"}), Progressing, waiting);
    for kind in ["Ready", "Stalled", "Degraded", "Accepted"] {
        let stale = json!({"type": kind, "status": "True", "observedGeneration": 1});
        assert_says(json!({"phase": "Ready", "conditions": [stale]}), Progressing, waiting);
    }
    let [old, new] = [("Initialized", 1), ("Accepted", 2)]
        .map(|(kind, generation)| json!({"type": kind, "status": "True", "observedGeneration": generation}));
    assert_eq!(judge(json!({"phase": "Ready", "conditions": [old, new]})).status, Healthy);
    assert_eq!(judge(json!({"phase": "Ready", "conditions": [old], "observedGeneration": 2})).status, Healthy);
}

#[test]
fn phases_are_read_in_any_spelling() {
    for (phase, expected) in [
        ("READY", Healthy),
        ("Succeeded", Healthy),
        ("NotReady", Progressing),
        ("IN_PROGRESS", Progressing),
        ("UpdateFailed", Degraded),
        ("TLSError", Degraded),
        ("paused", Suspended),
        ("Deleting", Terminating),
        ("Running", Unknown),
        ("PartiallyReady", Unknown),
        ("Bereit ✓ Ü", Unknown),
    ] {
        assert_eq!(judge(json!({"phase": phase})).status, expected, "{phase}");
        assert_eq!(judge(json!({"state": phase})).status, expected, "{phase}");
    }
    assert_eq!(judge(json!({"phase": "in error"})).reason, "Degraded");
}

#[test]
fn any_field_can_deny_health() {
    let ready = conditions("Ready=True");
    assert_says(json!({"conditions": ready, "phase": "Whistling"}), Healthy, "");
    assert_says(
        json!({"conditions": ready, "phase": "Failed", "message": "disk full"}),
        Degraded,
        "status.phase is \"Failed\": disk full",
    );
    assert_eq!(judge(json!({"conditions": ready, "phase": "Unknown"})).status, Unknown);
    assert_says(json!({"phase": "Ready", "health": "red"}), Degraded, "status.health is \"red\"");
    assert_says(json!({"readyToUse": true, "error": {"message": "no space"}}), Degraded, "no space");
    assert_says(json!({"ready": true}), Healthy, "status.ready is true");
    assert_says(json!({"phase": "Active", "ready": false}), Progressing, "status.ready is false");
    assert_says(json!({"conditions": ready, "replicas": 3, "readyReplicas": 2}), Progressing, "2 of 3 replicas ready");
    assert_says(json!({"phase": "Running", "replicas": 3, "readyReplicas": 3}), Healthy, "status.phase is \"Running\"");
}

#[test]
fn a_part_in_trouble_denies_health() {
    let ready = |key: &str, value: Value| json!({"phase": "Ready", key: value});
    let zones = json!([{"phase": "pending"}, {"phase": "failure"}, {"phase": "success"}]);
    assert_says(ready("zones", zones.clone()), Degraded, "status.zones.phase is \"failure\"");
    assert_says(
        ready("lastOperation", json!({"state": "Processing"})),
        Progressing,
        "status.lastOperation.state is \"Processing\"",
    );
    assert_says(ready("pass", json!(false)), Degraded, "status.pass is false");
    assert_says(ready("errors", json!([{"message": "no quota"}])), Degraded, "no quota");
    assert_says(ready("errors", json!(["no quota"])), Degraded, "no quota");
    for (key, harmless) in [
        ("history", zones.clone()),
        ("lastBackupStatus", json!("Failed")),
        ("backup", json!({"state": "Stopped", "policy": "OnFailure"})),
        ("a", json!({"b": {"c": {"state": "Failed"}}})),
        ("errors", json!([])),
    ] {
        assert_eq!(judge(ready(key, harmless)).status, Healthy, "{key}");
    }
    assert_eq!(judge(json!({"zones": zones})).status, Unknown);
}

#[test]
fn a_rollout_denies_health() {
    let judged = |spec: Value, mut status: Value| {
        status["phase"] = json!("Ready");
        let verdict =
            Case::new(json!({"apiVersion": "acme.example/v1", "kind": "Widget", "spec": spec, "status": status}))
                .judge(RULE);
        (verdict.status, verdict.message)
    };
    for (spec, status, message) in [
        (json!({"replicas": 3}), json!({"replicas": 2}), "2 of 3 replicas exist"),
        (json!({"replicas": 3}), json!({"replicas": 4, "readyReplicas": 3}), "4 replicas exist, 3 wanted"),
        (json!({}), json!({"replicas": 3, "unavailableReplicas": 3}), "3 of 3 replicas unavailable"),
        (json!({"instances": 3}), json!({"readyInstances": 1}), "1 of 3 replicas ready"),
        (json!({}), json!({"desiredNumberScheduled": 5, "updatedNumberScheduled": 4}), "4 of 5 replicas updated"),
    ] {
        assert_eq!(judged(spec, status), (Progressing, message.to_owned()));
    }
    assert_eq!(judged(json!({"replicas": 1}), json!({"desiredReplicas": 4, "replicas": 4})).0, Healthy);
}

#[test]
fn a_status_that_is_not_kept_up_is_no_evidence() {
    assert_eq!(judge(json!({"phase": "Ready", "lastObservedGeneration": 1})).status, Progressing);
    assert_eq!(judge(json!({"phase": "Ready", "lastObservedGeneration": 2})).status, Healthy);
    for (key, value, expected) in [
        ("acme.example/paused", "", Suspended),
        ("acme.example/pause-reconciliation", "true", Suspended),
        ("acme.example/paused", "false", Healthy),
        ("pause.example/owner", "true", Healthy),
    ] {
        let metadata = json!({"annotations": {key: value}});
        let object = json!({"apiVersion": "acme.example/v1", "kind": "Widget", "metadata": metadata, "status": {"phase": "Ready"}});
        assert_eq!(Case::new(object).judge(RULE).status, expected, "{key}: {value}");
    }
}

#[test]
fn no_status_depends_on_whether_the_kind_reports_one() {
    for status in [json!(null), json!({}), json!({"conditions": [], "phase": ""})] {
        assert_eq!(widget(status.clone()).reports_status(false).judge(RULE).status, Healthy);
        let waiting = widget(status.clone()).reports_status(true).judge(RULE);
        assert_eq!(waiting.status, Progressing);
        assert!(waiting.message.contains("builtin:always-healthy"));
        let unknown = judge(status);
        assert_eq!(unknown.status, Unknown);
        assert!(unknown.message.contains("include the CRD in the input"));
    }
}

#[test]
fn an_unreadable_status_is_unknown_and_says_the_way_out() {
    for status in [json!("fine"), json!([1]), json!({"observedGeneration": 2}), json!({"phase": "é".repeat(9000)})] {
        let verdict = widget(status).reports_status(false).judge(RULE);
        assert_eq!(verdict.status, Unknown);
        assert!(verdict.message.ends_with("in kubehale.yaml, or pass --ignore"), "{}", verdict.message);
    }
}

#[test]
fn long_text_is_clipped() {
    let long = "€".repeat(9000);
    let verdict = judge(json!({"conditions": [{"type": "Ready", "status": "False", "reason": long, "message": long}]}));
    assert_eq!((verdict.reason.len(), verdict.message.len()), (255, 4095));
}

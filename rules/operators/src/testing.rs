//! Tests in one line: `object("acme.example/v1 Widget").when("Ready=False/NoQuota: full").is(Degraded).says("full")`.
//!
//! Every object that is judged here is also held to the [`invariants`].

mod invariants;
mod sweep;
mod table;

pub use kubehale_sdk::Status::{self, *};
pub use serde_json::{Value, json};

use kubehale_sdk::Verdict;

/// The generation of every test object.
const GENERATION: i64 = 2;

/// An object under test. Each method returns a changed copy, so one can start many tests.
#[derive(Clone)]
#[must_use]
pub struct Sample {
    object: Value,
    related: Vec<Value>,
    params: Value,
}

/// An object of `"GROUP/VERSION KIND"` named `shop/web`, with the uid `web-uid`, at generation 2, with no status.
pub fn object(type_name: &str) -> Sample {
    let (api_version, kind) = type_name.split_once(' ').expect("a type is written \"GROUP/VERSION KIND\"");
    let metadata = json!({"name": "web", "namespace": "shop", "uid": "web-uid", "generation": GENERATION});
    Sample {
        object: json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}),
        related: Vec::new(),
        params: json!({}),
    }
}

/// A condition from `Type=Status[/Reason][@generation][: message]`; of the current generation unless it says.
pub fn condition(text: &str) -> Value {
    let (text, message) = text.split_once(": ").unwrap_or((text, ""));
    let (text, generation) = text.split_once('@').map_or((text, GENERATION), |(text, n)| (text, n.parse().unwrap()));
    let (kind, text) = text.split_once('=').expect("a condition is written Type=Status");
    let (status, reason) = text.split_once('/').unwrap_or((text, ""));
    json!({"type": kind, "status": status, "reason": reason, "message": message, "observedGeneration": generation})
}

/// A list of [`condition`]s, from their texts joined by `; `.
pub fn conditions(text: &str) -> Value {
    text.split("; ").map(condition).collect()
}

impl Sample {
    /// Sets the value at a path, in which a number is an index into an array that is there.
    pub fn set(&self, path: &str, value: impl Into<Value>) -> Self {
        let mut copy = self.clone();
        *path.split('.').fold(&mut copy.object, |parent, key| match key.parse::<usize>() {
            Ok(index) if parent.is_array() => &mut parent[index],
            _ => &mut parent[key],
        }) = value.into();
        copy
    }

    /// Sets `status.conditions` to these [`conditions`].
    pub fn when(&self, text: &str) -> Self {
        self.set("status.conditions", conditions(text))
    }

    /// Sets `status.phase`.
    pub fn phase(&self, word: &str) -> Self {
        self.set("status.phase", word)
    }

    /// Sets an annotation.
    pub fn annotated(&self, key: &str, value: &str) -> Self {
        let mut copy = self.clone();
        copy.object["metadata"]["annotations"][key] = value.into();
        copy
    }

    /// Adds an object that lookups can find.
    pub fn beside(&self, other: &Sample) -> Self {
        let mut copy = self.clone();
        copy.related.push(other.object.clone());
        copy
    }

    /// Binds the rule with these parameters.
    pub fn params(&self, params: Value) -> Self {
        Self { params, ..self.clone() }
    }

    /// Judges the object, with the clock at 2026-01-01T00:00:00Z.
    #[track_caller]
    pub fn verdict(&self) -> Verdict {
        invariants::judge_and_check(&self.object, &self.related, &self.params)
    }

    /// Asserts the object's status.
    #[track_caller]
    pub fn is(&self, status: Status) -> Judged {
        let verdict = self.verdict();
        assert_eq!(verdict.status, status, "{verdict:?}\nfor {}", self.object);
        Judged(verdict)
    }
}

/// A verdict, for more assertions.
pub struct Judged(pub Verdict);

impl Judged {
    #[track_caller]
    fn expect(self, holds: impl FnOnce(&Verdict) -> bool) -> Self {
        assert!(holds(&self.0), "not as expected: {:?}", self.0);
        self
    }

    /// Asserts that the reason, the message or a cause holds this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        self.expect(|v| {
            [&v.reason, &v.message].into_iter().chain(v.causes.iter().map(|c| &c.message)).any(|t| t.contains(text))
        })
    }

    #[track_caller]
    pub fn serving(self, serving: bool) -> Self {
        self.expect(|verdict| verdict.serving == serving)
    }

    #[track_caller]
    pub fn tolerable(self, tolerable: bool) -> Self {
        self.expect(|verdict| verdict.tolerable == tolerable)
    }

    #[track_caller]
    pub fn finished(self, finished: bool) -> Self {
        self.expect(|verdict| verdict.finished == finished)
    }
}

/// A workload of this `apps/v1` kind that the object under test owns: it wants 2 pods, labelled `app=web`.
pub fn workload(kind: &str, ready: i64, updated: i64) -> Sample {
    let status = match kind {
        "DaemonSet" => {
            json!({"desiredNumberScheduled": 2, "numberAvailable": ready, "updatedNumberScheduled": updated})
        }
        _ => json!({"replicas": 2, "readyReplicas": ready, "updatedReplicas": updated}),
    };
    object(&format!("apps/v1 {kind}"))
        .set("metadata.uid", "workload-uid")
        .set("metadata.ownerReferences", json!([{"uid": "web-uid"}]))
        .set("spec", json!({"replicas": 2, "selector": {"matchLabels": {"app": "web"}}}))
        .set("status", status)
        .set("status.observedGeneration", GENERATION)
}

/// A pod of a [`workload`], in a crash loop.
pub fn crashing_pod() -> Sample {
    let container = json!({"name": "main", "state": {"waiting": {"reason": "CrashLoopBackOff"}}});
    object("v1 Pod").set("metadata.labels.app", "web").set("status.containerStatuses", json!([container]))
}

//! Kubernetes Events for a check's transitions.

use crate::check::Check;
use crate::problem::{self, AS_THE_CHART_DOES};
use crate::status::{self, Verdict};
use k8s_openapi::api::core::v1::ObjectReference;
use kube::runtime::events::{Event, EventType, Recorder, Reporter};
use std::time::Duration;
use tokio::sync::mpsc;

/// Past this, Events are dropped, so that they never hold up a status.
const MAX_QUEUED: usize = 2048;
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Events(mpsc::Sender<(Event, ObjectReference)>);

impl Events {
    pub fn start(client: kube::Client) -> Self {
        let (sender, mut queue) = mpsc::channel::<(Event, ObjectReference)>(MAX_QUEUED);
        let reporter = Reporter { controller: "kubehale.dev/controller".into(), instance: Some(crate::replica()) };
        let recorder = Recorder::new(client, reporter);
        tokio::spawn(async move {
            while let Some((event, about)) = queue.recv().await {
                if let Ok(Err(error)) = tokio::time::timeout(PATIENCE, recorder.publish(&event, &about)).await {
                    tracing::warn!(problem = problem::describe(&error, AS_THE_CHART_DOES), "cannot record an event");
                }
            }
        });
        Self(sender)
    }

    /// `check` is as it was before the verdict was written.
    pub fn announce(&self, check: &Check, verdict: &Verdict) {
        for condition in verdict.transitions(&check.status) {
            let (name, was) = (condition.name(), status::condition(&check.status, condition.name()));
            let type_ = match (name, condition.status()) {
                ("Healthy", Some(true)) | ("Ready", _) => EventType::Normal,
                ("Healthy", _) | ("Stalled", Some(true)) => EventType::Warning,
                ("Stalled", _) if was == Some(true) => EventType::Normal,
                _ => continue,
            };
            let status = condition.status().map_or("Unknown", |is_true| if is_true { "True" } else { "False" });
            tracing::info!(check = %check.id, reason = condition.reason(), "{name} is {status}");
            let event = Event {
                type_,
                reason: condition.reason().into(),
                note: Some(format!("{name} is {status}: {}", condition.message())),
                action: format!("Set{name}{status}"),
                secondary: None,
            };
            _ = self.0.try_send((event, reference(check)));
        }
    }
}

fn reference(check: &Check) -> ObjectReference {
    ObjectReference {
        api_version: Some(check.id.api_version().into()),
        kind: Some(check.id.kind().into()),
        namespace: Some(check.id.namespace().to_owned()).filter(|namespace| !namespace.is_empty()),
        name: Some(check.id.name().into()),
        uid: Some(check.uid.clone()),
        ..ObjectReference::default()
    }
}

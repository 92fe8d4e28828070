//! The Warning events that explain a verdict.

use super::Cluster;
use super::api::{field_is, patience};
use super::source::{Narrowing, Source};
use crate::json::Json;
use crate::text::clip;
use crate::{Event, Object, ObjectRef, Report};
use futures::future::join_all;
use std::collections::{BTreeSet, HashMap};

/// Past this many namespaces, one list of all of them is tried instead.
const MAX_NAMESPACES: usize = 16;

/// Events about an object that has no namespace are kept in this one.
const NAMESPACE_OF_OTHERS: &str = "default";

/// When it last happened. Times in UTC and in one format sort as text.
pub(super) fn time(event: &Object) -> String {
    let [series, last, only] = event.json().pick(["series", "lastTimestamp", "eventTime"]);
    let times = [series.get("lastObservedTime"), last, only, event.metadata().get("creationTimestamp")];
    times.into_iter().find(|time| time.exists()).unwrap_or_default().text().chars().take(19).collect()
}

pub(super) fn summary(event: &Object) -> Event {
    let [about, reason, message] = event.json().pick(["involvedObject", "reason", "message"]);
    let text = |json: Json<'_>, limit| clip(json.text().trim(), limit).into_owned();
    let (kind, name) = (text(about.get("kind"), 256), text(about.get("name"), 256));
    Event { kind, name, reason: text(reason, 256), message: text(message, 1024) }
}

/// Gives each outcome that does not pass the latest Warning event about its object or its causes.
/// `objects` has the object of each outcome, if there is one.
pub(super) async fn explain(cluster: &Cluster, report: &mut Report, objects: &[Option<Object>]) {
    let pending = || report.outcomes.iter().zip(objects).filter(|(it, object)| !it.passes && object.is_some());
    let mut namespaces: BTreeSet<String> = pending().map(|(outcome, _)| home(&outcome.id).into()).collect();
    if namespaces.len() > MAX_NAMESPACES {
        namespaces = [String::new()].into();
    }
    let Some(resource) = cluster.catalog(None).await.ok().and_then(|it| it.exact("v1", "Event").cloned()) else {
        return;
    };
    let sources = namespaces.into_iter().map(|namespace| Source {
        resource: resource.clone(),
        namespace,
        narrowing: Narrowing::Fields(field_is("type", "Warning")),
        metadata_only: false,
    });
    let lists = join_all(sources.map(async |source| (source.list(cluster.api(), patience(0)).await, source))).await;
    if let Some((_, source)) = lists.iter().find(|(list, _)| list.as_ref().is_err_and(|it| it.code() == Some(403))) {
        report.warnings.push(format!("not allowed to {}, so no event is shown", source.right()));
    }

    let mut about: HashMap<ObjectRef, Vec<&Object>> = HashMap::new();
    for event in lists.iter().filter_map(|(list, _)| list.as_ref().ok()).flat_map(|list| &list.objects) {
        let [kind, name] = event.json().get("involvedObject").pick(["kind", "name"]).map(Json::text);
        about.entry(ObjectRef::new("", &kind, event.id().namespace(), &name)).or_default().push(event);
    }
    for (outcome, object) in report.outcomes.iter_mut().zip(objects).filter(|(outcome, _)| !outcome.passes) {
        let Some(uid) = object.as_ref().map(|object| object.metadata().get("uid").text()) else { continue };
        let of = |kind: &str, name: &str| {
            about.get(&ObjectRef::new("", kind, home(&outcome.id), name)).into_iter().flatten()
        };
        // An earlier object of the same name has its own story.
        let own = of(outcome.id.kind(), outcome.id.name())
            .filter(|event| ["", &uid].contains(&&*event.json().get("involvedObject").get("uid").text()));
        let of_causes = outcome.causes.iter().flat_map(|cause| of(cause.kind(), cause.name()));
        let latest = own.chain(of_causes).max_by_key(|event| time(event));
        outcome.event = latest.map(|event| Box::new(summary(event)));
    }
}

fn home(id: &ObjectRef) -> &str {
    if id.namespace().is_empty() { NAMESPACE_OF_OTHERS } else { id.namespace() }
}

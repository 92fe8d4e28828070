//! Objects that the cluster deletes some time after they finish, and what is left of their verdict.

use super::api::field_is;
use super::mirror::Unseen;
use super::source::Narrowing;
use super::view::{Ask, View};
use super::{events, verdicts};
use crate::json::Json;
use crate::object::split_api_version;
use crate::{Object, ObjectRef, Outcome, Status};

const GONE: &str = "it was cleaned up (ttlSecondsAfterFinished) before it could be judged";

/// What the absence of an object can mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Expiry {
    Never,
    /// It has a time to live, and may also be still to come.
    Possible,
    /// It has a time to live, and is known to have been made.
    Likely,
}

impl Expiry {
    pub(super) fn of(manifest: &Object) -> Self {
        if manifest.json().get("spec").get("ttlSecondsAfterFinished").exists() { Self::Possible } else { Self::Never }
    }

    /// The verdict on an absent object, by its last event.
    pub(super) fn verdict(self, view: &View, id: &ObjectRef) -> Result<Outcome, Unseen> {
        if self == Self::Never {
            return Ok(verdicts::missing(id.clone()));
        }
        let resource = view.catalog().exact("v1", "Event").cloned().ok_or(Unseen::NotServed)?;
        let fields = [field_is("involvedObject.kind", id.kind()), field_is("involvedObject.name", id.name())].join(",");
        let mut events = view.read(&Ask::narrowed(&resource, id.namespace(), Narrowing::Fields(fields)))?.objects;
        // Other groups have a kind called Job too.
        events
            .retain(|it| split_api_version(&it.json().get("involvedObject").get("apiVersion").text()).0 == id.group());
        // Times count in seconds, and of the events in one the ending is the last.
        let last = events.iter().max_by_key(|event| (events::time(event), ending(event)));
        Ok(match last.map(|event| (ending(event), events::summary(event))) {
            None => self.unwitnessed(id),
            Some((None, _)) => verdicts::missing(id.clone()),
            Some((Some(Ending::Completed), _)) => cleaned_up(id, format!("it completed, and {GONE}")),
            Some((Some(Ending::Failed), event)) => {
                let message = format!("{}; {GONE}", event.message());
                Outcome { finished: true, ..Outcome::new(id.clone(), Status::Failed, event.reason(), message) }
            }
        })
    }

    /// The verdict when no event tells how it ended.
    pub(super) fn unwitnessed(self, id: &ObjectRef) -> Outcome {
        match self {
            Self::Likely => cleaned_up(id, format!("{GONE}, and no event tells how it ended")),
            Self::Never | Self::Possible => verdicts::missing(id.clone()),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Completed,
    Failed,
}

fn ending(event: &Object) -> Option<Ending> {
    match event.json().pick(["type", "reason"]).map(Json::text) {
        [of_type, _] if of_type == "Warning" => Some(Ending::Failed),
        [_, reason] => (reason == "Completed").then_some(Ending::Completed),
    }
}

fn cleaned_up(id: &ObjectRef, message: String) -> Outcome {
    Outcome { tolerable: true, finished: true, ..Outcome::new(id.clone(), Status::Missing, "CleanedUp", message) }
}

//! The verdicts that need no rule, because they say only whether an object is there.

use super::Goal;
use super::catalog::Absence;
use super::mirror::{Unseen, is_being_deleted};
use crate::lookup::LabelSelector;
use crate::{Object, ObjectRef, Outcome, Status};

pub(super) fn missing(id: ObjectRef) -> Outcome {
    Outcome::new(id, Status::Missing, "NotFound", "it does not exist")
}

pub(super) fn unmatched(id: ObjectRef, selector: &LabelSelector) -> Outcome {
    Outcome::new(id, Status::Missing, "NotFound", format!("nothing matches the selector \"{selector}\""))
}

pub(super) fn unseen(id: ObjectRef, unseen: &Unseen) -> Outcome {
    match unseen {
        // The objects may be there all the same. They are missing once discovery has dropped the kind too.
        Unseen::NotServed => {
            Outcome::new(id, Status::Unknown, "ApiUnavailable", "the API server answers 404 for its kind")
        }
        Unseen::Failing(trouble) => Outcome::new(id, Status::Unknown, "ClusterUnavailable", trouble),
        // Neither reaches a report: a round that meets them is repeated, or ends in an error.
        Unseen::Loading | Unseen::Forbidden(_) => Outcome::new(id, Status::Unknown, "NotRead", ""),
    }
}

pub(super) fn absent(id: ObjectRef, absence: &Absence) -> Outcome {
    match absence {
        Absence::Broken(why) => Outcome::new(id, Status::Unknown, "ApiUnavailable", why),
        Absence::NotYet(why) | Absence::Never(why) => Outcome::new(id, Status::Missing, "KindNotFound", why),
    }
}

/// A release may well hold such objects, so only one that was asked for by name holds it up.
pub(super) fn out_of_reach(id: ObjectRef, namespace: &str, is_listed: bool) -> Outcome {
    let message = format!("only objects in namespace {namespace} are judged");
    Outcome { tolerable: is_listed, ..Outcome::new(id, Status::Unknown, "OutsideNamespace", message) }
}

/// For a goal that asks only whether the object exists.
pub(super) fn present(object: &Object, goal: Goal) -> Outcome {
    let id = object.id().clone();
    if is_being_deleted(object) {
        let finalizers: Vec<_> = object.metadata().get("finalizers").items().map(|it| it.text()).collect();
        let message = match finalizers.is_empty() {
            true => "it is being deleted".into(),
            false => format!("it is being deleted, and is held by {}", finalizers.join(", ")),
        };
        return Outcome::new(id, Status::Terminating, "Deleting", message);
    }
    match goal {
        Goal::Deleted => Outcome::new(id, Status::Progressing, "Exists", "its deletion has not begun"),
        Goal::Healthy | Goal::Created => Outcome::new(id, Status::Healthy, "Exists", "it exists"),
    }
}

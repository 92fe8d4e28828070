//! A verdict with all that it rests on, so that it is worked out again only when some of that changes.

use super::mirror::{Unseen, is_same};
use super::verdicts;
use super::view::{Ask, View};
use crate::judge::Judge;
use crate::lookup::{Query, Related};
use crate::sync::lock;
use crate::{Object, Outcome};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::time::Instant;

/// However soon a rule asks to be run again.
const MIN_RECHECK: Duration = Duration::from_secs(1);

type Answer = Result<Vec<Object>, Unseen>;

pub(super) struct Memo {
    pub(super) outcome: Outcome,
    pub(super) due: Option<Instant>,
    object: Object,
    judge: Arc<Judge>,
    lookups: Vec<(Ask, Answer)>,
}

impl Memo {
    pub(super) fn judge(view: &Arc<View>, judge: &Arc<Judge>, object: &Object, now: i64) -> Self {
        let recorder = Arc::new(Recorder { view: Arc::clone(view), lookups: Mutex::default() });
        let outcome = judge.judge(object, Some(Arc::clone(&recorder) as _), now);
        let due = outcome.recheck_after().map(|after| Instant::now() + after.max(MIN_RECHECK));
        let lookups = std::mem::take(&mut *lock(&recorder.lookups));
        let mut memo = Self { outcome, due, object: object.clone(), judge: Arc::clone(judge), lookups };
        // A rule that was told "cannot be seen" of what could have been seen may have said anything.
        if let Some(unseen) = memo.interruption() {
            memo.outcome = verdicts::unseen(object.id().clone(), unseen);
        }
        memo
    }

    /// Asks each lookup again, which also keeps its watch going.
    pub(super) fn holds(&self, view: &View, judge: &Arc<Judge>, object: &Object) -> bool {
        is_same(&self.object, object)
            && Arc::ptr_eq(&self.judge, judge)
            && self.due.is_none_or(|due| Instant::now() < due)
            && self.lookups.iter().all(|(ask, then)| match (then, answer(view, ask)) {
                (Ok(then), Ok(now)) => then.len() == now.len() && then.iter().zip(&now).all(|(a, b)| is_same(a, b)),
                // This round will be repeated, and the objects may well turn out the same.
                (_, Err(Unseen::Loading)) => true,
                (then, now) => then.as_ref().err() == now.as_ref().err(),
            })
    }

    fn interruption(&self) -> Option<&Unseen> {
        self.unseen().find(|unseen| matches!(unseen, Unseen::Loading | Unseen::Failing(_)))
    }

    /// The rights that its lookups lacked.
    pub(super) fn lacking_rights(&self) -> impl Iterator<Item = &String> {
        self.unseen().filter_map(|unseen| if let Unseen::Forbidden(right) = unseen { Some(right) } else { None })
    }

    fn unseen(&self) -> impl Iterator<Item = &Unseen> {
        self.lookups.iter().filter_map(|(_, answer)| answer.as_ref().err())
    }
}

fn answer(view: &View, ask: &Ask) -> Answer {
    view.read(ask).map(|found| found.objects)
}

struct Recorder {
    view: Arc<View>,
    lookups: Mutex<Vec<(Ask, Answer)>>,
}

impl Related for Recorder {
    fn lookup(&self, query: &Query<'_>) -> Option<Vec<Object>> {
        let catalog = self.view.catalog();
        let resource = catalog.exact(query.api_version, query.kind)?;
        if resource.is_namespaced && query.namespace.is_empty() {
            return None;
        }
        let ask = Ask::new(resource, query.namespace, query.which.clone());
        let answer = answer(&self.view, &ask);
        lock(&self.lookups).push((ask, answer.clone()));
        answer.ok()
    }
}

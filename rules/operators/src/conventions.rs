//! The ways in which operators report health, each written once.
//!
//! A convention gives a verdict or has nothing to say. A tuple of conventions is one too, and gives
//! the [`worse`] of its parts. A kind whose convention has nothing to say is `progressing`.

mod condition;
mod families;
mod field;
mod gateway;
mod lag;
mod narrow;
mod owned;
mod parked;
mod replicas;
mod resting;
mod words;

pub use condition::{Conditions, alarm, ready};
pub use families::{ANSIBLE, CLUSTER_API, CROSSPLANE, KNATIVE, KNATIVE_RUN, KSTATUS, OPENSHIFT, kstatus};
pub use field::{Annotated, Phase, Present, annotated, phase, present};
pub use gateway::{ATTACHED, Each, Parents, each};
pub use lag::{Agrees, Current, agrees};
pub use narrow::Reading;
pub use owned::{Owns, WORKLOADS, owns};
pub use parked::{UnlessParked, unless_parked};
pub use replicas::{Replicas, replicas, tally};
pub use resting::Resting;

use kubehale_sdk::{Object, Status, Verdict};

/// One way of reading health from an object.
pub trait Convention: Sync {
    /// The verdict, unless this convention has nothing to say of the object.
    fn check(&self, object: &Object) -> Option<Verdict>;

    /// The paths that `check` reads, for the manifest.
    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str>;
}

/// Apart from [`Convention`], so that only the conventions that a function calls pay for it.
pub trait Judge: Convention {
    /// The verdict, which is `progressing` if the convention has nothing to say.
    fn judge(&self, object: &Object) -> Verdict {
        self.check(object).unwrap_or_else(|| not_reported("its health"))
    }
}

impl<C: Convention + ?Sized> Judge for C {}

/// `progressing`, because the controller has yet to write `what`.
pub fn not_reported(what: &str) -> Verdict {
    Verdict::progressing().reason("NotReported").message(["waiting for the controller to report ", what].concat())
}

/// The verdict that matters more of two about one object; the first, if they have one status.
///
/// A pause outranks trouble, as in the SDK's checks: a paused controller does not update what it
/// last said. The result serves if either does, and is tolerable only if both pass.
pub fn worse(first: Verdict, second: Verdict) -> Verdict {
    let rank = |verdict: &Verdict| match verdict.status {
        Status::Healthy => 0,
        Status::Progressing => 1,
        Status::Unknown => 2,
        Status::Degraded => 3,
        Status::Failed => 4,
        Status::Suspended => 5,
        Status::Terminating => 6,
    };
    let (mut kept, other) = if rank(&second) > rank(&first) { (second, first) } else { (first, second) };
    kept.serving |= other.serving;
    kept.tolerable &= other.tolerable || other.status == Status::Healthy;
    kept.recheck_after = kept.recheck_after.into_iter().chain(other.recheck_after).min();
    kept
}

// Not inlined, or each tuple type would get a copy.
#[inline(never)]
fn worst(parts: &[&dyn Convention], object: &Object) -> Option<Verdict> {
    parts.iter().filter_map(|&part| part.check(object)).reduce(worse)
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),+))+) => {$(
        impl<$($part: Convention),+> Convention for ($($part,)+) {
            fn check(&self, object: &Object) -> Option<Verdict> {
                worst(&[$(&self.$index),+], object)
            }

            #[cfg(test)]
            fn reads(&self) -> Vec<&'static str> {
                [$(self.$index.reads()),+].concat()
            }
        }
    )+};
}

tuples! { (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5) }

/// A combination with a short type, for a constant that several kinds share.
pub type Shared = &'static dyn Convention;

impl Convention for Shared {
    fn check(&self, object: &Object) -> Option<Verdict> {
        (**self).check(object)
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        (**self).reads()
    }
}

/// A function, for a kind with real logic. It is given all of `status`.
pub struct Logic(pub fn(&Object) -> Verdict);

impl Convention for Logic {
    fn check(&self, object: &Object) -> Option<Verdict> {
        Some(self.0(object))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        vec!["status"]
    }
}

/// A function that adds one objection to other conventions. It is given all of `status`.
pub struct Veto(pub fn(&Object) -> Option<Verdict>);

impl Convention for Veto {
    fn check(&self, object: &Object) -> Option<Verdict> {
        self.0(object)
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        vec!["status"]
    }
}

/// A kind that runs to completion: `healthy` and `failed` are its ends, so they are `finished`.
pub struct Run<C>(pub C);

impl<C: Convention> Convention for Run<C> {
    fn check(&self, object: &Object) -> Option<Verdict> {
        Some(match self.0.check(object) {
            Some(verdict) if matches!(verdict.status, Status::Healthy | Status::Failed) => verdict.finished(),
            Some(verdict) => verdict,
            None => Verdict::progressing().reason("NotFinished").message("has not finished yet"),
        })
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        self.0.reads()
    }
}

/// A kind whose status stays empty when all is well. In a tuple, other parts can still object.
pub struct Quiet;

impl Convention for Quiet {
    fn check(&self, _: &Object) -> Option<Verdict> {
        Some(Verdict::healthy().reason("NothingToReport").message("its controller reports no readiness"))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

/// For a family that is declared by wildcard: a member that the host knows to have no status is [`Quiet`].
pub struct OrQuiet<C>(pub C);

impl<C: Convention> Convention for OrQuiet<C> {
    fn check(&self, object: &Object) -> Option<Verdict> {
        let verdict = self.0.check(object);
        let silent = verdict.as_ref().is_none_or(|verdict| verdict.reason == "NotReported");
        if silent && kubehale_sdk::reports_status() == Some(false) { Quiet.check(object) } else { verdict }
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        self.0.reads()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerable_verdict_hides_no_other() {
        let parked = || Verdict::suspended().tolerable();
        assert!(worse(parked(), Verdict::healthy()).tolerable);
        assert!(!worse(parked(), Verdict::degraded()).tolerable);
    }

    #[test]
    fn a_member_of_a_family_that_has_no_status_is_quiet() {
        let input = kubehale_sdk::testing::Case::new(r#"{"apiVersion": "pt.fn.crossplane.io/v1", "kind": "Input"}"#);
        assert_eq!(input.judge(crate::RULE).status, Status::Progressing);
        assert_eq!(input.reports_status(false).judge(crate::RULE).status, Status::Healthy);
    }

    #[test]
    fn a_run_that_says_nothing_is_under_way() {
        let job = Run((alarm("Complete", Status::Healthy), alarm("Failed", Status::Failed)));
        assert_eq!(job.judge(&kubehale_sdk::testing::object("{}")).reason, "NotFinished");
    }
}

//! A pause that a deploy need not wait out.

use super::Convention;
use kubehale_sdk::{Object, Status, Verdict};

/// Makes this part's `suspended` tolerable: the object was stopped on purpose, with nothing half done.
pub struct Resting<C>(pub C);

impl<C: Convention> Convention for Resting<C> {
    fn check(&self, object: &Object) -> Option<Verdict> {
        self.0.check(object).map(|it| if it.status == Status::Suspended { it.tolerable() } else { it })
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        self.0.reads()
    }
}

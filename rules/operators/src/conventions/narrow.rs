//! A function that names what it reads.

use super::Convention;
use kubehale_sdk::{Object, Verdict};

/// Like [`Veto`](super::Veto), but given only these paths: for a kind whose status is large.
pub struct Reading(pub &'static str, pub fn(&Object) -> Option<Verdict>);

impl Convention for Reading {
    fn check(&self, object: &Object) -> Option<Verdict> {
        self.1(object)
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        crate::pattern::entries(self.0).collect()
    }
}

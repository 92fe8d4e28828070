//! A status that is behind its spec.

use super::Convention;
use kubehale_sdk::{Checks, Object, Verdict};

/// Makes the generation check for this part alone, in a kind that skips it.
///
/// A controller that is paused by an annotation, or that records a generation only when it succeeds,
/// stays behind. The other parts of a tuple can then say why.
pub struct Current<C>(pub C);

impl<C: Convention> Convention for Current<C> {
    fn check(&self, object: &Object) -> Option<Verdict> {
        Checks::ALL.skip_deletion().skip_paused().apply(object).or_else(|| self.0.check(object))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        self.0.reads()
    }
}

/// Made by [`agrees`].
pub struct Agrees(&'static str, &'static str);

/// `progressing` if both paths have a text, such as a version, and they differ. Else it says nothing.
pub const fn agrees(wanted: &'static str, actual: &'static str) -> Agrees {
    Agrees(wanted, actual)
}

impl Convention for Agrees {
    #[inline(never)]
    fn check(&self, object: &Object) -> Option<Verdict> {
        let (wanted, actual) = (object.at(self.0).text(), object.at(self.1).text());
        (!wanted.is_empty() && !actual.is_empty() && wanted != actual)
            .then(|| Verdict::progressing().reason("Upgrading").message(format!("runs {actual}, {wanted} wanted")))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        vec![self.0, self.1]
    }
}

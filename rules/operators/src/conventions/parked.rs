//! Things that their owner has switched off, such as a schedule.

use super::Convention;
use crate::pattern::one_of;
use kubehale_sdk::{Object, Verdict};

/// Made by [`unless_parked`].
pub struct UnlessParked<C>(&'static str, &'static str, C);

/// `suspended` but tolerable, like a parked CronJob, if the word or boolean at `path` is listed. Else as `running` says.
pub const fn unless_parked<C>(path: &'static str, words: &'static str, running: C) -> UnlessParked<C> {
    UnlessParked(path, words, running)
}

impl<C: Convention> Convention for UnlessParked<C> {
    fn check(&self, object: &Object) -> Option<Verdict> {
        parked(object, self.0, self.1).or_else(|| self.2.check(object))
    }

    #[cfg(test)]
    fn reads(&self) -> Vec<&'static str> {
        [vec![self.0], self.2.reads()].concat()
    }
}

#[inline(never)]
fn parked(object: &Object, path: &str, words: &str) -> Option<Verdict> {
    let value = object.at(path);
    let word = value.as_str().unwrap_or_else(|| value.raw());
    one_of(words, word)
        .then(|| Verdict::suspended().reason("Parked").message([path, " is ", word].concat()).tolerable())
}

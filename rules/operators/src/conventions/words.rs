//! A table from an operator's words, reasons or phases, to statuses.

use crate::pattern::{entries, literal_len, matches};
use kubehale_sdk::Status::{self, *};

const STATUSES: [Status; 6] = [Healthy, Progressing, Suspended, Degraded, Failed, Terminating];

/// A list of patterns for each of `STATUSES`.
#[derive(Clone, Copy)]
pub(super) struct Words([&'static str; STATUSES.len()]);

impl Words {
    pub const NONE: Self = Self([""; STATUSES.len()]);

    pub const fn with(mut self, status: Status, list: &'static str) -> Self {
        let index = status as usize;
        assert!(STATUSES[index] as usize == index);
        assert!(self.0[index].is_empty(), "this status has its words already: join them with |");
        self.0[index] = list;
        self
    }

    /// The status of the matching pattern with the longest literal part.
    pub fn status_of(&self, word: &str) -> Option<Status> {
        let patterns = self.0.iter().zip(STATUSES).flat_map(|(list, status)| entries(list).map(move |p| (p, status)));
        let best =
            patterns.filter(|(pattern, _)| matches(pattern, word)).max_by_key(|(pattern, _)| literal_len(pattern));
        best.map(|(_, status)| status)
    }
}

/// Gives a type with a field `words` a builder method for each status.
macro_rules! word_lists {
    () => {
        word_lists!(healthy Healthy, progressing Progressing, suspended Suspended);
        word_lists!(degraded Degraded, failed Failed, terminating Terminating);
    };
    ($($method:ident $status:ident),+) => {$(
        #[doc = concat!("The words that mean `", stringify!($method), "`, as `\"Word|Prefix*\"`.")]
        pub const fn $method(self, list: &'static str) -> Self {
            Self { words: self.words.with(Status::$status, list), ..self }
        }
    )+};
}

pub(super) use word_lists;

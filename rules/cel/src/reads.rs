//! What an evaluation read of the object, kept to explain its answer.

use crate::value::Value;
use kubehale_rule_expression::text::{clipped, path_of, push_key};
use kubehale_sdk::Json;

const MAX_SHOWN: usize = 8;

/// More than are shown, since loops drop what turns out not to matter.
const MAX_KEPT: usize = 64;

#[derive(Clone)]
pub enum Read<'a> {
    Present(Json<'a>),
    /// A key or index, and the part of the object that lacks it, unless a computed value does.
    Absent(Option<Json<'a>>, Value<'a>),
    /// An absence that has no place, in words.
    Nothing(&'static str),
}

impl Read<'_> {
    pub fn describe(&self, object: Json<'_>) -> String {
        match self {
            Self::Present(json) => [&path_of(object, *json), " = ", &*clipped(json.raw())].concat(),
            Self::Absent(Some(parent), key) => {
                let mut path = path_of(object, *parent);
                match key {
                    Value::String(key) => push_key(&mut path, key),
                    index => path.extend(["[", &index.shown(), "]"]),
                }
                path + " is not set"
            }
            Self::Nothing(words) => (*words).into(),
            Self::Absent(None, key @ Value::String(_)) => format!("there is no key {}", key.shown()),
            Self::Absent(None, index) => format!("there is no element {}", index.shown()),
        }
    }
}

#[derive(Default)]
pub struct Reads<'a>(Vec<Read<'a>>);

impl<'a> Reads<'a> {
    pub fn note(&mut self, read: Read<'a>) {
        if self.0.len() < MAX_KEPT {
            self.0.push(read);
        }
    }

    pub fn describe(&self, object: Json<'_>) -> String {
        let mut shown: Vec<String> = Vec::new();
        for read in &self.0 {
            let text = read.describe(object);
            if shown.contains(&text) {
                continue;
            }
            if shown.len() == MAX_SHOWN {
                shown.push("…".into());
                break;
            }
            shown.push(text);
        }
        shown.join(", ")
    }

    /// What was read last, if it was `null`.
    pub fn last_null(&self) -> Option<Read<'a>> {
        self.0.last().filter(|read| matches!(read, Read::Present(json) if !json.exists())).cloned()
    }

    pub fn start_loop(&self) -> Loop {
        Loop { start: self.0.len(), turn_start: self.0.len(), best: (false, 0) }
    }

    /// Keeps the reads of a loop's most telling turns: those that were chosen or settled the
    /// answer, else those that got furthest, as the Ready condition does among the others.
    pub fn end_turn(&mut self, turns: &mut Loop, is_notable: bool) {
        let score = (is_notable, self.0.len() - turns.turn_start);
        if score > turns.best {
            self.0.drain(turns.start..turns.turn_start);
            turns.best = score;
        } else if score < turns.best || turns.turn_start - turns.start > MAX_SHOWN {
            self.0.truncate(turns.turn_start);
        }
        turns.turn_start = self.0.len();
    }
}

/// Where a loop's reads begin, and how telling its best turn was.
pub struct Loop {
    start: usize,
    turn_start: usize,
    best: (bool, usize),
}

//! The functions of Flux's environment: CEL's own, optional types, strings, sets and encoders.

mod collections;
mod convert;
pub mod format;
pub mod strings;
pub mod time;

use crate::fault::Outcome;
use crate::value::Value;

/// Runs any of one module's functions. A method's name starts with a dot, and its target is the
/// first argument.
type Dispatch = for<'a> fn(&str, &[Value<'a>]) -> Outcome<'a>;

const MODULES: [(&str, Dispatch); 4] = [
    (collections::NAMES, collections::call),
    (convert::NAMES, convert::call),
    (strings::NAMES, strings::call),
    (time::NAMES, time::call),
];

pub struct Function {
    pub name: &'static str,
    dispatch: Dispatch,
}

impl Function {
    pub fn named(wanted: &str) -> Option<Self> {
        MODULES.into_iter().find_map(|(names, dispatch)| {
            names.split(' ').find(|name| *name == wanted).map(|name| Self { name, dispatch })
        })
    }

    pub fn call<'a>(&self, args: &[Value<'a>]) -> Outcome<'a> {
        (self.dispatch)(self.name, args)
    }
}

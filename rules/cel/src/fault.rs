//! Why an expression has no value.

use crate::reads::Read;
use crate::value::Value;

pub enum Fault<'a> {
    /// It needs a part of the object that a controller may yet write.
    NotWritten(Read<'a>),
    /// An operator or function does not take these types. Whoever called it says which.
    NoOverload,
    Invalid(String),
}

/// What an operator or function gives.
pub type Outcome<'a> = Result<Value<'a>, Fault<'a>>;

/// A fault and the byte of the expression where it arose.
pub struct Error<'a> {
    pub at: usize,
    pub fault: Fault<'a>,
}

pub type Evaluated<'a, T = Value<'a>> = Result<T, Box<Error<'a>>>;

impl<'a> Fault<'a> {
    pub fn invalid(message: &str) -> Self {
        Self::Invalid(message.into())
    }

    pub fn at(self, at: usize) -> Box<Error<'a>> {
        Box::new(Error { at, fault: self })
    }

    /// As [`at`](Self::at), for the fault of the operator or function `name`.
    pub fn in_call(self, at: usize, name: &str, arguments: &[Value<'_>]) -> Box<Error<'a>> {
        let Self::NoOverload = self else { return self.at(at) };
        let arguments: Vec<String> = arguments.iter().map(Value::described).collect();
        let arguments = if arguments.is_empty() { "nothing".into() } else { arguments.join(" and ") };
        Self::Invalid(format!("`{}` cannot be applied to {arguments}", name.trim_start_matches('.'))).at(at)
    }
}

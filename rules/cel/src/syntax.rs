//! A parsed expression.

use crate::library::Function;
use crate::operators::Binary;
use crate::value::Value;
use regex_lite::Regex;

pub struct Expr {
    /// The byte that an error points at.
    pub at: usize,
    /// The levels of the tree from here down, which bound the stack that evaluation needs.
    pub height: usize,
    pub op: Op,
    pub args: Vec<Expr>,
}

pub enum Op {
    Literal(Value<'static>),
    Name(String),
    /// `a.name` or `a.?name`.
    Field {
        name: String,
        is_optional: bool,
    },
    /// `a[b]` or `a[?b]`.
    Index {
        is_optional: bool,
    },
    /// `has(a.name)`.
    Has(String),
    /// Tells for each element whether it has a `?`.
    List(Vec<bool>),
    /// The same for each entry. Keys and values take turns in `args`.
    Map(Vec<bool>),
    /// `&&`, which one false term settles, or `||`, which one true term does.
    Logic {
        settled_by: bool,
    },
    /// `a ? b : c`.
    Choice,
    Binary(Binary),
    Call(Function),
    /// `matches` with a literal pattern.
    Matches(Regex),
    /// `a.or(b)` or `a.orValue(b)`, which evaluate `b` only if they must.
    Fallback {
        unwraps: bool,
    },
    /// A macro: what it goes through, then its bodies.
    Fold {
        fold: Fold,
        variable: String,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    All,
    Exists,
    ExistsOne,
    Filter,
    Map,
    OptMap,
    OptFlatMap,
}

impl Fold {
    /// The macro that a method call with this many arguments is.
    pub fn named(name: &str, arguments: usize) -> Option<Self> {
        Some(match (name, arguments) {
            ("all", 2) => Self::All,
            ("exists", 2) => Self::Exists,
            ("exists_one", 2) => Self::ExistsOne,
            ("filter", 2) => Self::Filter,
            ("map", 2 | 3) => Self::Map,
            ("optMap", 2) => Self::OptMap,
            ("optFlatMap", 2) => Self::OptFlatMap,
            _ => return None,
        })
    }
}

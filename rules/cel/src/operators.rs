//! The operators between two values.

use crate::fault::{Fault, Outcome};
use crate::library::time;
use crate::value::Value;
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

const SYMBOLS: [(&str, Binary); 12] = [
    ("==", Binary::Equal),
    ("!=", Binary::NotEqual),
    ("<", Binary::Less),
    ("<=", Binary::LessOrEqual),
    (">", Binary::Greater),
    (">=", Binary::GreaterOrEqual),
    ("in", Binary::In),
    ("+", Binary::Add),
    ("-", Binary::Subtract),
    ("*", Binary::Multiply),
    ("/", Binary::Divide),
    ("%", Binary::Remainder),
];

impl Binary {
    pub fn written(text: &str) -> Option<Self> {
        SYMBOLS.iter().find(|(symbol, _)| *symbol == text).map(|(_, operator)| *operator)
    }

    pub fn symbol(self) -> &'static str {
        SYMBOLS.iter().find(|(_, operator)| *operator == self).map_or("", |(symbol, _)| symbol)
    }

    pub fn precedence(self) -> u8 {
        match self {
            Self::Multiply | Self::Divide | Self::Remainder => 2,
            Self::Add | Self::Subtract => 1,
            _ => 0,
        }
    }

    pub fn apply<'a>(self, left: &Value<'a>, right: &Value<'a>) -> Outcome<'a> {
        Ok(Value::Bool(match (self, right) {
            (Self::Equal, _) => left == right,
            (Self::NotEqual, _) => left != right,
            (Self::Less, _) => order(left, right)?.is_lt(),
            (Self::LessOrEqual, _) => order(left, right)?.is_le(),
            (Self::Greater, _) => order(left, right)?.is_gt(),
            (Self::GreaterOrEqual, _) => order(left, right)?.is_ge(),
            (Self::In, Value::List(list)) => list.contains(left),
            (Self::In, Value::Map(map)) => map.get(left).is_some(),
            (Self::In, _) => return Err(Fault::NoOverload),
            _ => return self.calculate(left, right),
        }))
    }

    fn calculate<'a>(self, left: &Value<'a>, right: &Value<'a>) -> Outcome<'a> {
        use Value::{Bytes, Double, Duration, Int, List, String, Timestamp, Uint};
        match (left, self, right) {
            (Int(a), _, Int(b)) => fitted(self.on_integers((*a).into(), (*b).into())?).map(Int),
            (Uint(a), _, Uint(b)) => fitted(self.on_integers((*a).into(), (*b).into())?).map(Uint),
            (Double(a), Self::Add, Double(b)) => Ok(Double(a + b)),
            (Double(a), Self::Subtract, Double(b)) => Ok(Double(a - b)),
            (Double(a), Self::Multiply, Double(b)) => Ok(Double(a * b)),
            (Double(a), Self::Divide, Double(b)) => Ok(Double(a / b)),
            (String(a), Self::Add, String(b)) => Ok(Value::string([&**a, &**b].concat())),
            (Bytes(a), Self::Add, Bytes(b)) => Ok(Bytes([&**a, &**b].concat().into())),
            (List(a), Self::Add, List(b)) => Ok(Value::list(a.iter().chain(b.iter()).collect())),
            (Duration(a), Self::Add | Self::Subtract, Duration(b)) => {
                fitted(self.on_integers((*a).into(), (*b).into())?).map(Duration)
            }
            (Timestamp(a), Self::Add | Self::Subtract, Duration(b)) | (Duration(b), Self::Add, Timestamp(a)) => {
                time::timestamp(self.on_integers(*a, (*b).into())?)
            }
            (Timestamp(a), Self::Subtract, Timestamp(b)) => fitted(a - b).map(Duration),
            _ => Err(Fault::NoOverload),
        }
    }

    /// Wide enough that only a product can overflow, and that is out of range anyway.
    fn on_integers<'a>(self, left: i128, right: i128) -> Result<i128, Fault<'a>> {
        Ok(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left.saturating_mul(right),
            _ if right == 0 => return Err(Fault::invalid("division by zero")),
            // The remainder of the least int by -1 overflows as its quotient does.
            Self::Remainder if (left, right) != (i64::MIN.into(), -1) => left % right,
            _ => left / right,
        })
    }
}

pub fn fitted<'a, T: TryFrom<i128>>(wide: i128) -> Result<T, Fault<'a>> {
    T::try_from(wide).map_err(|_| Fault::invalid("the result is out of range"))
}

fn order<'a>(left: &Value<'a>, right: &Value<'a>) -> Result<Ordering, Fault<'a>> {
    Ok(match (left, right) {
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        (Value::String(left), Value::String(right)) => (**left).cmp(&**right),
        (Value::Bytes(left), Value::Bytes(right)) => left.cmp(right),
        (Value::Timestamp(left), Value::Timestamp(right)) => left.cmp(right),
        (Value::Duration(left), Value::Duration(right)) => left.cmp(right),
        _ => left.numeric_order(right).ok_or(Fault::NoOverload)?,
    })
}

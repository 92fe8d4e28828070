//! CEL's values. Those of the object stay in its text.

use crate::library::format;
use kubehale_rule_expression::text::clipped;
use kubehale_sdk::Json;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Text<'a>),
    Bytes(Rc<[u8]>),
    List(List<'a>),
    Map(Map<'a>),
    Optional(Option<Rc<Value<'a>>>),
    /// Nanoseconds since the Unix epoch.
    Timestamp(i128),
    /// Nanoseconds.
    Duration(i64),
    Type(&'static str),
}

#[derive(Clone)]
pub enum Text<'a> {
    Read(&'a str),
    Built(Rc<str>),
}

#[derive(Clone)]
pub enum List<'a> {
    Read(Json<'a>),
    Built(Rc<Vec<Value<'a>>>),
}

#[derive(Clone)]
pub enum Map<'a> {
    Read(Json<'a>),
    Built(Rc<Vec<(Value<'a>, Value<'a>)>>),
}

pub const TIMESTAMP: &str = "google.protobuf.Timestamp";
pub const DURATION: &str = "google.protobuf.Duration";

/// The types that a plain name stands for, unless the object has a field of that name.
pub const TYPES: [&str; 11] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "optional_type", "string", "type", "uint"];

impl<'a> Value<'a> {
    /// As Kubernetes decodes it: a number is an int if it is written as one.
    pub fn read(json: Json<'a>) -> Self {
        let raw = json.raw();
        match raw.as_bytes().first() {
            Some(b'"') => Self::String(Text::Read(json.text())),
            Some(b'{') => Self::Map(Map::Read(json)),
            Some(b'[') => Self::List(List::Read(json)),
            Some(b't' | b'f') => Self::Bool(json.is_true()),
            Some(b'n') | None => Self::Null,
            _ => raw.parse().map_or_else(|_| Self::Double(raw.parse().unwrap_or(f64::NAN)), Self::Int),
        }
    }

    pub fn string(text: impl AsRef<str>) -> Self {
        Self::String(Text::Built(text.as_ref().into()))
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::List(List::Built(Rc::new(items)))
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    /// The part of the object that this list or map is.
    pub fn source(&self) -> Option<Json<'a>> {
        match self {
            Self::List(List::Read(json)) | Self::Map(Map::Read(json)) => Some(*json),
            _ => None,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Timestamp(_) => TIMESTAMP,
            Self::Duration(_) => DURATION,
            Self::Type(_) => "type",
        }
    }

    /// A scalar, for a message.
    pub fn shown(&self) -> String {
        match self {
            Self::String(text) => format::quoted(&clipped(text)),
            other => format::plain(other).map_or_else(|_| "…".into(), |text| clipped(&text).into_owned()),
        }
    }

    /// The type, and a scalar's value, for a message.
    pub fn described(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::List(_) | Self::Map(_) => ["a ", self.type_name()].concat(),
            Self::Optional(_) => "an optional".into(),
            scalar => ["the ", scalar.type_name(), " ", &scalar.shown()].concat(),
        }
    }

    /// The order of two numbers of any types; none if either is NaN or no number.
    pub fn numeric_order(&self, other: &Self) -> Option<Ordering> {
        match (self.integer(), other.integer()) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            _ => self.float()?.partial_cmp(&other.float()?),
        }
    }

    pub fn integer(&self) -> Option<i128> {
        match *self {
            Self::Int(int) => Some(int.into()),
            Self::Uint(uint) => Some(uint.into()),
            _ => None,
        }
    }

    pub fn float(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Uint(uint) => Some(uint as f64),
            Self::Double(double) => Some(double),
            _ => None,
        }
    }
}

/// Values of different types are unequal, except numbers.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::String(left), Self::String(right)) => **left == **right,
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            (Self::List(left), Self::List(right)) => left.iter().eq(right.iter()),
            (Self::Map(left), Self::Map(right)) => {
                left.iter().count() == right.iter().count()
                    && left.iter().all(|(key, value)| right.get(&key).is_some_and(|other| other == value))
            }
            (Self::Optional(left), Self::Optional(right)) => left == right,
            (Self::Timestamp(left), Self::Timestamp(right)) => left == right,
            (Self::Duration(left), Self::Duration(right)) => left == right,
            (Self::Type(left), Self::Type(right)) => left == right,
            _ => self.numeric_order(other) == Some(Ordering::Equal),
        }
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Read(text) => text,
            Self::Built(text) => text,
        }
    }
}

impl<'a> List<'a> {
    pub fn iter(&self) -> Box<dyn Iterator<Item = Value<'a>> + '_> {
        match self {
            Self::Read(json) => Box::new(json.items().map(Value::read)),
            Self::Built(items) => Box::new(items.iter().cloned()),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Read(json) => json.items().count(),
            Self::Built(items) => items.len(),
        }
    }

    pub fn contains(&self, value: &Value<'a>) -> bool {
        self.iter().any(|item| item == *value)
    }
}

impl<'a> Map<'a> {
    pub fn iter(&self) -> Box<dyn Iterator<Item = (Value<'a>, Value<'a>)> + '_> {
        match self {
            Self::Read(json) => {
                Box::new(json.entries().map(|(key, value)| (Value::String(Text::Read(key)), Value::read(value))))
            }
            Self::Built(entries) => Box::new(entries.iter().cloned()),
        }
    }

    pub fn get(&self, key: &Value<'a>) -> Option<Value<'a>> {
        match (self, key) {
            (Self::Read(json), Value::String(key)) => member(*json, key).map(Value::read),
            (Self::Read(_), _) => None,
            (Self::Built(entries), _) => entries.iter().find(|(other, _)| other == key).map(|(_, value)| value.clone()),
        }
    }
}

/// Unlike in the SDK, a member that is `null` is there.
pub fn member<'a>(object: Json<'a>, key: &str) -> Option<Json<'a>> {
    Some(object.get(key)).filter(|member| !member.raw().is_empty())
}

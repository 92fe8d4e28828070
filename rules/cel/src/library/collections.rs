//! Sizes, sets and optional values.

use crate::fault::{Fault, Outcome};
use crate::reads::Read;
use crate::value::{self, Value};
use Value::{Bool, Bytes, Int, List, Map, Optional, String};

pub const NAMES: &str = "size .size sets.contains sets.equivalent sets.intersects optional.of optional.none \
    optional.ofNonZeroValue optional.unwrap .unwrapOpt .hasValue .value .first .last";

pub fn call<'a>(name: &str, args: &[Value<'a>]) -> Outcome<'a> {
    let includes = |all: &value::List<'a>, part: &value::List<'a>| part.iter().all(|item| all.contains(&item));
    Ok(match (name, args) {
        ("size" | ".size", [value]) => Int(size(value).ok_or(Fault::NoOverload)? as i64),
        ("sets.contains", [List(all), List(part)]) => Bool(includes(all, part)),
        ("sets.equivalent", [List(a), List(b)]) => Bool(includes(a, b) && includes(b, a)),
        ("sets.intersects", [List(a), List(b)]) => Bool(a.iter().any(|item| b.contains(&item))),
        ("optional.none", []) => Optional(None),
        ("optional.of", [value]) => Value::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => Value::optional((!is_zero(value)).then(|| value.clone())),
        ("optional.unwrap" | ".unwrapOpt", [List(list)]) => {
            let mut present = Vec::new();
            for item in list.iter() {
                let Optional(inner) = item else { return Err(Fault::NoOverload) };
                present.extend(inner.as_deref().cloned());
            }
            Value::list(present)
        }
        (".hasValue", [Optional(inner)]) => Bool(inner.is_some()),
        (".value", [Optional(Some(inner))]) => Value::clone(inner),
        (".value", [Optional(None)]) => return Err(Fault::NotWritten(Read::Nothing("an optional has no value"))),
        (".first", [List(list)]) => Value::optional(list.iter().next()),
        (".last", [List(list)]) => Value::optional(list.iter().last()),
        _ => return Err(Fault::NoOverload),
    })
}

fn size(value: &Value<'_>) -> Option<usize> {
    match value {
        String(text) => Some(text.chars().count()),
        Bytes(bytes) => Some(bytes.len()),
        List(list) => Some(list.len()),
        Map(map) => Some(map.iter().count()),
        _ => None,
    }
}

fn is_zero(value: &Value<'_>) -> bool {
    match value {
        Value::Null | Bool(false) | Value::Duration(0) | Value::Timestamp(super::time::EARLIEST) => true,
        _ => value.float() == Some(0.0) || size(value) == Some(0),
    }
}

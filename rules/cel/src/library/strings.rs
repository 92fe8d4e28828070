//! Functions of strings. Their positions count characters.

use super::format;
use crate::fault::{Fault, Outcome};
use crate::value::Value;
use Value::{Bool, Int, List, String as Str};
use regex_lite::Regex;

pub const NAMES: &str = ".contains .startsWith .endsWith .matches matches .charAt .indexOf .lastIndexOf .lowerAscii \
    .upperAscii .replace .split .substring .trim .reverse .join .format strings.quote";

pub fn regex(pattern: &str) -> Result<Regex, String> {
    Regex::new(pattern).map_err(|error| format!("cannot use this regular expression: {error}"))
}

pub fn call<'a>(name: &str, args: &[Value<'a>]) -> Outcome<'a> {
    let (text, args): (&str, _) = match (name, args) {
        (".join", [List(list)]) => return join(list.iter(), ""),
        (".join", [List(list), Str(separator)]) => return join(list.iter(), separator),
        (_, [Str(text), args @ ..]) => (text, args),
        _ => return Err(Fault::NoOverload),
    };
    Ok(match (name, args) {
        (".contains", [Str(part)]) => Bool(text.contains(&**part)),
        (".startsWith", [Str(part)]) => Bool(text.starts_with(&**part)),
        (".endsWith", [Str(part)]) => Bool(text.ends_with(&**part)),
        (".matches" | "matches", [Str(pattern)]) => Bool(regex(pattern).map_err(Fault::Invalid)?.is_match(text)),
        (".charAt", [Int(at)]) => {
            let rest = &text[offset(text, *at)?..];
            Value::string(&rest[..rest.ceil_char_boundary(1)])
        }
        (".indexOf", [Str(part)]) => position(text, text.find(&**part)),
        (".indexOf", [Str(part), Int(from)]) => {
            let from = offset(text, *from)?;
            position(text, text[from..].find(&**part).map(|found| from + found))
        }
        (".lastIndexOf", [Str(part)]) => position(text, text.rfind(&**part)),
        (".lastIndexOf", [Str(part), Int(from)]) if !part.is_empty() && offset(text, *from)? == text.len() => Int(-1),
        (".lastIndexOf", [Str(part), Int(from)]) => {
            let end = text.floor_char_boundary(offset(text, *from)? + part.len());
            position(text, text[..end].rfind(&**part))
        }
        (".lowerAscii", []) => Value::string(text.to_ascii_lowercase()),
        (".upperAscii", []) => Value::string(text.to_ascii_uppercase()),
        (".replace", [Str(old), Str(new)]) => Value::string(text.replacen(&**old, new, usize::MAX)),
        (".replace", [Str(old), Str(new), Int(most)]) => Value::string(text.replacen(&**old, new, limit(*most))),
        (".split", [Str(separator)]) => split(text, separator, usize::MAX),
        (".split", [Str(separator), Int(most)]) => split(text, separator, limit(*most)),
        (".substring", [Int(start)]) => Value::string(&text[offset(text, *start)?..]),
        (".substring", [Int(start), Int(end)]) => {
            let part = text.get(offset(text, *start)?..offset(text, *end)?);
            Value::string(part.ok_or_else(|| Fault::invalid("the substring ends before it starts"))?)
        }
        (".trim", []) => Value::string(text.trim()),
        (".reverse", []) => Value::string(text.chars().rev().collect::<String>()),
        (".format", [List(values)]) => Value::string(format::fill(text, values.iter())?),
        ("strings.quote", []) => Value::string(format::quoted(text)),
        _ => return Err(Fault::NoOverload),
    })
}

/// The byte at which a character starts. The end of the text is a position too.
fn offset<'a>(text: &str, position: i64) -> Result<usize, Fault<'a>> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    let found = usize::try_from(position).ok().and_then(|position| offsets.nth(position));
    found.ok_or_else(|| Fault::Invalid(format!("the string has no position {position}")))
}

fn position<'a>(text: &str, offset: Option<usize>) -> Value<'a> {
    Int(offset.map_or(-1, |offset| text[..offset].chars().count() as i64))
}

/// A negative limit is none.
fn limit(most: i64) -> usize {
    usize::try_from(most).unwrap_or(usize::MAX)
}

fn split<'a>(text: &str, separator: &str, most: usize) -> Value<'a> {
    if !separator.is_empty() {
        return Value::list(text.splitn(most, separator).map(Value::string).collect());
    }
    let starts: Vec<usize> = text.char_indices().map(|(start, _)| start).take(most).chain([text.len()]).collect();
    Value::list(starts.windows(2).map(|pair| Value::string(&text[pair[0]..pair[1]])).collect())
}

fn join<'a>(items: impl Iterator<Item = Value<'a>>, separator: &str) -> Outcome<'a> {
    let mut joined = String::new();
    for (index, item) in items.enumerate() {
        let Str(text) = item else { return Err(Fault::Invalid(format!("cannot join {}", item.described()))) };
        joined.extend([if index > 0 { separator } else { "" }, &text]);
    }
    Ok(Value::string(joined))
}

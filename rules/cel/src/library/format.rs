//! Values as text: `format` and `strings.quote`.

use crate::fault::Fault;
use crate::value::Value;
use kubehale_rule_expression::{float, time};

/// Digits after the point. A double has none but zeros past the 1,074th.
const MAX_PRECISION: usize = 1100;

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(character) {
            Some(known) => quoted.extend(['\\', b"abfnrtv\\\""[known].into()]),
            None => quoted.push(character),
        }
    }
    quoted + "\""
}

/// What `%s` makes of a value.
pub fn plain<'a>(value: &Value<'a>) -> Result<String, Fault<'a>> {
    Ok(match value {
        Value::Null => "null".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Int(int) => int.to_string(),
        Value::Uint(uint) => uint.to_string(),
        Value::Double(double) if double.is_infinite() => if *double > 0.0 { "Infinity" } else { "-Infinity" }.into(),
        Value::Double(double) => double.to_string(),
        Value::String(text) => String::from(&**text),
        Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        Value::Timestamp(nanos) => time::print(*nanos),
        Value::Duration(nanos) => format!("{}s", (nanos / 1_000_000_000) as f64 + (nanos % 1_000_000_000) as f64 / 1e9),
        Value::Type(name) => (*name).into(),
        Value::List(list) => {
            let items = list.iter().map(|item| plain(&item)).collect::<Result<Vec<_>, _>>()?;
            ["[", &items.join(", "), "]"].concat()
        }
        Value::Map(map) => {
            let mut entries = Vec::new();
            for (key, value) in map.iter() {
                entries.push([plain(&key)?, plain(&value)?]);
            }
            entries.sort_unstable();
            let entries: Vec<String> = entries.iter().map(|entry| entry.join(": ")).collect();
            ["{", &entries.join(", "), "}"].concat()
        }
        Value::Optional(_) => return Err(Fault::invalid("an optional cannot be formatted")),
    })
}

pub fn fill<'a>(template: &str, mut values: impl Iterator<Item = Value<'a>>) -> Result<String, Fault<'a>> {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, clause)) = rest.split_once('%') {
        filled += before;
        if let Some(after) = clause.strip_prefix('%') {
            filled.push('%');
            rest = after;
            continue;
        }
        let (precision, clause) = match clause.strip_prefix('.') {
            Some(clause) => {
                let (digits, clause) = clause.split_at(clause.bytes().take_while(u8::is_ascii_digit).count());
                let precision = digits.parse().ok().filter(|precision| *precision <= MAX_PRECISION);
                (precision.ok_or_else(|| Fault::invalid("the format has a wrong precision"))?, clause)
            }
            None => (6, clause),
        };
        let mut characters = clause.chars();
        let verb = characters.next().ok_or_else(|| Fault::invalid("the format ends in a clause"))?;
        let value = values.next().ok_or_else(|| Fault::invalid("the format has more clauses than values"))?;
        filled += &one(verb, precision, &value)?;
        rest = characters.as_str();
    }
    Ok(filled + rest)
}

fn one<'a>(verb: char, precision: usize, value: &Value<'a>) -> Result<String, Fault<'a>> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let sign = if value.integer().is_some_and(i128::is_negative) { "-" } else { "" };
    let magnitude = value.integer().map(|integer| integer.unsigned_abs() as u64);
    Ok(match (verb, value, magnitude, value.float()) {
        ('s', ..) | ('d', _, _, Some(_)) => plain(value)?,
        ('f' | 'e', _, _, Some(number)) if !number.is_finite() => plain(value)?,
        ('f', _, _, Some(number)) => format!("{number:.precision$}"),
        ('e', _, _, Some(number)) => float::with_go_exponent(&format!("{number:.precision$e}")),
        ('b', Value::Bool(truth), ..) => u8::from(*truth).to_string(),
        ('b', _, Some(magnitude), _) => format!("{sign}{magnitude:b}"),
        ('o', _, Some(magnitude), _) => format!("{sign}{magnitude:o}"),
        ('x', _, Some(magnitude), _) => format!("{sign}{magnitude:x}"),
        ('x', Value::String(text), ..) => hex(text.as_bytes()),
        ('x', Value::Bytes(bytes), ..) => hex(bytes),
        ('X', ..) => one('x', precision, value)?.to_ascii_uppercase(),
        _ => return Err(Fault::Invalid(format!("`%{verb}` cannot format {}", value.described()))),
    })
}

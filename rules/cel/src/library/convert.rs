//! Conversions between types, base64, and the two operators of one value.

use super::format;
use crate::fault::{Fault, Outcome};
use crate::operators::fitted;
use crate::value::Value;
use Value::{Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use kubehale_rule_expression::{float, time::SECOND};

pub const NAMES: &str = "! - dyn type int uint double bool string bytes base64.encode base64.decode";

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub fn call<'a>(name: &str, args: &[Value<'a>]) -> Outcome<'a> {
    let [value] = args else { return Err(Fault::NoOverload) };
    let unfit = || Fault::Invalid(format!("`{name}` cannot convert {}", value.described()));
    Ok(match (name, value) {
        ("!", Bool(truth)) => Bool(!truth),
        ("-", Int(int)) => Int(fitted(-i128::from(*int))?),
        ("-", Double(double)) => Double(-double),
        ("-", Duration(nanos)) => Duration(fitted(-i128::from(*nanos))?),
        ("type", _) => Value::Type(value.type_name()),
        ("dyn", _) => value.clone(),
        _ if name == value.type_name() => value.clone(),

        ("int", Uint(uint)) => Int(fitted((*uint).into())?),
        ("int", Double(double)) if double.abs() < i64::MAX as f64 => Int(*double as i64),
        ("int", String(text)) => Int(text.parse().map_err(|_| unfit())?),
        ("int", Timestamp(nanos)) => Int(nanos.div_euclid(SECOND) as i64),
        ("int", Duration(nanos)) => Int(*nanos),
        ("uint", Int(int)) => Uint(fitted((*int).into())?),
        ("uint", Double(double)) if (0.0..u64::MAX as f64).contains(double) => Uint(*double as u64),
        ("uint", String(text)) if !text.starts_with('+') => Uint(text.parse().map_err(|_| unfit())?),
        ("double", String(text)) => Double(text.parse().map_err(|_| unfit())?),
        ("double", _) => Double(value.float().ok_or_else(unfit)?),
        ("bool", String(text)) if matches!(&**text, "1" | "t" | "T" | "true" | "True" | "TRUE") => Bool(true),
        ("bool", String(text)) if matches!(&**text, "0" | "f" | "F" | "false" | "False" | "FALSE") => Bool(false),
        ("bytes", String(text)) => Bytes(text.as_bytes().into()),
        ("string", Bytes(bytes)) => Value::string(str::from_utf8(bytes).map_err(|_| unfit())?),
        ("string", Double(double)) => Value::string(float::like_go(*double)),
        ("string", Bool(_) | Int(_) | Uint(_) | Timestamp(_) | Duration(_)) => Value::string(format::plain(value)?),

        ("base64.encode", Bytes(bytes)) => Value::string(BASE64.encode(bytes)),
        ("base64.decode", String(text)) => {
            Bytes(BASE64.decode(text.replace(['\r', '\n'], "")).map_err(|_| unfit())?.into())
        }
        ("int" | "uint" | "bool" | "bytes" | "string", _) => return Err(unfit()),
        _ => return Err(Fault::NoOverload),
    })
}

//! Timestamps and durations.

use crate::fault::{Fault, Outcome};
use crate::value::Value;
use Value::{Duration, Int, String, Timestamp};
use kubehale_rule_expression::time::{self, Civil, SECOND};

pub const NAMES: &str = "timestamp duration .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate \
    .getDayOfWeek .getHours .getMinutes .getSeconds .getMilliseconds";

/// The start of the year 1, and of the year 10000.
pub const EARLIEST: i128 = -62_135_596_800 * SECOND;
const TOO_LATE: i128 = 253_402_300_800 * SECOND;

pub fn timestamp<'a>(nanos: i128) -> Outcome<'a> {
    match nanos {
        EARLIEST..TOO_LATE => Ok(Timestamp(nanos)),
        _ => Err(Fault::invalid("the timestamp is out of range")),
    }
}

pub fn call<'a>(name: &str, args: &[Value<'a>]) -> Outcome<'a> {
    let unlike = |example: &str| Fault::Invalid(format!("{} is not a {name} such as {example}", args[0].shown()));
    match (name, args) {
        ("timestamp", [same @ Timestamp(_)]) | ("duration", [same @ Duration(_)]) => Ok(same.clone()),
        ("timestamp", [Int(seconds)]) => timestamp(i128::from(*seconds) * SECOND),
        ("timestamp", [String(text)]) => timestamp(time::parse(text).ok_or_else(|| unlike("2026-01-31T12:00:00Z"))?),
        ("duration", [String(text)]) => duration(text).map(Duration).ok_or_else(|| unlike("1h30m")),
        (".getHours", [Duration(nanos)]) => Ok(Int(nanos / 3_600_000_000_000)),
        (".getMinutes", [Duration(nanos)]) => Ok(Int(nanos / 60_000_000_000)),
        (".getSeconds", [Duration(nanos)]) => Ok(Int(nanos / 1_000_000_000)),
        (".getMilliseconds", [Duration(nanos)]) => Ok(Int(nanos / 1_000_000)),
        (_, [Timestamp(nanos)]) => field(name, *nanos),
        (_, [Timestamp(nanos), String(zone)]) => {
            let offset = if matches!(&**zone, "" | "UTC") { Some(0) } else { time::offset_seconds(zone) };
            let unknown = || format!("unknown time zone {}; use UTC or an offset such as +02:00", args[1].shown());
            field(name, nanos + i128::from(offset.ok_or_else(|| Fault::Invalid(unknown()))?) * SECOND)
        }
        _ => Err(Fault::NoOverload),
    }
}

fn field<'a>(name: &str, nanos: i128) -> Outcome<'a> {
    let civil = Civil::of(nanos);
    Ok(Int(match name {
        ".getFullYear" => civil.year,
        ".getMonth" => civil.month - 1,
        ".getDayOfYear" => civil.day_of_year - 1,
        ".getDayOfMonth" => civil.day - 1,
        ".getDate" => civil.day,
        ".getDayOfWeek" => civil.weekday,
        ".getHours" => civil.hour,
        ".getMinutes" => civil.minute,
        ".getSeconds" => civil.second,
        ".getMilliseconds" => civil.nanos / 1_000_000,
        _ => return Err(Fault::NoOverload),
    }))
}

/// Nanoseconds of a duration as Go writes it, such as `-1h30.5s`.
fn duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total: i128 = 0;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let unit;
        (unit, rest) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let unit = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3600 * SECOND,
            _ => return None,
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = &fraction[..fraction.len().min(15)];
        let scaled: i128 = [whole, fraction].concat().parse().ok()?;
        total = total.checked_add(scaled.checked_mul(unit)? / 10_i128.pow(fraction.len() as u32))?;
        if rest.is_empty() {
            return (if text.starts_with('-') { -total } else { total }).try_into().ok();
        }
    }
}

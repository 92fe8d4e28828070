//! What an unquoted YAML scalar means to kubectl, which reads YAML 1.1.

use crate::json::push_string;

/// Appends the scalar as JSON.
pub(super) fn push_plain(out: &mut String, text: &str) {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => out.push_str("null"),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => out.push_str("true"),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => out.push_str("false"),
        _ => match number(text) {
            Some(number) => out.push_str(&number),
            None => push_string(out, text),
        },
    }
}

fn number(text: &str) -> Option<String> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) {
        return None;
    }
    let text = text.replace('_', "");
    integer(&text).map(|value| value.to_string()).or_else(|| {
        // Rust would also read `-inf` and `+nan`, which JSON cannot hold.
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
        Some(if value.abs() < 1e21 { value.to_string() } else { format!("{value:e}") })
    })
}

fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    let value = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if text.starts_with('-') { -value } else { value })
}

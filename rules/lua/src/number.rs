//! Numbers to text and back, as Go does it for gopher-lua.

/// The number as an integer, if it is one that 64 bits hold.
pub fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && (i64::MIN as f64..i64::MAX as f64).contains(&number)).then_some(number as i64)
}

/// What `tostring` and `..` give: at most 24 bytes.
pub fn text(number: f64) -> String {
    whole(number).map_or_else(|| general(number, None), |whole| whole.to_string())
}

pub fn not_finite(number: f64) -> Option<&'static str> {
    match number {
        f64::INFINITY => Some("+Inf"),
        f64::NEG_INFINITY => Some("-Inf"),
        _ => number.is_nan().then_some("NaN"),
    }
}

/// The mantissa and the exponent, with so many decimals or as few as tell the number apart.
fn split(number: f64, decimals: Option<usize>) -> (String, i32) {
    let text = decimals.map_or_else(|| format!("{number:e}"), |decimals| format!("{number:.decimals$e}"));
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().unwrap_or(0))
}

/// Go's `%e`.
pub fn scientific(number: f64, decimals: usize) -> String {
    let (mantissa, exponent) = split(number, Some(decimals));
    format!("{mantissa}e{exponent:+03}")
}

/// Go's `%g`.
pub fn general(number: f64, digits: Option<usize>) -> String {
    if let Some(name) = not_finite(number) {
        return name.into();
    }
    let digits = digits.map(|digits| digits.max(1));
    let (mantissa, exponent) = split(number, digits.map(|digits| digits - 1));
    let mantissa =
        if mantissa.contains('.') { mantissa.trim_end_matches('0').trim_end_matches('.') } else { &mantissa };
    if exponent < -4 || exponent >= digits.unwrap_or(6) as i32 {
        return format!("{mantissa}e{exponent:+03}");
    }
    let significant = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    match digits {
        Some(_) => format!("{number:.*}", (significant - 1 - exponent).max(0) as usize),
        None => number.to_string(),
    }
}

fn trimmed(text: &[u8]) -> Option<&str> {
    Some(str::from_utf8(text).ok()?.trim_matches([' ', '\t', '\n']))
}

fn float(text: &str) -> Option<f64> {
    // Go refuses a number that is too large, though it reads "Inf".
    text.parse().ok().filter(|number: &f64| number.is_finite() || !text.contains(|c: char| c.is_ascii_digit()))
}

/// A string in arithmetic: an integer as Go writes one, so "010" is eight, or else a float.
pub fn coerce(text: &[u8]) -> Option<f64> {
    let text = trimmed(text)?;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (base, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    match i64::from_str_radix(digits, base) {
        Ok(whole) if !digits.starts_with(['+', '-']) => Some(if text.starts_with('-') { -whole } else { whole } as f64),
        _ => float(text),
    }
}

/// `tonumber`, which reads a float only if it has a point: "1e3" is nil.
pub fn convert(text: &[u8], base: Option<u32>) -> Option<f64> {
    let text = trimmed(text)?;
    if text.contains('.') {
        return float(text);
    }
    let (base, digits) = match (base, text.as_bytes()) {
        (None, [b'0', b'x' | b'X', ..]) => (16, &text[2..]),
        _ => (base.unwrap_or(10), text),
    };
    (2..=36).contains(&base).then(|| i64::from_str_radix(digits, base).ok()).flatten().map(|whole| whole as f64)
}

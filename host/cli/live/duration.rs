//! Durations as Go, and so kubectl and Helm, write them.

use std::time::Duration;

const UNITS: [(&str, f64); 8] =
    [("ns", 1e-9), ("us", 1e-6), ("µs", 1e-6), ("μs", 1e-6), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];

const WEEK: Duration = Duration::from_secs(7 * 86_400);

pub fn parse(text: &str) -> Result<Duration, &'static str> {
    let duration = seconds(text.strip_prefix('+').unwrap_or(text)).and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.ok_or("write a duration with its unit, like 90s, 5m or 1h30m")
}

/// As for `kubectl wait`, a negative one means a week.
pub fn timeout(text: &str) -> Result<Duration, &'static str> {
    match text.strip_prefix('-') {
        Some(magnitude) => parse(magnitude).map(|duration| if duration.is_zero() { duration } else { WEEK }),
        None => parse(text),
    }
}

fn seconds(mut text: &str) -> Option<f64> {
    if text == "0" {
        return Some(0.0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = None;
    while !text.is_empty() {
        let (number, rest) = text.split_at(text.find(|c| !is_numeric(c))?);
        let (unit, rest) = rest.split_at(rest.find(is_numeric).unwrap_or(rest.len()));
        let (_, scale) = UNITS.iter().find(|(name, _)| *name == unit)?;
        total = Some(total.unwrap_or(0.0) + number.parse::<f64>().ok()? * scale);
        text = rest;
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_durations_are_read() {
        for (text, millis) in [("0", 0), ("90s", 90_000), ("1h30m", 5_400_000), ("1.5m", 90_000), (".5s250ms", 750)] {
            assert_eq!(parse(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        assert_eq!(timeout("-1s"), Ok(WEEK));
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "30", "s", "1d", "1 s", "-1s", "1.2.3s", "1e3s", "99999999999999999999999h"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}

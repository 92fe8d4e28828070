//! Times to the nanosecond, with no time zone database: that would outweigh the rest of a rule.

pub const SECOND: i128 = 1_000_000_000;
const DAY_SECONDS: i64 = 86_400;

/// A time's fields on the Gregorian calendar. Months and days start at 1.
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub day_of_year: i64,
    /// 0 is Sunday.
    pub weekday: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub nanos: i64,
}

impl Civil {
    pub fn of(unix_nanos: i128) -> Self {
        let seconds = unix_nanos.div_euclid(SECOND) as i64;
        let (days, clock) = (seconds.div_euclid(DAY_SECONDS), seconds.rem_euclid(DAY_SECONDS));
        // 400 years have 146,097 days, so this is the year or one of the two after it.
        let mut year = 1971 + (days * 400).div_euclid(146_097);
        while first_day(year, 1) > days {
            year -= 1;
        }
        let month = (1..=12).rfind(|month| first_day(year, *month) <= days).unwrap_or(1);
        Self {
            year,
            month,
            day: days - first_day(year, month) + 1,
            day_of_year: days - first_day(year, 1) + 1,
            weekday: (days + 4).rem_euclid(7),
            hour: clock / 3600,
            minute: clock / 60 % 60,
            second: clock % 60,
            nanos: unix_nanos.rem_euclid(SECOND) as i64,
        }
    }
}

/// Days from the Unix epoch to the first of a month; month 13 is the next January.
fn first_day(year: i64, month: i64) -> i64 {
    // A year that starts in March has its leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

/// Nanoseconds since the Unix epoch, of an RFC 3339 time.
pub fn parse(text: &str) -> Option<i128> {
    let (stamp, rest) = text.split_at_checked(19)?;
    let separators = [(4, b'-'), (7, b'-'), (10, b'T'), (13, b':'), (16, b':')];
    separators.iter().all(|(at, separator)| stamp.as_bytes()[*at] == *separator).then_some(())?;
    let field = |at: usize, below: i64| digits(&stamp[at..at + 2]).filter(|value| *value < below);
    let (year, month) = (digits(&stamp[..4])?, field(5, 13).filter(|month| *month > 0)?);
    let first = first_day(year, month);
    let day = field(8, first_day(year, month + 1) - first + 1).filter(|day| *day > 0)?;
    let seconds = (first + day - 1) * DAY_SECONDS + field(11, 24)? * 3600 + field(14, 60)? * 60 + field(17, 60)?;

    let (fraction, zone) = match rest.strip_prefix('.') {
        Some(rest) => rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).filter(|length| *length > 0)?),
        None => ("0", rest),
    };
    let fraction = &fraction[..fraction.len().min(9)];
    let nanos = digits(fraction)? * 10_i64.pow(9 - fraction.len() as u32);
    let offset = match zone {
        "Z" => 0,
        _ if matches!(zone.as_bytes(), [b'+' | b'-', _, _, b':', _, _]) => offset_seconds(zone)?,
        _ => return None,
    };
    Some(i128::from(seconds - offset) * SECOND + i128::from(nanos))
}

/// Of an offset from UTC such as `-02:30`.
pub fn offset_seconds(zone: &str) -> Option<i64> {
    let (hours, minutes) = zone.strip_prefix(['+', '-']).unwrap_or(zone).split_once(':')?;
    let seconds = digits(hours).filter(|hours| *hours < 24)? * 3600 + digits(minutes).filter(|m| *m < 60)? * 60;
    Some(if zone.starts_with('-') { -seconds } else { seconds })
}

fn digits(text: &str) -> Option<i64> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// RFC 3339 in UTC, with as much of a fraction as there is.
pub fn print(unix_nanos: i128) -> String {
    let Civil { year, month, day, hour, minute, second, nanos, .. } = Civil::of(unix_nanos);
    let fraction = format!(".{nanos:09}");
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}Z")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_offsets_and_fractions() {
        assert_eq!(parse("2009-02-13T23:31:30Z"), Some(1_234_567_890 * SECOND));
        assert_eq!(parse("1970-01-01T01:00:00.5+01:00"), Some(SECOND / 2));
        for wrong in ["2023-02-29T00:00:00Z", "2024-13-01T00:00:00Z", "2024-01-01T00:00:00", "2024-01-01T00:00:00.Z"] {
            assert_eq!(parse(wrong), None, "{wrong}");
        }
        assert_eq!(parse("2024-01-01T00:00:00-0:009"), None);
    }

    #[test]
    fn prints_what_it_reads() {
        for day in (-719_162..2_932_896).step_by(97) {
            let nanos = (day * 86_400 + 86_399) * SECOND + 120;
            assert_eq!(parse(&print(nanos)), Some(nanos));
        }
    }
}

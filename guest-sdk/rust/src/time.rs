//! RFC 3339 times. A date library would outweigh the rest of a rule.

/// Seconds since the Unix epoch; a fraction is dropped.
pub(crate) fn parse(text: &str) -> Option<i64> {
    let (stamp, rest) = text.as_bytes().split_first_chunk::<19>()?;
    if !matches!(stamp, [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b't' | b' ', _, _, b':', _, _, b':', _, _]) {
        return None;
    }
    let field = |at: usize, limit: i64| number(&stamp[at..at + 2]).filter(|value| *value <= limit);
    let (month, day) = (field(5, 12).filter(|month| *month > 0)?, field(8, 31).filter(|day| *day > 0)?);
    let year = number(&stamp[..4])?;
    let days = Some(days_since_epoch(year, month, day)).filter(|days| *days < days_since_epoch(year, month + 1, 1))?;
    let local = days * 86_400 + field(11, 23)? * 3600 + field(14, 59)? * 60 + field(17, 60)?;

    let zone = match rest {
        [b'.', b'0'..=b'9', fraction @ ..] => &fraction[fraction.iter().take_while(|b| b.is_ascii_digit()).count()..],
        zone => zone,
    };
    match zone {
        [b'Z' | b'z'] => Some(local),
        [sign @ (b'+' | b'-'), _, _, b':', _, _] => {
            let (hours, minutes) = (number(&zone[1..3])?, number(&zone[4..])?);
            let offset = (hours < 24 && minutes < 60).then_some(hours * 3600 + minutes * 60)?;
            Some(if *sign == b'+' { local - offset } else { local + offset })
        }
        _ => None,
    }
}

fn number(digits: &[u8]) -> Option<i64> {
    digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0')))
}

/// Month 13 is the next January.
fn days_since_epoch(year: i64, month: i64, day: i64) -> i64 {
    const DAYS_BEFORE_MONTH: [i64; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
    let leap_days_through = |year: i64| year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    let leap_days = leap_days_through(if month > 2 { year } else { year - 1 }) - leap_days_through(1969);
    (year - 1970) * 365 + leap_days + DAYS_BEFORE_MONTH[month as usize - 1] + day - 1
}

//! Dates for `os.time` and `os.date`, always in UTC.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, tz::Offset};
use std::cell::Cell;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

thread_local! {
    static WAS_READ: Cell<bool> = const { Cell::new(false) };
}

pub fn now() -> i64 {
    WAS_READ.set(true);
    kubehale_sdk::now()
}

/// Whether this run has asked for the time.
pub fn was_read() -> bool {
    WAS_READ.get()
}

pub fn forget_last_run() {
    WAS_READ.set(false);
}

#[repr(C)]
pub struct Civil {
    year: i32,
    month: i32,
    day: i32,
    hour: i32,
    minute: i32,
    second: i32,
    /// Sunday is 0.
    weekday: i32,
}

impl Civil {
    pub fn at(seconds: i64) -> Option<Self> {
        let time = Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?);
        Some(Self {
            year: time.year().into(),
            month: time.month().into(),
            day: time.day().into(),
            hour: time.hour().into(),
            minute: time.minute().into(),
            second: time.second().into(),
            weekday: time.weekday().to_sunday_zero_offset().into(),
        })
    }

    /// Seconds since the epoch. A field past its range carries over: month 13 is next January.
    pub fn time(&self) -> Option<i64> {
        let [year, month, day, hour, minute, second] =
            [self.year, self.month, self.day, self.hour, self.minute, self.second].map(i64::from);
        let months = year * 12 + month - 1;
        let first = Date::new(months.div_euclid(12).try_into().ok()?, months.rem_euclid(12) as i8 + 1, 1).ok()?;
        let since_epoch: SignedDuration = first.duration_since(Date::constant(1970, 1, 1));
        Some(since_epoch.as_secs() + (((day - 1) * 24 + hour) * 60 + minute) * 60 + second)
    }

    /// With gopher-lua's directives, of which `%a`, `%c` and `%x` are not C's.
    pub fn format(&self, format: &str) -> String {
        let (mut text, mut rest) = (String::new(), format.chars());
        while let Some(next) = rest.next() {
            match (next == '%').then(|| rest.next()).flatten() {
                Some(directive) => text += &self.directive(directive),
                None => text.push(next),
            }
        }
        text
    }

    fn directive(&self, letter: char) -> String {
        let two_digits = |number: i32| format!("{number:02}");
        let month = MONTHS[self.month as usize - 1];
        match letter {
            'a' => "mon".into(),
            'A' => WEEKDAYS[self.weekday as usize].into(),
            'b' => month[..3].into(),
            'B' => month.into(),
            'c' => self.format("%d %b %y %H:%M %Z"),
            'd' => two_digits(self.day),
            'F' => self.format("%Y-%m-%d"),
            'H' => two_digits(self.hour),
            'I' => two_digits((self.hour + 11) % 12 + 1),
            'm' => two_digits(self.month),
            'M' => two_digits(self.minute),
            'p' => if self.hour < 12 { "AM" } else { "PM" }.into(),
            'P' => self.directive('p').to_ascii_lowercase(),
            'S' => two_digits(self.second),
            'w' => self.weekday.to_string(),
            'x' => self.format("%H/%M/%S"),
            'X' => self.format("%H:%M:%S"),
            'y' => two_digits(self.year % 100),
            'Y' => format!("{:04}", self.year),
            'z' => "+0000".into(),
            'Z' => "UTC".into(),
            '%' => "%".into(),
            other => format!("%{other}"),
        }
    }
}

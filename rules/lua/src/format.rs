//! `string.format`, which in gopher-lua is Go's `Sprintf`: it never fails, and writes a misfit into the text.

use crate::number;

/// No float has more digits than this, and Rust formats no more than 65,535.
const MAX_DECIMALS: usize = 1100;

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Number(f64),
    /// Any other value, as its text.
    Text(&'a [u8]),
}

/// What stands between `%` and the verb.
struct Style<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
}

pub fn format<'a>(mut format: &[u8], mut arguments: impl Iterator<Item = Argument<'a>>) -> Vec<u8> {
    let mut text = Vec::new();
    loop {
        text.extend(take_while(&mut format, |byte| byte != b'%'));
        if format.split_off_first().is_none() {
            return text;
        }
        let style = Style::read(&mut format);
        match format.split_off_first().map(|verb| char::from(*verb)) {
            None => text.extend(b"%!(NOVERB)"),
            Some('%') => text.push(b'%'),
            Some(verb) => text.extend(match arguments.next() {
                Some(Argument::Number(number)) => style.number(verb, number),
                Some(Argument::Text(given)) => style.text(verb, given),
                None => format!("%!{verb}(MISSING)").into(),
            }),
        }
    }
}

fn take_while<'a>(rest: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().position(|byte| !wanted(*byte)).unwrap_or(rest.len()));
    taken
}

impl<'a> Style<'a> {
    fn read(rest: &mut &'a [u8]) -> Self {
        let count = |rest: &mut &[u8]| {
            let digits = take_while(rest, |byte| byte.is_ascii_digit());
            digits.iter().fold(0, |count: usize, digit| (count * 10 + usize::from(digit - b'0')).min(1_000_000))
        };
        let (flags, width) = (take_while(rest, |byte| b"+-# 0".contains(&byte)), count(rest));
        let precision = rest.strip_prefix(b".").map(|after| {
            *rest = after;
            count(rest)
        });
        Self { flags, width, precision }
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    /// Fills up to the width. Zeros go between `sign` and `body`.
    fn pad(&self, sign: &str, body: &[u8], may_use_zeros: bool) -> Vec<u8> {
        let missing =
            self.width.saturating_sub(sign.len() + body.iter().filter(|byte| starts_character(**byte)).count());
        match (self.has(b'-'), self.has(b'0') && may_use_zeros) {
            (true, _) => [sign.as_bytes(), body, &b" ".repeat(missing)].concat(),
            (false, true) => [sign.as_bytes(), &b"0".repeat(missing), body].concat(),
            (false, false) => [&b" ".repeat(missing), sign.as_bytes(), body].concat(),
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")]
            .into_iter()
            .find_map(|(applies, sign)| applies.then_some(sign))
            .unwrap_or("")
    }

    fn text(&self, verb: char, given: &[u8]) -> Vec<u8> {
        let mut starts = (0..given.len()).filter(|at| starts_character(given[*at]));
        let cut = &given[..self.precision.and_then(|characters| starts.nth(characters)).unwrap_or(given.len())];
        let hex = || cut.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        match verb {
            'd' | 'i' if number::coerce(given).is_none() => self.integer('d', 0),
            's' | 'v' | 'd' | 'i' => self.pad("", cut, true),
            'q' => self.pad("", quoted(cut).as_bytes(), true),
            'x' => self.pad("", hex().as_bytes(), true),
            'X' => self.pad("", hex().to_ascii_uppercase().as_bytes(), true),
            _ => [format!("%!{verb}(string=").as_bytes(), &self.pad("", cut, true), b")"].concat(),
        }
    }

    fn number(&self, verb: char, number: f64) -> Vec<u8> {
        let whole = number::whole(number);
        let truncated = number::whole(number.trunc()).unwrap_or(i64::MIN);
        match verb {
            's' | 'q' => self.text(verb, number::text(number).as_bytes()),
            'c' => {
                let character = truncated.try_into().ok().and_then(char::from_u32);
                self.pad("", character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string().as_bytes(), true)
            }
            'd' | 'i' | 'b' | 'o' | 'x' | 'X' => self.integer(verb, truncated),
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' => self.float(verb, number),
            'v' => whole.map_or_else(|| self.float('g', number), |whole| self.integer('d', whole)),
            _ => {
                let go_type = if whole.is_some() { "int64" } else { "float64" };
                [format!("%!{verb}({go_type}=").as_bytes(), &self.number('v', number), b")"].concat()
            }
        }
    }

    fn integer(&self, verb: char, whole: i64) -> Vec<u8> {
        let size = whole.unsigned_abs();
        let (prefix, digits) = match verb {
            'b' => ("0b", format!("{size:b}")),
            'o' => ("0", format!("{size:o}")),
            'x' => ("0x", format!("{size:x}")),
            'X' => ("0X", format!("{size:X}")),
            _ => ("", size.to_string()),
        };
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        let sign = [self.sign(whole < 0), if self.has(b'#') { prefix } else { "" }].concat();
        self.pad(&sign, (zeros + &digits).as_bytes(), self.precision.is_none())
    }

    fn float(&self, verb: char, number: f64) -> Vec<u8> {
        if let Some(name) = number::not_finite(number) {
            return self.pad("", name.as_bytes(), false);
        }
        let precision = self.precision.map(|precision| precision.min(MAX_DECIMALS));
        let digits = match verb {
            'e' | 'E' => number::scientific(number.abs(), precision.unwrap_or(6)),
            'f' | 'F' => format!("{:.*}", precision.unwrap_or(6), number.abs()),
            _ => number::general(number.abs(), precision),
        };
        let digits = if verb.is_ascii_uppercase() { digits.to_ascii_uppercase() } else { digits };
        self.pad(self.sign(number.is_sign_negative()), digits.as_bytes(), true)
    }
}

fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// As a string literal of Go.
fn quoted(text: &[u8]) -> String {
    let mut quoted = String::from('"');
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' => quoted.extend(['\\', character]),
                '\x07'..='\r' => quoted.extend(['\\', char::from(b"abtnvfr"[character as usize - 7])]),
                _ if character.is_ascii_control() => quoted += &format!("\\x{:02x}", u32::from(character)),
                _ if character.is_control() => quoted += &format!("\\u{:04x}", u32::from(character)),
                _ => quoted.push(character),
            }
        }
        quoted.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    quoted + "\""
}

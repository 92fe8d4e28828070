//! Cuts an expression into tokens.

use crate::value::Value;
use kubehale_rule_expression::Mistake;

#[derive(Clone)]
pub enum Kind {
    Word,
    /// A field's name in backticks.
    QuotedName,
    /// Without its sign, which decides whether it is in range.
    Int(u64),
    Literal(Value<'static>),
    Symbol,
    End,
}

#[derive(Clone)]
pub struct Token<'s> {
    pub at: usize,
    pub text: &'s str,
    pub kind: Kind,
}

/// The last token is [`Kind::End`].
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let (mut tokens, mut rest, mut end) = (Vec::new(), source, 0);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', '\r', '\u{c}']);
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n');
            continue;
        }
        if rest.is_empty() {
            tokens.push(Token { at: end, text: "", kind: Kind::End });
            return Ok(tokens);
        }
        let at = source.len() - rest.len();
        let (kind, length) = token(rest).map_err(|mistake| Mistake { at: at + mistake.at, ..mistake })?;
        tokens.push(Token { at, text: &rest[..length], kind });
        (rest, end) = (&rest[length..], at + length);
    }
}

/// The token that `text` starts with, and its length.
fn token(text: &str) -> Result<(Kind, usize), Mistake> {
    let word = run(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let prefix = text[..word].to_ascii_lowercase();
    if text[word..].starts_with(['"', '\'']) && matches!(&*prefix, "" | "r" | "b" | "br" | "rb") {
        return quoted(text, word, prefix.contains('r'), prefix.contains('b'));
    }
    Ok(match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(text)?,
        _ if word > 0 => (Kind::Word, word),
        [b'`', ..] => {
            let name = run(&text[1..], |byte| byte.is_ascii_alphanumeric() || b"_.-/ ".contains(&byte));
            if name == 0 || !text[1 + name..].starts_with('`') {
                return Err(Mistake::new(0, "this quoted name is not closed; for any key, write [\"key\"]"));
            }
            (Kind::QuotedName, name + 2)
        }
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => (Kind::Symbol, 2),
        [byte, ..] if b"()[]{}.,?:+-*/%!<>".contains(byte) => (Kind::Symbol, 1),
        [b'=' | b'&' | b'|', ..] => {
            return Err(Mistake::new(0, format!("unexpected `{0}`; write `{0}{0}`", &text[..1])));
        }
        _ => return Err(Mistake::new(0, format!("unexpected `{}`", &text[..text.ceil_char_boundary(1)]))),
    })
}

fn run(text: &str, belongs: fn(u8) -> bool) -> usize {
    text.bytes().take_while(|byte| belongs(*byte)).count()
}

fn number(text: &str) -> Result<(Kind, usize), Mistake> {
    let out_of_range = || Mistake::new(0, "this number is out of range");
    let digits_from = |at: usize| text.get(at..).map_or(0, |rest| run(rest, |byte| byte.is_ascii_digit()));
    let hex = text.strip_prefix("0x").map_or(0, |rest| run(rest, |byte| byte.is_ascii_hexdigit()));
    let (start, radix, whole) = if hex > 0 { (2, 16, 2 + hex) } else { (0, 10, digits_from(0)) };

    let mut end = whole;
    if hex == 0 && text[end..].starts_with('.') && digits_from(end + 1) > 0 {
        end += 1 + digits_from(end + 1);
    }
    if text[end..].starts_with(['e', 'E']) {
        let exponent = end + 1 + usize::from(text[end + 1..].starts_with(['+', '-']));
        if digits_from(exponent) > 0 {
            end = exponent + digits_from(exponent);
        }
    }
    if end > whole {
        let double = text[..end].parse().ok().filter(|double: &f64| double.is_finite()).ok_or_else(out_of_range)?;
        return Ok((Kind::Literal(Value::Double(double)), end));
    }
    let magnitude = u64::from_str_radix(&text[start..end], radix).map_err(|_| out_of_range())?;
    Ok(match text[end..].starts_with(['u', 'U']) {
        true => (Kind::Literal(Value::Uint(magnitude)), end + 1),
        false => (Kind::Int(magnitude), end),
    })
}

fn quoted(text: &str, start: usize, is_raw: bool, is_bytes: bool) -> Result<(Kind, usize), Mistake> {
    let is_triple = text[start..].starts_with("'''") || text[start..].starts_with("\"\"\"");
    let quote = &text[start..start + if is_triple { 3 } else { 1 }];
    let (mut content, mut at) = (Vec::new(), start + quote.len());
    while !text.as_bytes()[at..].starts_with(quote.as_bytes()) {
        let byte = text.as_bytes().get(at).filter(|byte| is_triple || !matches!(byte, b'\n' | b'\r'));
        match *byte.ok_or_else(|| Mistake::new(0, "this string is not closed"))? {
            b'\\' if !is_raw => {
                let unknown = || Mistake::new(at, "unknown escape; write `\\\\` for a backslash, or use r'…'");
                at += 1 + escape(&text[at + 1..], is_bytes, &mut content).ok_or_else(unknown)?;
                continue;
            }
            // A line break in a string is a line feed, however the file was saved.
            b'\r' if text[at..].starts_with("\r\n") => {}
            b'\r' => content.push(b'\n'),
            byte => content.push(byte),
        }
        at += 1;
    }
    let value = if is_bytes { Value::Bytes(content.into()) } else { Value::string(String::from_utf8_lossy(&content)) };
    Ok((Kind::Literal(value), at + quote.len()))
}

/// Adds what the text after a backslash stands for, and gives its length.
fn escape(text: &str, is_bytes: bool, content: &mut Vec<u8>) -> Option<usize> {
    let (start, end, radix) = match *text.as_bytes().first()? {
        b'x' | b'X' => (1, 3, 16),
        b'u' if !is_bytes => (1, 5, 16),
        b'U' if !is_bytes => (1, 9, 16),
        b'0'..=b'3' => (0, 3, 8),
        letter => {
            let known = b"abfnrtv\\'\"`?".iter().position(|known| *known == letter)?;
            content.push(b"\x07\x08\x0c\n\r\t\x0b\\'\"`?"[known]);
            return Some(1);
        }
    };
    let code = text.get(start..end)?.chars().try_fold(0, |code, digit| Some(code * radix + digit.to_digit(radix)?))?;
    match is_bytes {
        true => content.push(code as u8),
        false => content.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes()),
    }
    Some(end)
}

//! A script's text: what is changed before Lua reads it, and where in it an error is.

/// What Lua's messages start with; see `c/run.c`.
const CHUNK_PREFIX: &str = "<string>:";

/// gopher-lua drops a backslash that starts no escape of Lua 5.1, so `"\."` is `"."`; Lua 5.2
/// refuses it. This drops them too, and makes up for each with a space after the string, so that
/// columns stay as they are.
pub fn with_plain_escapes(mut rest: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let length = match first {
            b'"' | b'\'' => {
                rest = copy_quoted(rest, &mut plain);
                continue;
            }
            b'[' => long_bracket_length(rest).unwrap_or(1),
            b'-' if rest.starts_with(b"--") => {
                let line_length = || rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
                long_bracket_length(&rest[2..]).map_or_else(line_length, |length| length + 2)
            }
            _ => rest.iter().skip(1).position(|byte| b"\"'[-".contains(byte)).map_or(rest.len(), |at| at + 1),
        };
        plain.extend(&rest[..length]);
        rest = &rest[length..];
    }
    plain
}

/// The length of the `[==[ … ]==]` that the text starts with, if it does.
fn long_bracket_length(text: &[u8]) -> Option<usize> {
    let level_at = |at: usize, bracket: u8| {
        let after = text[at..].strip_prefix(&[bracket])?;
        after.iter().position(|byte| *byte != b'=').filter(|level| after[*level] == bracket)
    };
    let level = level_at(0, b'[')?;
    let close = (level + 2..text.len()).find(|at| level_at(*at, b']') == Some(level));
    Some(close.map_or(text.len(), |at| at + level + 2))
}

/// Copies the string that the text starts with, and gives what follows it.
fn copy_quoted<'a>(text: &'a [u8], plain: &mut Vec<u8>) -> &'a [u8] {
    let (quote, mut at, mut dropped) = (text[0], 1, 0);
    plain.push(quote);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match (byte, text.get(at)) {
            (b'\\', Some(&escaped)) => {
                at += 1;
                match escaped.is_ascii_digit() || b"abfnrtv\\\"'\r\n".contains(&escaped) {
                    true => plain.extend([byte, escaped]),
                    false => {
                        plain.push(escaped);
                        dropped += 1;
                    }
                }
            }
            _ => plain.push(byte),
        }
        if byte == quote {
            break;
        }
    }
    plain.resize(plain.len() + dropped, b' ');
    &text[at..]
}

/// `script:LINE:COLUMN: message`, from Lua's message and as much of the script as Lua had read.
pub fn syntax_error(message: &str, read: &[u8]) -> String {
    let placed = message.strip_prefix(CHUNK_PREFIX).and_then(|rest| rest.split_once(": "));
    let column = |line: &str, problem: &str| {
        let token = problem.rsplit_once(" near '")?.1.strip_suffix('\'')?;
        let read = String::from_utf8_lossy(read);
        let line = read.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(line[..line.rfind(token)?].chars().count() + 1)
    };
    match placed.and_then(|(line, problem)| Some((line, column(line, problem)?, problem))) {
        Some((line, column, problem)) => format!("script:{line}:{column}: {problem}"),
        None => runtime_error(message),
    }
}

/// `script:LINE: message`, or `script: message` if no line is known.
pub fn runtime_error(message: &str) -> String {
    message.strip_prefix(CHUNK_PREFIX).map_or_else(|| format!("script: {message}"), |rest| format!("script:{rest}"))
}

//! What jaq's `test`, `match`, `capture`, `sub`, `scan` and `splits` are defined by.

use super::Data;
use super::library::text;
use jaq_core::{Cv, Error};
use jaq_json::{Val, ValR};
use regex_lite::{Captures, Regex, RegexBuilder};

/// Which parts of the input to list: each match as a list of its groups, or the text between.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Matches,
    Gaps,
    Both,
}

pub fn search((mut context, input): Cv<'_, Data>, keep: Keep) -> ValR {
    let (flags, pattern) = (context.pop_var(), context.pop_var());
    let (input, flags) = (text(&input)?, if flags == Val::Null { "" } else { text(&flags)? });
    if let Some(flag) = flags.chars().find(|flag| !"ginpx".contains(*flag)) {
        return Err(Error::str(format_args!("the flag {flag} is not one of g, i, n, p and x")));
    }
    let regex = RegexBuilder::new(text(&pattern)?)
        .case_insensitive(flags.contains('i'))
        .ignore_whitespace(flags.contains('x'))
        .dot_matches_new_line(flags.contains('p'))
        .build()
        .map_err(Error::str)?;

    let wanted = regex.captures_iter(input).filter(|groups| !(flags.contains('n') && groups[0].is_empty()));
    let (mut parts, mut gap_start) = (Vec::new(), 0);
    let gap = |text: &str| (keep != Keep::Matches).then(|| Val::from(text.to_owned()));
    for groups in wanted.take(if flags.contains('g') { usize::MAX } else { 1 }) {
        let Some(whole) = groups.get(0) else { continue };
        parts.extend(gap(&input[gap_start..whole.start()]));
        parts.extend((keep != Keep::Gaps).then(|| described(&regex, &groups, input)));
        gap_start = whole.end();
    }
    Ok(parts.into_iter().chain(gap(&input[gap_start..])).collect())
}

fn described(regex: &Regex, groups: &Captures<'_>, input: &str) -> Val {
    let matched = groups.iter().zip(regex.capture_names()).filter_map(|(group, name)| Some((group?, name)));
    let described = matched.map(|(group, name)| {
        let fields = [
            ("offset", Val::from(input[..group.start()].chars().count())),
            ("length", Val::from(group.as_str().chars().count())),
            ("string", Val::from(group.as_str().to_owned())),
            ("name", name.map_or(Val::Null, |name| name.to_owned().into())),
        ];
        Val::obj(fields.into_iter().map(|(key, value)| (Val::from(key.to_owned()), value)).collect())
    });
    described.collect()
}

//! Reads a GJSON path, up to the operator or comma that follows it in a selector.

use super::query::{Query, Test};
use super::{Modifier, Path, Step, raw};
use crate::cursor::{Comparison, Cursor, Parse, unescaped};
use kubehale_rule_expression::Mistake;

/// What ends a key, beside white space.
const STOPS: &str = ".|,=!<>%()[]{}\"'&";

impl Path {
    pub fn parse(cursor: &mut Cursor<'_>) -> Parse<Self> {
        if cursor.rest().starts_with(['.', '$']) {
            return Err(cursor.mistake("a path starts with a key, as in status.phase; for jq, write jq: before it"));
        }
        cursor.start_path();
        path(cursor)
    }
}

fn path(cursor: &mut Cursor<'_>) -> Parse<Path> {
    let mut steps = dotted(cursor)?;
    while cursor.eat("|") {
        steps.extend(dotted(cursor)?);
    }
    Ok(Path(steps))
}

/// The steps up to the next pipe.
fn dotted(cursor: &mut Cursor<'_>) -> Parse<Vec<Step>> {
    let mut steps = vec![step(cursor)?];
    while cursor.eat(".") {
        steps.push(step(cursor)?);
    }
    if cursor.rest().starts_with('[') {
        return Err(cursor.mistake("a GJSON path has no brackets; write conditions.0 or conditions.#(type==\"Ready\")"));
    }
    Ok(steps)
}

fn step(cursor: &mut Cursor<'_>) -> Parse<Step> {
    cursor.count_part()?;
    if cursor.eat("#") {
        return over_list(cursor);
    }
    if cursor.eat("!") {
        return json(cursor).map(Step::Literal);
    }
    if cursor.eat("[") {
        return Ok(Step::List(multipath(cursor, "]")?.into_iter().map(|(_, path)| path).collect()));
    }
    if cursor.eat("{") {
        return multipath(cursor, "}").map(Step::Map);
    }
    if let Some(modifier) = modifier(cursor)? {
        return Ok(modifier);
    }
    match cursor.word(STOPS) {
        "" => Err(cursor.expected("a key")),
        pattern if pattern.contains(['*', '?']) => Ok(Step::Pattern(pattern.into())),
        key => Ok(Step::Key(unescaped(key))),
    }
}

fn over_list(cursor: &mut Cursor<'_>) -> Parse<Step> {
    let closer = cursor.eat_any(&[("(", ")"), ("[", "]")]);
    let query = match closer.map(|closer| query(cursor, closer)).transpose()? {
        Some(query) if !cursor.eat("#") => return Ok(Step::First(query)),
        None if !cursor.rest().starts_with('.') => return Ok(Step::Count),
        query => query,
    };
    Ok(Step::Each { query, then: Path(if cursor.eat(".") { dotted(cursor)? } else { Vec::new() }) })
}

fn query(cursor: &mut Cursor<'_>, closer: &str) -> Parse<Query> {
    cursor.skip_space();
    let path = if cursor.rest().starts_with(['=', '!', '<', '>', '%']) { Path(Vec::new()) } else { path(cursor)? };
    cursor.skip_space();
    let like = cursor.eat_any(&[("%", Test::Like(true)), ("!%", Test::Like(false))]);
    let Some(test) = like.or_else(|| cursor.eat_any(&Comparison::WRITTEN).map(Test::Compare)) else {
        return cursor.expect(closer).map(|()| Query { path, test: Test::Exists, value: String::new() });
    };
    cursor.skip_space();
    let value = cursor.quoted()?.unwrap_or_else(|| cursor.word("()[]\"'=&|").into());
    cursor.skip_space();
    if cursor.rest().starts_with(['&', '|']) {
        return Err(cursor.mistake("a query has one test; chain two as in #(a==1)#|#(b==2)"));
    }
    cursor.expect(closer).map(|()| Query { path, test, value })
}

/// Nothing if no modifier comes next: as in GJSON, `@type` is a key.
fn modifier(cursor: &mut Cursor<'_>) -> Parse<Option<Step>> {
    if cursor.eat("@dig:") {
        return Ok(Some(Step::Dig(Path(dotted(cursor)?))));
    }
    let start = cursor.at;
    let name = if cursor.eat("@") { cursor.word(&[STOPS, ":"].concat()) } else { "" };
    if Modifier::named(name, "").is_none() {
        cursor.at = start;
        return Ok(None);
    }
    let argument = if cursor.eat(":") { json(cursor)? } else { String::new() };
    Ok(Modifier::named(name, &argument).map(Step::Modifier))
}

fn json(cursor: &mut Cursor<'_>) -> Parse<String> {
    let start = cursor.at;
    cursor.at += raw::length(cursor.rest());
    raw::compact(cursor.since(start)).ok_or_else(|| Mistake::new(start, "expected a JSON value"))
}

/// Paths, each with its name as JSON: the one given, else its last key.
fn multipath(cursor: &mut Cursor<'_>, closer: &str) -> Parse<Vec<(String, Path)>> {
    let mut paths = Vec::new();
    while paths.is_empty() || cursor.eat(",") {
        cursor.skip_space();
        let given = cursor.quoted()?;
        if given.is_some() {
            cursor.expect(":")?;
        }
        let start = cursor.at;
        let path = path(cursor)?;
        let last = cursor.since(start).rsplit(['.', '|']).next().filter(|last| !last.contains(['(', ')', '[', '{']));
        paths.push((raw::string(given.as_deref().or(last).unwrap_or("_")), path));
        cursor.skip_space();
    }
    cursor.expect(closer).map(|()| paths)
}

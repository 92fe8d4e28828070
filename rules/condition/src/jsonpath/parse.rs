//! Reads a JSONPath as `kubectl wait` does, where the braces and the first dot are optional.

use super::{Operand, Path, Scalar, Step};
use crate::cursor::{Comparison, Cursor, Parse, unescaped};
use kubehale_rule_expression::Mistake;

/// What ends a field's name, beside white space.
const STOPS: &str = ".,[]{}()$@=!<>'\"";

impl Path {
    pub fn parse(cursor: &mut Cursor<'_>) -> Parse<Self> {
        let is_braced = cursor.eat("{");
        if cursor.rest().starts_with(['\'', '"']) {
            return Err(cursor.mistake("these quotes were meant for a shell; leave them out"));
        }
        let path = fields(cursor)?;
        if is_braced { cursor.expect("}").map(|()| path) } else { Ok(path) }
    }
}

/// A path that starts with a field, with or without its dot.
fn fields(cursor: &mut Cursor<'_>) -> Parse<Path> {
    let first = if cursor.rest().starts_with('.') { None } else { Some(field(cursor)?) };
    Ok(Path(first.into_iter().chain(steps(cursor)?).collect()))
}

fn steps(cursor: &mut Cursor<'_>) -> Parse<Vec<Step>> {
    let mut steps = Vec::new();
    loop {
        cursor.count_part()?;
        cursor.skip_space();
        if cursor.eat("..") {
            steps.push(Step::Descend);
            if !cursor.rest().starts_with('[') {
                steps.push(field(cursor)?);
            }
        } else if cursor.eat(".") {
            steps.push(field(cursor)?);
        } else if cursor.eat("[?(") {
            steps.push(filter(cursor)?);
        } else if cursor.eat("[") {
            let mut choices = vec![subscript(cursor)?];
            while cursor.eat(",") {
                choices.push(subscript(cursor)?);
            }
            cursor.expect("]")?;
            steps.push(Step::Union(choices));
        } else {
            return Ok(steps);
        }
    }
}

fn field(cursor: &mut Cursor<'_>) -> Parse<Step> {
    match cursor.word(STOPS) {
        "" => Err(cursor.expected("a field's name")),
        "*" => Ok(Step::Children),
        name => Ok(Step::Field(unescaped(name))),
    }
}

fn subscript(cursor: &mut Cursor<'_>) -> Parse<Path> {
    cursor.count_part()?;
    cursor.skip_space();
    // In kubectl a dot parts fields even between these quotes, unless it has a backslash.
    let path = match cursor.eat("'") {
        true => fields(cursor).and_then(|path| cursor.expect("'").map(|()| path))?,
        false => Path(vec![range(cursor)?]),
    };
    cursor.skip_space();
    Ok(path)
}

fn range(cursor: &mut Cursor<'_>) -> Parse<Step> {
    let wrong = Mistake::new(cursor.at, "expected an index, a slice, *, 'a name' or ?(a filter)");
    let text = cursor.word(",]");
    let bound = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
    let bounds: Option<Vec<Option<i64>>> = if text == "*" { ":" } else { text }.split(':').map(bound).collect();
    Ok(match bounds.as_deref() {
        Some(&[Some(index)]) => Step::Index(index),
        Some(&[start, end] | &[start, end, None]) => Step::Slice { start: start.unwrap_or(0), end, stride: 1 },
        Some(&[start, end, Some(stride @ 1..)]) => {
            Step::Slice { start: start.unwrap_or(0), end, stride: usize::try_from(stride).unwrap_or(usize::MAX) }
        }
        _ => return Err(wrong),
    })
}

fn filter(cursor: &mut Cursor<'_>) -> Parse<Step> {
    let left = operand(cursor)?;
    let comparison = cursor.eat_any(&Comparison::WRITTEN[..6]);
    let test = comparison.map(|comparison| operand(cursor).map(|right| (comparison, right))).transpose()?;
    if !cursor.eat(")]") {
        return Err(cursor.expected(if test.is_some() { "`)]`" } else { "==, !=, <, > or `)]`" }));
    }
    Ok(Step::Filter(left, test))
}

fn operand(cursor: &mut Cursor<'_>) -> Parse<Operand> {
    cursor.skip_space();
    let unquoted =
        cursor.mistake("expected @.field, a number, a boolean or a string in quotes; did a shell take them?");
    let operand = if let Some(text) = cursor.quoted()? {
        Operand::Text(text)
    } else if cursor.eat("@") || cursor.rest().starts_with('.') {
        Operand::Path(Path(steps(cursor)?))
    } else {
        Operand::Scalar(Scalar::written(cursor.word(")=!<>")).ok_or(unquoted)?)
    };
    cursor.skip_space();
    Ok(operand)
}

//! Label selectors whose keys are GJSON paths.

use crate::Finding;
use crate::cursor::{Comparison, Cursor, Parse};
use crate::gjson::{self, Path};
use crate::workflows::Quorum;
use kubehale_rule_expression::Mistake;
use kubehale_rule_expression::text::{clipped, one_line};
use kubehale_sdk::Json;

pub struct Selector(Vec<Requirement>);

struct Requirement {
    /// As messages show it.
    text: String,
    path: Path,
    test: Test,
    is_negated: bool,
}

enum Test {
    Exists,
    OneOf(Vec<String>),
    Integer(Comparison, i64),
}

impl Selector {
    pub fn parse(source: &str) -> Parse<Self> {
        let (mut cursor, mut requirements) = (Cursor::new(source, 0), Vec::new());
        while requirements.is_empty() || cursor.eat(",") {
            cursor.skip_space();
            requirements.push(Requirement::parse(&mut cursor)?);
            cursor.skip_space();
        }
        if cursor.rest().is_empty() { Ok(Self(requirements)) } else { Err(cursor.expected("a comma")) }
    }

    /// Names the requirements that settle the answer, or all if none does alone.
    pub fn test(&self, object: Json<'_>, quorum: Quorum) -> Finding {
        let findings: Vec<Finding> = self.0.iter().map(|requirement| requirement.test(object)).collect();
        let holds = match quorum {
            Quorum::All => findings.iter().all(|finding| finding.holds),
            Quorum::Any => findings.iter().any(|finding| finding.holds),
        };
        let telling: Vec<&str> = findings.iter().filter(|one| one.holds == holds).map(|one| &*one.why).collect();
        Finding { holds, why: telling.join("; ") }
    }
}

impl Requirement {
    fn parse(cursor: &mut Cursor<'_>) -> Parse<Self> {
        let start = cursor.at;
        let is_absent = cursor.eat("!");
        cursor.skip_space();
        let path = Path::parse(cursor)?;
        cursor.skip_space();
        let (test, is_negated) = if is_absent || cursor.rest().is_empty() || cursor.rest().starts_with(',') {
            (Test::Exists, is_absent)
        } else if let Some(is_negated) = cursor.eat_any(&[("in", false), ("notin", true)]) {
            (Test::OneOf(values(cursor)?), is_negated)
        } else {
            let comparison = cursor.eat_any(&Comparison::WRITTEN);
            let comparison = comparison.ok_or_else(|| cursor.expected("==, !=, <, >, in, notin or a comma"))?;
            cursor.skip_space();
            let (at, value) = (cursor.at, value(cursor)?);
            match comparison {
                Comparison::Equal | Comparison::NotEqual => {
                    (Test::OneOf(vec![value]), comparison == Comparison::NotEqual)
                }
                _ => {
                    let no_integer = |_| Mistake::new(at, "`<` and `>` compare with an integer; for more, use jq:");
                    (Test::Integer(comparison, value.parse().map_err(no_integer)?), false)
                }
            }
        };
        Ok(Self { text: one_line(cursor.since(start)), path, test, is_negated })
    }

    fn test(&self, object: Json<'_>) -> Finding {
        let found = self.path.get(object);
        let matches = found.as_deref().map(gjson::text).is_some_and(|text| match &self.test {
            Test::Exists => true,
            Test::OneOf(values) => values.iter().any(|value| *value == text),
            Test::Integer(comparison, bound) => text.parse().is_ok_and(|number| comparison.holds(&number, bound)),
        });
        let holds = matches != self.is_negated;
        let answer = if holds { "` is true: the value is " } else { "` is false: the value is " };
        Finding { holds, why: ["`", &self.text, answer, &clipped(found.as_deref().unwrap_or("not set"))].concat() }
    }
}

/// As in a label selector, it may be empty.
fn value(cursor: &mut Cursor<'_>) -> Parse<String> {
    Ok(cursor.quoted()?.unwrap_or_else(|| cursor.word(",()=!<>&|\"'").into()))
}

fn values(cursor: &mut Cursor<'_>) -> Parse<Vec<String>> {
    cursor.skip_space();
    cursor.expect("(")?;
    let mut values = Vec::new();
    while values.is_empty() || cursor.eat(",") {
        cursor.skip_space();
        values.push(value(cursor)?);
        cursor.skip_space();
    }
    cursor.expect(")").map(|()| values)
}

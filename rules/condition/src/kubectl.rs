//! What `kubectl wait --for` takes: `condition=…` and `jsonpath=…`.

use crate::Finding;
use crate::cursor::{Cursor, Parse};
use crate::jsonpath::{Miss, Path};
use kubehale_rule_expression::text::{clipped, one_line};
use kubehale_rule_expression::{Mistake, float};
use kubehale_sdk::{Json, Verdict};

/// Each expression's text and meaning. All must hold.
pub struct Waits(Vec<(String, Wait)>);

enum Wait {
    Condition { kind: String, status: String },
    JsonPath { path: Path, value: Option<String> },
}

const JSONPATH: &str = "jsonpath=";

impl Waits {
    pub fn parse(sources: Vec<String>) -> Result<Self, String> {
        let parsed = sources.into_iter().enumerate().map(|(index, source)| match Wait::parse(&source) {
            Ok(wait) => Ok((source, wait)),
            Err(mistake) => Err(placed(index, &source, mistake)),
        });
        parsed.collect::<Result<_, _>>().map(Self)
    }

    pub fn judge(&self, object: Json<'_>) -> Result<Verdict, String> {
        let (mut met, mut unmet) = (Vec::new(), Vec::new());
        for (index, (source, wait)) in self.0.iter().enumerate() {
            let Finding { holds, why } = match wait {
                Wait::Condition { kind, status } => condition(object, kind, status),
                Wait::JsonPath { path, value } => json_path(object, path, value.as_deref())
                    .map_err(|message| placed(index, source, Mistake::new(JSONPATH.len(), message)))?,
            };
            let (findings, answer) = if holds { (&mut met, "` is true: ") } else { (&mut unmet, "` is false: ") };
            findings.push(["`", &clipped(source), answer, &why].concat());
        }
        Ok(match unmet.is_empty() {
            true => Verdict::healthy().reason("ConditionMet").message(met.join("; ")),
            false => Verdict::progressing().reason("ConditionNotMet").message(unmet.join("; ")),
        })
    }
}

/// Each expression of the list counts as a line.
fn placed(index: usize, source: &str, Mistake { at, message }: Mistake) -> String {
    let mistake = Mistake::new(index + at, format!("{message} (in `{}`)", one_line(source)));
    mistake.placed("for", &("\n".repeat(index) + &source.replace('\n', " ")))
}

impl Wait {
    fn parse(source: &str) -> Parse<Self> {
        let mut cursor = Cursor::new(source, 0);
        if cursor.eat("condition=") {
            let (kind, status) = cursor.rest().split_once('=').unwrap_or((cursor.rest(), "true"));
            if kind.is_empty() || status.is_empty() {
                return Err(cursor.mistake("write condition=Ready or condition=Ready=false"));
            }
            return Ok(Self::Condition { kind: kind.to_lowercase(), status: status.to_lowercase() });
        }
        if !cursor.eat(JSONPATH) {
            return Err(cursor.mistake("write condition=NAME[=STATUS] or jsonpath={PATH}[=VALUE]"));
        }
        let path = Path::parse(&mut cursor)?;
        if cursor.rest().is_empty() {
            return Ok(Self::JsonPath { path, value: None });
        }
        cursor.expect("=")?;
        match cursor.rest().trim_matches(['\'', '"']) {
            _ if cursor.rest().starts_with('=') => Err(cursor.mistake("write one `=` before the value")),
            "" => Err(cursor.mistake("a value must follow `=`; leave both out to wait for any value")),
            value => Ok(Self::JsonPath { path, value: Some(value.trim().into()) }),
        }
    }
}

/// The first condition of the type counts, unless it is for an older generation.
fn condition(object: Json<'_>, kind: &str, wanted: &str) -> Finding {
    let is_wanted = |condition: &Json<'_>| {
        condition.get("type").text().to_lowercase() == kind && condition.get("status").as_str().is_some()
    };
    let conditions = object.at("status.conditions").items();
    let Some(condition) = conditions.clone().find(is_wanted) else {
        let kinds: Vec<&str> = conditions.map(|condition| condition.get("type").text()).collect();
        let why = match kinds.is_empty() {
            true => "there are no conditions".into(),
            false => format!("the conditions are {}", clipped(&kinds.join(", "))),
        };
        return Finding { holds: false, why };
    };
    let integer = |json: Json<'_>| json.raw().parse::<i64>().ok();
    let observed = integer(condition.get("observedGeneration")).or(integer(object.at("status.observedGeneration")));
    let [kind, status, reason, message] = ["type", "status", "reason", "message"].map(|key| condition.get(key).text());
    if let (Some(observed), Some(generation)) = (observed, integer(object.at("metadata.generation")))
        && observed < generation
    {
        return Finding { holds: false, why: format!("{kind} is for generation {observed}, not {generation}") };
    }
    let mut why = [kind, " is ", status].concat();
    for detail in [reason, message].into_iter().filter(|detail| !detail.is_empty()) {
        why.extend([": ", detail]);
    }
    Finding { holds: status.to_lowercase() == wanted, why }
}

fn json_path(object: Json<'_>, path: &Path, wanted: Option<&str>) -> Result<Finding, String> {
    let found = match path.find(object) {
        Ok(found) => found,
        Err(Miss::NotWritten) => Vec::new(),
        Err(Miss::Wrong(message)) => return Err(message),
    };
    let value = match found[..] {
        [] => return Ok(Finding { holds: false, why: "the value is not set".into() }),
        [value] => value,
        _ => return Err(format!("the path leads to {} values, and must lead to one", found.len())),
    };
    let holds = match wanted {
        Some(wanted) => as_go_prints(value)?.trim() == wanted,
        None => true,
    };
    Ok(Finding { holds, why: ["the value is ", &clipped(value.raw())].concat() })
}

fn as_go_prints(value: Json<'_>) -> Result<String, String> {
    Ok(match (value.raw(), value.as_f64()) {
        (raw, _) if raw.starts_with(['{', '[']) => {
            return Err("the path leads to a list or a map, which cannot be compared with a value".into());
        }
        ("null", _) => "<nil>".into(),
        (raw, Some(number)) if raw.parse::<i64>().is_err() => float::like_go(number),
        _ => value.to_string(),
    })
}

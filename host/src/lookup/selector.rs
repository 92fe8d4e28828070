//! Label selectors, as kubectl writes them.

use crate::json::Json;
use std::fmt;

/// All of its requirements must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct LabelSelector(Vec<Requirement>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Requirement {
    key: String,
    test: Test,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Test {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

/// Bounds what a rule can make the host compare for each object.
const MAX_BYTES: usize = 4096;

impl LabelSelector {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut in_set = false;
        let parts = text.split(|c| {
            in_set = c == '(' || (in_set && c != ')');
            c == ',' && !in_set
        });
        let requirements = (text.len() <= MAX_BYTES).then(|| parts.map(Requirement::parse).collect()).flatten();
        requirements.map(Self).ok_or_else(|| {
            format!(
                "{:?} is not a label selector; write it like app=web,tier in (a,b),!canary",
                crate::text::clip(text, 200)
            )
        })
    }

    pub(crate) fn matches(&self, labels: Json<'_>) -> bool {
        self.0.iter().all(|Requirement { key, test }| {
            let label = Some(labels.get(key)).filter(|label| label.exists()).map(Json::scalar);
            let number = || label.as_ref()?.parse::<i64>().ok();
            match test {
                Test::Exists => label.is_some(),
                Test::Absent => label.is_none(),
                Test::In(values) => label.is_some_and(|label| values.iter().any(|value| *value == label)),
                Test::NotIn(values) => label.is_none_or(|label| values.iter().all(|value| *value != label)),
                Test::Above(bound) => number().is_some_and(|number| number > *bound),
                Test::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }

    /// Each key that a match must have, with the values that it may have there.
    pub(crate) fn required_labels(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0.iter().filter_map(|requirement| match &requirement.test {
            Test::In(values) => Some((requirement.key.as_str(), values.as_slice())),
            _ => None,
        })
    }
}

impl Requirement {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(key) = text.strip_prefix('!') {
            return Some(Self { key: word(key).filter(|key| !key.is_empty())?, test: Test::Absent });
        }
        let (key, rest) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
        let rest = rest.trim_start();
        let set = |values: &str| {
            let mut values: Vec<String> =
                values.trim().strip_prefix('(')?.strip_suffix(')')?.split(',').map(word).collect::<Option<_>>()?;
            values.sort();
            values.dedup();
            Some(values)
        };
        let operator =
            ["==", "=", "!=", ">", "<", "in", "notin", ""].into_iter().find(|operator| rest.starts_with(operator))?;
        let operand = &rest[operator.len()..];
        let test = match operator {
            "=" | "==" => Test::In(vec![word(operand)?]),
            "!=" => Test::NotIn(vec![word(operand)?]),
            ">" => Test::Above(operand.trim().parse().ok()?),
            "<" => Test::Below(operand.trim().parse().ok()?),
            "in" => Test::In(set(operand)?),
            "notin" => Test::NotIn(set(operand)?),
            _ => operand.is_empty().then_some(Test::Exists)?,
        };
        (!key.is_empty()).then(|| Self { key: key.into(), test })
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | '/')
}

fn word(text: &str) -> Option<String> {
    text.trim().chars().all(is_word).then(|| text.trim().to_owned())
}

impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Requirement { key, test }) in self.0.iter().enumerate() {
            f.write_str(if index > 0 { "," } else { "" })?;
            match test {
                Test::Exists => write!(f, "{key}"),
                Test::Absent => write!(f, "!{key}"),
                Test::In(values) if values.len() == 1 => write!(f, "{key}={}", values[0]),
                Test::NotIn(values) if values.len() == 1 => write!(f, "{key}!={}", values[0]),
                Test::In(values) => write!(f, "{key} in ({})", values.join(",")),
                Test::NotIn(values) => write!(f, "{key} notin ({})", values.join(",")),
                Test::Above(bound) => write!(f, "{key}>{bound}"),
                Test::Below(bound) => write!(f, "{key}<{bound}"),
            }?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LABELS: Json<'static> = Json(r#"{"app":"web","example.com/tier":"2","empty":""}"#);

    #[test]
    fn selectors_mean_what_they_mean_to_kubectl() {
        let matching =
            ["", "app", "app=web", " app == web ", "app!=db", "no!=x", "!no", "app in (db, web)", "no notin (x)"];
        for text in matching.into_iter().chain(["empty=", "example.com/tier>1,example.com/tier<3", "app in(web),empty"])
        {
            let selector = LabelSelector::parse(text).unwrap();
            assert!(selector.matches(LABELS), "{text}");
            assert_eq!(LabelSelector::parse(&selector.to_string()).unwrap(), selector);
        }
        for text in ["no", "!app", "app=db", "app=web,no", "app notin (web)", "no=", "app>1", "no in (x)"] {
            assert!(!LabelSelector::parse(text).unwrap().matches(LABELS), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["=web", "app=web,", "app in web", "app in (web", "app web", "!", "!a=b", "app=a&b", "a>b", "é"] {
            assert!(LabelSelector::parse(text).is_err(), "{text}");
        }
    }
}

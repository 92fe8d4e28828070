//! kubectl's dialect of JSONPath.

mod parse;

use crate::cursor::Comparison;
use kubehale_rule_expression::text::clipped;
use kubehale_sdk::Json;

pub struct Path(Vec<Step>);

enum Step {
    Field(String),
    /// `.*`.
    Children,
    /// `..`: each list and map that holds anything, from here down.
    Descend,
    Index(i64),
    Slice {
        start: i64,
        end: Option<i64>,
        stride: usize,
    },
    Union(Vec<Path>),
    /// `[?(…)]`, which without a comparison asks whether the operand exists.
    Filter(Operand, Option<(Comparison, Operand)>),
}

enum Operand {
    Path(Path),
    Text(String),
    Scalar(Scalar<'static>),
}

/// What a filter can compare, each only with its own kind.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Scalar<'a> {
    Text(&'a str),
    Int(i64),
    Float(f64),
    Bool(bool),
}

/// Why a path cannot be followed.
pub enum Miss {
    /// A list is null or still too short.
    NotWritten,
    Wrong(String),
}

type Found<'a> = Result<Vec<Json<'a>>, Miss>;

impl Path {
    pub fn find<'a>(&self, json: Json<'a>) -> Found<'a> {
        let mut values = vec![json];
        for step in &self.0 {
            let mut found = Vec::new();
            for value in values {
                step.find(value, &mut found)?;
            }
            values = found;
        }
        Ok(values)
    }
}

fn children(json: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    json.items().chain(json.entries().map(|(_, value)| value))
}

fn elements(json: Json<'_>) -> Found<'_> {
    match json.raw().starts_with('[') || !json.exists() {
        true => Ok(json.items().collect()),
        false => Err(Miss::Wrong(format!("{} is not a list", clipped(json.raw())))),
    }
}

impl Step {
    fn find<'a>(&self, json: Json<'a>, found: &mut Vec<Json<'a>>) -> Result<(), Miss> {
        match self {
            Self::Field(name) => found.extend(Some(json.get(name)).filter(|member| !member.raw().is_empty())),
            Self::Children => found.extend(children(json)),
            Self::Descend => {
                let mut pending = vec![json];
                while let Some(value) = pending.pop() {
                    found.extend(children(value).next().map(|_| value));
                    pending.extend(children(value));
                }
            }
            Self::Index(_) | Self::Slice { .. } if !json.exists() => {}
            Self::Index(index) => {
                let items = elements(json)?;
                found.push(*items.get(position(*index, items.len())?).ok_or(Miss::NotWritten)?);
            }
            Self::Slice { start, end, stride } => {
                let items = elements(json)?;
                let end = end.map_or(Ok(items.len()), |end| position(end, items.len()))?;
                let slice = items.get(position(*start, items.len())?..end).ok_or(Miss::NotWritten)?;
                found.extend(slice.iter().step_by(*stride));
            }
            Self::Union(paths) => {
                for path in paths {
                    found.extend(path.find(json)?);
                }
            }
            Self::Filter(left, test) => {
                for element in elements(json)? {
                    if passes(left, test.as_ref(), element)? {
                        found.push(element);
                    }
                }
            }
        }
        Ok(())
    }
}

/// A negative index counts from the end.
fn position(index: i64, length: usize) -> Result<usize, Miss> {
    usize::try_from(if index < 0 { index + length as i64 } else { index }).map_err(|_| Miss::NotWritten)
}

fn passes(left: &Operand, test: Option<&(Comparison, Operand)>, element: Json<'_>) -> Result<bool, Miss> {
    let Some((comparison, right)) = test else {
        let Operand::Path(path) = left else { return Ok(true) };
        return Ok(path.find(element).is_ok_and(|found| !found.is_empty()));
    };
    let (Some(left), Some(right)) = (left.scalar(element)?, right.scalar(element)?) else { return Ok(false) };
    if left.kind() != right.kind() {
        return Err(Miss::Wrong(format!("the filter compares {} with {}", left.kind(), right.kind())));
    }
    if matches!(left, Scalar::Bool(_)) && !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
        return Err(Miss::Wrong("the filter asks for the order of booleans".into()));
    }
    Ok(comparison.holds(&left, &right))
}

impl Operand {
    fn scalar<'a>(&'a self, element: Json<'a>) -> Result<Option<Scalar<'a>>, Miss> {
        let found = match self {
            Self::Text(text) => return Ok(Some(Scalar::Text(text))),
            Self::Scalar(scalar) => return Ok(Some(*scalar)),
            Self::Path(path) => path.find(element)?,
        };
        match found[..] {
            [] => Ok(None),
            [value] if !value.exists() => Err(Miss::NotWritten),
            [value] => match value.as_str().map(Scalar::Text).or_else(|| Scalar::written(value.raw())) {
                Some(scalar) => Ok(Some(scalar)),
                None => Err(Miss::Wrong("the filter compares a list or a map".into())),
            },
            _ => Err(Miss::Wrong("the filter compares several values at once".into())),
        }
    }
}

impl Scalar<'_> {
    /// A number or a boolean.
    fn written(text: &str) -> Option<Self> {
        let float = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Float);
        text.parse().map(Self::Bool).ok().or_else(|| text.parse().map(Self::Int).ok()).or_else(float)
    }

    fn kind(self) -> &'static str {
        match self {
            Self::Text(_) => "a string",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Bool(_) => "a boolean",
        }
    }
}

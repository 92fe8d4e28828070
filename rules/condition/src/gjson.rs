//! GJSON paths.
//!
//! The `gjson` crate takes any text for a path, so it could not point at a mistake, and after a
//! miss it goes on to match keys at the wrong depth.

mod modifier;
mod parse;
mod query;
mod raw;

pub use raw::text;

use kubehale_sdk::Json;
use modifier::Modifier;
use query::Query;

pub struct Path(Vec<Step>);

enum Step {
    /// A member's name, or an element's index.
    Key(String),
    /// The first member whose name fits a pattern with `*` or `?`.
    Pattern(String),
    /// `#` at the end of a path or before a pipe.
    Count,
    /// `#(…)`.
    First(Query),
    /// `#.then` or `#(…)#.then`: a list of what `then` finds in each element, up to the next pipe.
    Each {
        query: Option<Query>,
        then: Path,
    },
    Modifier(Modifier),
    /// `@dig:path`.
    Dig(Path),
    /// `[a,b]`.
    List(Vec<Path>),
    /// `{a,"name":b}`, with each name as JSON.
    Map(Vec<(String, Path)>),
    /// `!true`.
    Literal(String),
}

impl Path {
    /// The JSON text of what the path leads to.
    pub fn get(&self, mut object: Json<'_>) -> Option<String> {
        // The SDK's index saves scanning for the plain keys that most paths consist of.
        let mut steps = &self.0[..];
        while let ([Step::Key(key), rest @ ..], true) = (steps, object.raw().starts_with('{')) {
            (object, steps) = (object.get(key), rest);
        }
        follow(steps, Some(object.raw()).filter(|json| !json.is_empty())?)
    }

    fn follow(&self, json: &str) -> Option<String> {
        follow(&self.0, json)
    }
}

fn follow(steps: &[Step], json: &str) -> Option<String> {
    let [step, rest @ ..] = steps else { return Some(json.into()) };
    let is_list = json.starts_with('[');
    let built = match step {
        Step::Key(key) if is_list => {
            let index = key.parse().ok().filter(|_| !key.starts_with('+'))?;
            return follow(rest, raw::items(json).nth(index)?);
        }
        Step::Key(key) => return follow(rest, raw::entries(json).find(|(name, _)| text(name) == *key)?.1),
        Step::Pattern(pattern) => {
            let mut fitting = raw::entries(json).filter(|(name, _)| query::fits(pattern, &text(name)));
            return fitting.find_map(|(_, member)| follow(rest, member));
        }
        Step::First(query) => return follow(rest, raw::items(json).find(|item| query.matches(item))?),
        Step::Count | Step::Each { .. } if !is_list => return None,
        Step::Count => raw::items(json).count().to_string(),
        Step::Each { query, then } => {
            let chosen = raw::items(json).filter(|item| query.as_ref().is_none_or(|query| query.matches(item)));
            raw::list(chosen.filter_map(|item| then.follow(item)))
        }
        Step::Modifier(modifier) => modifier.apply(json)?,
        Step::Dig(path) => {
            let (mut found, mut pending) = (Vec::new(), vec![json]);
            while let Some(value) = pending.pop() {
                found.extend(path.follow(value));
                let start = pending.len();
                pending.extend(raw::values(value));
                pending[start..].reverse();
            }
            raw::list(found)
        }
        Step::List(paths) => raw::list(paths.iter().filter_map(|path| path.follow(json))),
        Step::Map(paths) => raw::map(paths.iter().filter_map(|(name, path)| Some((&**name, path.follow(json)?)))),
        Step::Literal(literal) => literal.clone(),
    };
    follow(rest, &built)
}

//! Conditions in jq, run by jaq.

mod input;
mod library;
mod regex;

use crate::Finding;
use crate::cursor::Parse;
use crate::workflows::Quorum;
use input::Reach;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Filter, ValT, Vars, compile};
use jaq_json::Val;
use kubehale_rule_expression::Mistake;
use kubehale_rule_expression::text::{clipped, one_line};
use kubehale_sdk::Json;

type Data = jaq_core::data::JustLut<Val>;

pub struct Jq {
    filter: Filter<Data>,
    reach: Reach,
    /// Where the program starts in its condition. jaq tells no place for an error at run time.
    start: usize,
    /// As messages show it.
    text: String,
    /// The plain paths in the program, such as `status.phase`, whose values a message gives.
    paths: Vec<String>,
    pub reads_clock: bool,
}

impl Jq {
    pub fn parse(source: &str, start: usize) -> Parse<Self> {
        let code = source[start..].trim_end();
        let mistake = |part: &str, message: String| {
            let offset = part.as_ptr().addr().wrapping_sub(code.as_ptr().addr());
            Mistake::new(start + offset.min(code.len()), message)
        };
        let expected = |what: &str, found: &str| match found.split_whitespace().next() {
            Some(word) => mistake(found, format!("expected {what}, found `{}`", clipped(word))),
            None => Mistake::new(start + code.len(), format!("expected {what}, but the expression ends")),
        };
        // A selector takes `=` for `==`. In jq it assigns, and gives the object, which is true.
        let after_path = code.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._ ".contains(c));
        if code.starts_with('.') && after_path.starts_with('=') && !after_path.starts_with("==") && !code.contains('|')
        {
            return Err(mistake(after_path, "`=` assigns in jq; write `==` to compare".into()));
        }
        let arena = Arena::default();
        let modules = Loader::new(library::definitions()).load(&arena, File { code, path: () });
        let modules = modules.map_err(|errors| match &errors[0].1 {
            load::Error::Io(imports) => mistake(imports[0].0, "a condition cannot import modules".into()),
            load::Error::Lex(errors) => expected(errors[0].0.as_str(), errors[0].1),
            load::Error::Parse(errors) => expected(errors[0].0.as_str(), errors[0].1),
        })?;
        let filter = Compiler::default().with_funs(library::natives()).compile(modules).map_err(|errors| {
            let (name, undefined) = &errors[0].1[0];
            let arity = if let compile::Undefined::Filter(arity) = undefined { format!("/{arity}") } else { "".into() };
            mistake(name, format!("there is no {} `{}{arity}`", undefined.as_str(), clipped(name)))
        })?;

        let words = || code.split(|c: char| !c.is_ascii_alphanumeric() && !"._$".contains(c));
        let is_from_root = |word: &&str| [".status.", ".spec.", ".metadata."].iter().any(|top| word.starts_with(top));
        let mut paths: Vec<String> = Vec::new();
        for path in words().filter(is_from_root).map(|word| word.trim_matches('.')) {
            if !paths.iter().any(|known| known == path) {
                paths.push(path.into());
            }
        }
        Ok(Self {
            filter,
            reach: Reach::of(code),
            start,
            text: one_line(code),
            paths,
            reads_clock: words().any(|word| word == "now"),
        })
    }

    /// As in jq, all but `false` and `null` is true. With no result at all, the condition is false.
    /// Also tells whether the program ran to its end, and did not stop at a field that is not set.
    pub fn test(&self, object: Json<'_>, quorum: Quorum) -> Parse<(Finding, bool)> {
        let broke = |message: &str| Mistake::new(self.start, clipped(message));
        let context = Ctx::<Data>::new(&self.filter.lut, Vars::new([]));
        let (mut holds, mut answer, mut is_told) = (false, "gives no result".to_owned(), true);
        for result in self.filter.id.run((context, self.reach.convert(object))) {
            match result.map_err(|exception| exception.get_err().map(|error| error.to_string())) {
                Ok(value) => {
                    holds = value.as_bool();
                    answer = ["is ", &clipped(&value.to_string())].concat();
                }
                Err(Ok(error)) if is_about_null(&error) => {
                    (holds, answer) = (false, format!("reads a field that is not set ({})", clipped(&error)));
                    is_told = false;
                    break;
                }
                Err(Ok(error)) => return Err(broke(&error)),
                Err(Err(_)) => return Err(broke("the program halted")),
            }
            if holds == (quorum == Quorum::Any) {
                break;
            }
        }
        let mut why = ["`", &self.text, "` ", &answer].concat();
        for (index, path) in self.paths.iter().enumerate() {
            why.extend([if index == 0 { ": " } else { ", " }, path]);
            match object.at(path).raw() {
                "" => why.push_str(" is not set"),
                json => why.extend([" = ", &clipped(json)]),
            }
        }
        Ok((Finding { holds, why }, is_told))
    }
}

/// What jq makes of a field that is not written yet. jaq's errors have only their text to go by.
fn is_about_null(error: &str) -> bool {
    error.starts_with("cannot use null as ")
        || error.strip_prefix("cannot calculate ").is_some_and(|sum| sum.starts_with("null ") || sum.ends_with(" null"))
}

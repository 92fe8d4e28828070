//! Gives jq only the parts of an object that its program can reach, since converting an object
//! costs more than running most programs on it.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;
use jaq_json::{Map, Val};
use kubehale_sdk::Json;

/// The parts of a value that a program can reach.
pub enum Reach {
    Whole,
    Members(Vec<(String, Reach)>),
}

impl Reach {
    /// The whole object, unless the program plainly takes it only by named fields.
    pub fn of(code: &str) -> Self {
        let mut reach = Self::Members(Vec::new());
        let program = jaq_core::load::parse(code, |parser| parser.term());
        program.and_then(|program| reach.add_term(&program)).map_or(Self::Whole, |()| reach)
    }

    /// For a term whose input is the object. Nothing if it may look at all of it, or pass it on.
    fn add_term(&mut self, term: &Term<&str>) -> Option<()> {
        match term {
            Term::Num(_) | Term::Var(_) | Term::Arr(None) => Some(()),
            Term::Arr(Some(inner)) | Term::Neg(inner) => self.add_term(inner),
            Term::Str(_, parts) => parts.iter().try_for_each(|part| match part {
                StrPart::Term(inner) => self.add_term(inner),
                _ => Some(()),
            }),
            Term::BinOp(left, operator, right) => match operator {
                BinaryOp::Pipe(None) => self.add_term(left),
                BinaryOp::Pipe(Some(Pattern::Var(_)))
                | BinaryOp::Comma
                | BinaryOp::Alt
                | BinaryOp::Or
                | BinaryOp::And
                | BinaryOp::Math(_)
                | BinaryOp::Cmp(_) => self.add_term(left).and(self.add_term(right)),
                _ => None,
            },
            Term::Call(name, arguments) => match (*name, &arguments[..]) {
                ("true" | "false" | "null" | "now" | "empty", []) => Some(()),
                ("any" | "all", [source, _]) | ("first" | "last" | "isempty", [source]) => self.add_term(source),
                _ => None,
            },
            Term::Path(start, path) => {
                let parts = || path.0.iter().map(|(part, _)| part);
                // A subscript is evaluated on the term's input, not on what it indexes.
                parts().try_for_each(|part| match part {
                    Part::Index(index) => self.add_term(index),
                    Part::Range(from, to) => from.iter().chain(to).try_for_each(|bound| self.add_term(bound)),
                })?;
                let Term::Id = **start else { return self.add_term(start) };
                self.add_path(&parts().map_while(plain_key).collect::<Vec<_>>());
                Some(())
            }
            _ => None,
        }
    }

    fn add_path(&mut self, keys: &[&str]) {
        let (Self::Members(members), [key, rest @ ..]) = (&mut *self, keys) else {
            *self = Self::Whole;
            return;
        };
        let at = members.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
            members.push(((*key).into(), Self::Members(Vec::new())));
            members.len() - 1
        });
        members[at].1.add_path(rest);
    }

    pub fn convert(&self, json: Json<'_>) -> Val {
        let raw = json.raw();
        let string = |text: &str| Val::from(text.to_owned());
        match (self, raw.as_bytes().first()) {
            (Self::Members(members), Some(b'{')) => {
                let found = members.iter().map(|(key, reach)| (key, reach, json.get(key)));
                let present = found.filter(|(_, _, member)| !member.raw().is_empty());
                Val::obj(present.map(|(key, reach, member)| (string(key), reach.convert(member))).collect())
            }
            (_, Some(b'{')) => {
                let mut map = Map::with_capacity_and_hasher(json.entries().count(), Default::default());
                map.extend(json.entries().map(|(key, member)| (string(key), Self::Whole.convert(member))));
                Val::obj(map)
            }
            (_, Some(b'[')) => json.items().map(|item| Self::Whole.convert(item)).collect(),
            (_, Some(b'"')) => string(json.text()),
            _ => jaq_json::read::parse_single(raw.as_bytes()).unwrap_or_default(),
        }
    }
}

fn plain_key<'s>(part: &Part<Term<&'s str>>) -> Option<&'s str> {
    let Part::Index(Term::Str(None, pieces)) = part else { return None };
    if let [StrPart::Str(key)] = pieces[..] { Some(key) } else { None }
}

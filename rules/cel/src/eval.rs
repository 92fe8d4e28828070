//! Evaluates a parsed expression over one object.

use crate::fault::{Evaluated, Fault};
use crate::reads::{Read, Reads};
use crate::syntax::{Expr, Op};
use crate::value::{self, List, Map, Text, Value};
use kubehale_sdk::Json;
use std::rc::Rc;

pub struct Evaluator<'a> {
    object: Json<'a>,
    /// The variables of the macros around the current place, innermost last.
    pub variables: Vec<(&'a str, Value<'a>)>,
    pub reads: Reads<'a>,
}

impl<'a> Evaluator<'a> {
    pub fn new(object: Json<'a>) -> Self {
        Self { object, variables: Vec::new(), reads: Reads::default() }
    }

    pub fn eval(&mut self, expr: &'a Expr) -> Evaluated<'a> {
        let Expr { at, ref args, .. } = *expr;
        match &expr.op {
            Op::Literal(value) => Ok(value.clone()),
            Op::Name(name) => self.name(at, name),
            Op::Field { name, is_optional } => {
                let target = self.eval(&args[0])?;
                self.select(at, &target, Value::String(Text::Read(name)), *is_optional)
            }
            Op::Index { is_optional } => {
                let target = self.eval(&args[0])?;
                if matches!(target, Value::Optional(None)) {
                    return Ok(target);
                }
                let key = self.eval(&args[1])?;
                self.select(at, &target, key, *is_optional)
            }
            Op::Has(name) => {
                let target = self.eval(&args[0])?;
                let found = self.select(at, &target, Value::String(Text::Read(name)), true)?;
                Ok(Value::Bool(matches!(found, Value::Optional(Some(_)))))
            }
            Op::List(optional) => self.list(optional, args),
            Op::Map(optional) => self.map(optional, args),
            Op::Logic { settled_by } => self.logic(*settled_by, args),
            Op::Choice => {
                let branch = if self.truth(&args[0])? { &args[1] } else { &args[2] };
                self.eval(branch)
            }
            Op::Binary(operator) => {
                let operands = [self.operand(&args[0])?, self.operand(&args[1])?];
                let outcome = operator.apply(&operands[0], &operands[1]);
                outcome.map_err(|fault| fault.in_call(at, operator.symbol(), &operands))
            }
            Op::Call(function) => {
                let args = args.iter().map(|arg| self.operand(arg)).collect::<Result<Vec<_>, _>>()?;
                function.call(&args).map_err(|fault| fault.in_call(at, function.name, &args))
            }
            Op::Matches(regex) => match self.eval(&args[0])? {
                Value::String(text) => Ok(Value::Bool(regex.is_match(&text))),
                other => Err(Fault::NoOverload.in_call(at, "matches", &[other])),
            },
            Op::Fallback { unwraps } => self.fallback(*unwraps, args),
            Op::Fold { fold, variable } => self.fold(at, *fold, variable, args),
        }
    }

    pub fn truth(&mut self, expr: &'a Expr) -> Evaluated<'a, bool> {
        match self.eval(expr)? {
            Value::Bool(truth) => Ok(truth),
            other => Err(Fault::Invalid(format!("this is {}, not a bool", other.described())).at(expr.at)),
        }
    }

    /// A list or map counts as read only where it is used whole, not where a path leads through it.
    fn operand(&mut self, expr: &'a Expr) -> Evaluated<'a> {
        let value = self.eval(expr)?;
        if let Some(json) = value.source() {
            self.reads.note(Read::Present(json));
        }
        Ok(value)
    }

    fn read(&mut self, json: Json<'a>) -> Value<'a> {
        let value = Value::read(json);
        if value.source().is_none() {
            self.reads.note(Read::Present(json));
        }
        value
    }

    fn name(&mut self, at: usize, name: &'a str) -> Evaluated<'a> {
        if let Some((_, value)) = self.variables.iter().rfind(|(variable, _)| *variable == name) {
            return Ok(value.clone());
        }
        if let Some(field) = value::member(self.object, name) {
            return Ok(self.read(field));
        }
        let named_type = value::TYPES.iter().find(|known| **known == name).map(|name| Value::Type(name));
        named_type.ok_or_else(|| {
            let absent = Read::Absent(Some(self.object), Value::String(Text::Read(name)));
            self.reads.note(absent.clone());
            Fault::NotWritten(absent).at(at)
        })
    }

    fn select(&mut self, at: usize, target: &Value<'a>, key: Value<'a>, is_optional: bool) -> Evaluated<'a> {
        let found = match (target, &key) {
            (Value::Map(Map::Read(json)), Value::String(key)) => value::member(*json, key).map(|json| self.read(json)),
            (Value::Map(map), _) => map.get(&key),
            (Value::List(list), _) if key.float().is_some_and(|index| index.fract() == 0.0) => {
                let index = key.float().filter(|index| *index >= 0.0).map_or(usize::MAX, |index| index as usize);
                match list {
                    List::Read(json) => json.items().nth(index).map(|json| self.read(json)),
                    List::Built(items) => items.get(index).cloned(),
                }
            }
            (Value::Optional(Some(inner)), _) => return self.select(at, inner, key, true),
            (Value::Optional(None), _) => return Ok(Value::Optional(None)),
            (Value::Null, _) if !is_optional => {
                return Err(Fault::NotWritten(self.reads.last_null().unwrap_or(Read::Absent(None, key))).at(at));
            }
            _ if is_optional && !matches!(target, Value::List(_)) => None,
            _ => return Err(Fault::Invalid(format!("{} has no {}", target.described(), key.shown())).at(at)),
        };
        let Some(value) = found else {
            let absent = Read::Absent(target.source(), key);
            if target.source().is_some() {
                self.reads.note(absent.clone());
            }
            return if is_optional { Ok(Value::Optional(None)) } else { Err(Fault::NotWritten(absent).at(at)) };
        };
        Ok(if is_optional { Value::optional(Some(value)) } else { value })
    }

    /// A term that settles the answer does so even after one that has an error.
    fn logic(&mut self, settled_by: bool, terms: &'a [Expr]) -> Evaluated<'a> {
        let mut first_error = None;
        for term in terms {
            match self.truth(term) {
                Ok(truth) if truth == settled_by => return Ok(Value::Bool(truth)),
                Ok(_) => {}
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(Value::Bool(!settled_by)), Err)
    }

    pub fn optional(&mut self, expr: &'a Expr) -> Evaluated<'a, Option<Value<'a>>> {
        match self.eval(expr)? {
            Value::Optional(inner) => Ok(inner.map(Rc::unwrap_or_clone)),
            other => Err(Fault::Invalid(format!("this is {}, not an optional", other.described())).at(expr.at)),
        }
    }

    /// As in Flux, a value that is not an optional stands as it is.
    fn fallback(&mut self, unwraps: bool, args: &'a [Expr]) -> Evaluated<'a> {
        match self.eval(&args[0])? {
            Value::Optional(None) => self.eval(&args[1]),
            Value::Optional(Some(inner)) if unwraps => Ok(Rc::unwrap_or_clone(inner)),
            other => Ok(other),
        }
    }

    fn element(&mut self, expr: &'a Expr, is_optional: bool) -> Evaluated<'a, Option<Value<'a>>> {
        if is_optional { self.optional(expr) } else { self.eval(expr).map(Some) }
    }

    fn list(&mut self, optional: &[bool], elements: &'a [Expr]) -> Evaluated<'a> {
        let mut items = Vec::with_capacity(elements.len());
        for (element, is_optional) in elements.iter().zip(optional) {
            items.extend(self.element(element, *is_optional)?);
        }
        Ok(Value::list(items))
    }

    fn map(&mut self, optional: &[bool], pairs: &'a [Expr]) -> Evaluated<'a> {
        let mut entries: Vec<(Value<'a>, Value<'a>)> = Vec::new();
        for (pair, is_optional) in pairs.chunks(2).zip(optional) {
            let key = self.eval(&pair[0])?;
            if !matches!(key, Value::String(_) | Value::Int(_) | Value::Uint(_) | Value::Bool(_)) {
                return Err(Fault::Invalid(format!("{} cannot be a key", key.described())).at(pair[0].at));
            }
            if entries.iter().any(|(earlier, _)| *earlier == key) {
                return Err(Fault::Invalid(format!("the key {} is repeated", key.shown())).at(pair[0].at));
            }
            entries.extend(self.element(&pair[1], *is_optional)?.map(|value| (key, value)));
        }
        Ok(Value::Map(Map::Built(Rc::new(entries))))
    }
}

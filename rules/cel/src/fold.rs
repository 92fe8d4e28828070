//! The macros that bind a variable: `all`, `exists`, `filter`, `map` and their like.

use crate::eval::Evaluator;
use crate::fault::{Evaluated, Fault};
use crate::reads::Read;
use crate::syntax::{Expr, Fold};
use crate::value::Value;
use kubehale_sdk::Json;

type Items<'i, 'a> = Box<dyn Iterator<Item = Value<'a>> + 'i>;

impl<'a> Evaluator<'a> {
    pub fn fold(&mut self, at: usize, fold: Fold, variable: &'a str, args: &'a [Expr]) -> Evaluated<'a> {
        let (target, bodies) = (&args[0], &args[1..]);
        if matches!(fold, Fold::OptMap | Fold::OptFlatMap) {
            let Some(inner) = self.optional(target)? else { return Ok(Value::Optional(None)) };
            let result = self.with(variable, inner, |this| this.eval(&bodies[0]))?;
            return Ok(if fold == Fold::OptMap { Value::optional(Some(result)) } else { result });
        }
        let range = self.eval(target)?;
        let items: Items<'_, 'a> = match &range {
            Value::List(list) => list.iter(),
            Value::Map(map) => Box::new(map.iter().map(|(key, _)| key)),
            // Go writes a list that it has not filled yet as null.
            Value::Null => {
                return Err(Fault::NotWritten(self.reads.last_null().unwrap_or(Read::Nothing("a list is null"))).at(at));
            }
            other => return Err(Fault::Invalid(format!("this is {}, not a list", other.described())).at(target.at)),
        };
        // The loop selects nothing from keys or scalars, so nothing else would show them.
        let is_flat = |json: &Json<'_>| json.items().next().is_none_or(|first| !first.raw().starts_with(['{', '[']));
        if let Some(flat) = range.source().filter(is_flat) {
            self.reads.note(Read::Present(flat));
        }
        match (fold, bodies) {
            (Fold::All | Fold::Exists, _) => self.quantify(fold == Fold::Exists, variable, items, &bodies[0]),
            (Fold::Map, [transform]) => self.collect(variable, items, None, Some(transform)).map(Value::list),
            (Fold::ExistsOne, _) => Ok(Value::Bool(self.collect(variable, items, bodies.first(), None)?.len() == 1)),
            _ => self.collect(variable, items, bodies.first(), bodies.get(1)).map(Value::list),
        }
    }

    fn with<T>(&mut self, variable: &'a str, value: Value<'a>, body: impl FnOnce(&mut Self) -> T) -> T {
        self.variables.push((variable, value));
        let result = body(self);
        self.variables.pop();
        result
    }

    /// As with `&&` and `||`, an item that settles the answer does so even after an error.
    fn quantify(&mut self, settled_by: bool, variable: &'a str, items: Items<'_, 'a>, test: &'a Expr) -> Evaluated<'a> {
        let (mut turns, mut first_error) = (self.reads.start_loop(), None);
        for item in items {
            let truth = self.with(variable, item, |this| this.truth(test));
            let settles = matches!(truth, Ok(truth) if truth == settled_by);
            self.reads.end_turn(&mut turns, settles);
            if settles {
                return Ok(Value::Bool(settled_by));
            }
            first_error = first_error.or(truth.err());
        }
        first_error.map_or(Ok(Value::Bool(!settled_by)), Err)
    }

    fn collect(
        &mut self,
        variable: &'a str,
        items: Items<'_, 'a>,
        test: Option<&'a Expr>,
        transform: Option<&'a Expr>,
    ) -> Evaluated<'a, Vec<Value<'a>>> {
        let (mut turns, mut results) = (self.reads.start_loop(), Vec::new());
        for item in items {
            let result = self.with(variable, item.clone(), |this| match test {
                Some(test) if !this.truth(test)? => Ok(None),
                _ => transform.map_or(Ok(item), |transform| this.eval(transform)).map(Some),
            })?;
            self.reads.end_turn(&mut turns, result.is_some());
            results.extend(result);
        }
        Ok(results)
    }
}

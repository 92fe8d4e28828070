//! Tells what a name means where it is called or selected: a macro, a function, a type or a field.

use super::{Parse, literal, node};
use crate::library::{Function, strings};
use crate::syntax::{Expr, Fold, Op};
use crate::value::{self, Value};
use kubehale_rule_expression::Mistake;
use kubehale_rule_expression::text::clipped;

pub fn field(at: usize, target: Expr, name: &str, is_optional: bool) -> Parse {
    let is_protobuf = matches!(&target.op, Op::Field { name, .. } if name == "protobuf")
        && matches!(&target.args[0].op, Op::Name(name) if name == "google");
    match name {
        "Timestamp" if is_protobuf => literal(at, Value::Type(value::TIMESTAMP)),
        "Duration" if is_protobuf => literal(at, Value::Type(value::DURATION)),
        _ => node(at, Op::Field { name: name.into(), is_optional }, vec![target]),
    }
}

pub fn global(at: usize, name: &str, mut args: Vec<Expr>) -> Parse {
    if name != "has" {
        return function(at, name, args);
    }
    match args.pop().filter(|_| args.is_empty()) {
        Some(Expr { at, op: Op::Field { name, is_optional: false }, args, .. }) => node(at, Op::Has(name), args),
        _ => Err(Mistake::new(at, "`has` takes one field of something, as in has(status.phase)")),
    }
}

pub fn method(at: usize, target: Expr, name: &str, mut args: Vec<Expr>) -> Parse {
    if let Op::Name(namespace) = &target.op
        && let Some(function) = Function::named(&[namespace, ".", name].concat())
    {
        return node(target.at, Op::Call(function), args);
    }
    if let Some(fold) = Fold::named(name, args.len()) {
        let first = std::mem::replace(&mut args[0], target);
        let Op::Name(variable) = first.op else {
            return Err(Mistake::new(first.at, format!("`{name}` takes a name first, as in {name}(e, …)")));
        };
        return node(at, Op::Fold { fold, variable }, args);
    }
    if Fold::named(name, 2).is_some() {
        return Err(Mistake::new(at, format!("`{name}` takes a name and an expression, as in {name}(e, …)")));
    }
    args.insert(0, target);
    match (name, args.len()) {
        ("or" | "orValue", 2) => node(at, Op::Fallback { unwraps: name == "orValue" }, args),
        ("or" | "orValue", _) => Err(Mistake::new(at, format!("`{name}` takes one argument"))),
        _ => function(at, &[".", name].concat(), args),
    }
}

fn function(at: usize, name: &str, mut args: Vec<Expr>) -> Parse {
    if let ("matches" | ".matches", [_, Expr { at: pattern_at, op: Op::Literal(Value::String(pattern)), .. }]) =
        (name, &args[..])
    {
        let regex = strings::regex(pattern).map_err(|message| Mistake::new(*pattern_at, message))?;
        args.pop();
        return node(at, Op::Matches(regex), args);
    }
    match Function::named(name) {
        Some(function) => node(at, Op::Call(function), args),
        None => {
            let kind = if name.starts_with('.') { "method" } else { "function" };
            let name = clipped(name.trim_start_matches('.'));
            Err(Mistake::new(at, format!("Flux's CEL has no {kind} `{name}`")))
        }
    }
}

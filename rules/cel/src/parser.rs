//! CEL's grammar, with optional syntax.

mod calls;

use crate::lexer::{self, Kind, Token};
use crate::library::Function;
use crate::operators::Binary;
use crate::syntax::{Expr, Op};
use crate::value::Value;
use kubehale_rule_expression::Mistake;
use kubehale_rule_expression::text::clipped;

/// Brackets within brackets.
const MAX_NESTING: usize = 100;

/// Levels of the tree: each link of `a + b + c` or `a.b.c` is one, those of `&&` and `||` are not.
const MAX_HEIGHT: usize = 250;

/// These can name a field, but not a variable.
const RESERVED: &str =
    "as break const continue else for function if import in let loop package namespace return var void while";

type Parse<T = Expr> = Result<T, Mistake>;

pub fn parse(source: &str) -> Parse {
    let mut parser = Parser { tokens: lexer::tokens(source)?, next: 0, nesting: 0 };
    let tree = parser.expression()?;
    match (&parser.peek().kind, unbound_self(&tree)) {
        (Kind::End, None) => Ok(tree),
        (Kind::End, Some(at)) => {
            Err(Mistake::new(at, "Flux's CEL has no `self`; start at a field, as in status.phase"))
        }
        _ => Err(parser.expected("an operator")),
    }
}

/// The name that a CRD's validation rules give the object. Here it would be a field that is never written.
fn unbound_self(tree: &Expr) -> Option<usize> {
    match &tree.op {
        Op::Name(name) if name == "self" => Some(tree.at),
        Op::Fold { variable, .. } if variable == "self" => unbound_self(&tree.args[0]),
        _ => tree.args.iter().find_map(unbound_self),
    }
}

fn node(at: usize, op: Op, args: Vec<Expr>) -> Parse {
    let height = 1 + args.iter().map(|arg| arg.height).max().unwrap_or(0);
    if height > MAX_HEIGHT {
        return Err(Mistake::new(at, format!("more than {MAX_HEIGHT} operations build on each other here")));
    }
    Ok(Expr { at, height, op, args })
}

fn literal(at: usize, value: Value<'static>) -> Parse {
    node(at, Op::Literal(value), Vec::new())
}

struct Parser<'s> {
    tokens: Vec<Token<'s>>,
    next: usize,
    nesting: usize,
}

impl<'s> Parser<'s> {
    fn peek(&self) -> &Token<'s> {
        &self.tokens[self.next]
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.peek().text == symbol;
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, symbol: &str) -> Parse<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> Mistake {
        let Token { at, text, .. } = *self.peek();
        match text {
            "" => Mistake::new(at, format!("expected {what}, but the expression ends")),
            "and" => Mistake::new(at, "CEL has no `and`; write `&&`"),
            "or" => Mistake::new(at, "CEL has no `or`; write `||`"),
            _ => Mistake::new(at, format!("expected {what}, found `{}`", clipped(text))),
        }
    }

    fn expression(&mut self) -> Parse {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Mistake::new(self.peek().at, format!("this is nested more than {MAX_NESTING} deep")));
        }
        let mut tree = self.logic(true)?;
        let at = self.peek().at;
        if self.eat("?") {
            let then = self.logic(true)?;
            self.expect(":")?;
            tree = node(at, Op::Choice, vec![tree, then, self.expression()?])?;
        }
        self.nesting -= 1;
        Ok(tree)
    }

    fn logic(&mut self, is_or: bool) -> Parse {
        let at = self.peek().at;
        let mut terms = Vec::new();
        while terms.is_empty() || self.eat(if is_or { "||" } else { "&&" }) {
            terms.push(if is_or { self.logic(false)? } else { self.binary(0)? });
        }
        if terms.len() == 1 { Ok(terms.remove(0)) } else { node(at, Op::Logic { settled_by: is_or }, terms) }
    }

    fn binary(&mut self, least_precedence: u8) -> Parse {
        let mut tree = self.unary()?;
        while let Some(operator) = Binary::written(self.peek().text).filter(|op| op.precedence() >= least_precedence) {
            let at = self.peek().at;
            self.next += 1;
            tree = node(at, Op::Binary(operator), vec![tree, self.binary(operator.precedence() + 1)?])?;
        }
        Ok(tree)
    }

    fn unary(&mut self) -> Parse {
        let Token { at, text: sign, .. } = *self.peek();
        let mut count = 0;
        while matches!(sign, "!" | "-") && !self.is_negative_int() && self.eat(sign) {
            count += 1;
        }
        let tree = self.member()?;
        match Function::named(sign).filter(|_| count % 2 == 1) {
            Some(function) => node(at, Op::Call(function), vec![tree]),
            None => Ok(tree),
        }
    }

    fn is_negative_int(&self) -> bool {
        self.peek().text == "-" && matches!(self.tokens[self.next + 1].kind, Kind::Int(_))
    }

    fn member(&mut self) -> Parse {
        let mut tree = self.primary()?;
        loop {
            let at = self.peek().at;
            if self.eat("[") {
                let is_optional = self.eat("?");
                tree = node(at, Op::Index { is_optional }, vec![tree, self.expression()?])?;
                self.expect("]")?;
            } else if self.eat(".") {
                tree = self.selection(tree)?;
            } else {
                return Ok(tree);
            }
        }
    }

    fn selection(&mut self, target: Expr) -> Parse {
        let is_optional = self.eat("?");
        let Token { at, text, .. } = *self.peek();
        if !matches!(self.peek().kind, Kind::Word | Kind::QuotedName) {
            return Err(self.expected("a field's name"));
        }
        self.next += 1;
        if !is_optional && self.eat("(") {
            return calls::method(at, target, text, self.arguments()?);
        }
        calls::field(at, target, text.trim_matches('`'), is_optional)
    }

    fn primary(&mut self) -> Parse {
        let start = self.peek().at;
        let sign: i128 = if self.is_negative_int() && self.eat("-") { -1 } else { 1 };
        // A leading dot asks for the outermost scope, and there are no others.
        if self.eat(".") && !matches!(self.peek().kind, Kind::Word) {
            return Err(self.expected("a name"));
        }
        let Token { at, text, kind } = self.peek().clone();
        if matches!(kind, Kind::End | Kind::QuotedName | Kind::Symbol) && !matches!(text, "(" | "[" | "{") {
            return Err(self.expected("a value"));
        }
        self.next += 1;
        match (kind, text) {
            (Kind::Literal(value), _) => literal(at, value),
            (Kind::Int(magnitude), _) => match i64::try_from(sign * i128::from(magnitude)) {
                Ok(int) => literal(start, Value::Int(int)),
                Err(_) => Err(Mistake::new(start, "this number is out of range")),
            },
            (_, "(") => self.expression().and_then(|tree| self.expect(")").map(|()| tree)),
            (_, "[") => self.aggregate(at, "]"),
            (_, "{") => self.aggregate(at, "}"),
            (_, "true" | "false") => literal(at, Value::Bool(text == "true")),
            (_, "null") => literal(at, Value::Null),
            _ if RESERVED.split(' ').any(|word| word == text) => {
                Err(Mistake::new(at, format!("`{text}` is a reserved word")))
            }
            _ if self.eat("(") => calls::global(at, text, self.arguments()?),
            _ => node(at, Op::Name(text.into()), Vec::new()),
        }
    }

    /// The rest of a list or a map.
    fn aggregate(&mut self, at: usize, closer: &str) -> Parse {
        let (mut optional, mut args) = (Vec::new(), Vec::new());
        while !self.eat(closer) {
            optional.push(self.eat("?"));
            args.push(self.expression()?);
            if closer == "}" {
                self.expect(":")?;
                args.push(self.expression()?);
            }
            if !self.eat(",") {
                self.expect(closer)?;
                break;
            }
        }
        node(at, if closer == "}" { Op::Map(optional) } else { Op::List(optional) }, args)
    }

    /// The rest of a call.
    fn arguments(&mut self) -> Parse<Vec<Expr>> {
        let mut args = Vec::new();
        if self.eat(")") {
            return Ok(args);
        }
        while args.is_empty() || self.eat(",") {
            args.push(self.expression()?);
        }
        self.expect(")").map(|()| args)
    }
}

//! From tokens to a tree of bounded height, so that every later pass may recurse.

use std::ops::Range;

use super::lexer::{Lexer, Token, out_of_range};
use super::{Access, Expr, Kind, is_keyword, macros};
use crate::program::Compiled;
use crate::{CompileError, Environment, Type, Value};

/// The server's limit, in characters.
const LONGEST: usize = 100_000;
/// Less than the server allows. A chain of `&&` or `||` counts as one level.
const DEEPEST: usize = 100;

pub(crate) fn parse(source: &str, environment: Environment<'_>) -> Compiled<Expr> {
    if source.chars().nth(LONGEST).is_some() {
        return Err(CompileError::new(
            &(0..0),
            format!("it has more than {LONGEST} characters"),
        ));
    }
    let mut parser = Parser {
        lexer: Lexer::new(source, environment)?,
        depth: 0,
    };
    let root = parser.expression()?;
    match parser.lexer.token {
        Token::End => Ok(root),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    depth: usize,
}

fn node(kind: Kind, children: Vec<Expr>, span: Range<usize>) -> Compiled<Expr> {
    let height = 1 + children.iter().map(|child| child.height).max().unwrap_or(0);
    if height > DEEPEST {
        return Err(too_deep(&span));
    }
    Ok(Expr {
        kind,
        children,
        span,
        ty: Type::Dyn,
        height,
    })
}

fn call(name: &str, mut children: Vec<Expr>, mut span: Range<usize>) -> Compiled<Expr> {
    let kind = macros::expand(name.to_owned(), &mut children, &mut span)?;
    node(kind, children, span)
}

fn too_deep(span: &Range<usize>) -> Box<CompileError> {
    CompileError::undecided(span, "it is nested too deeply")
}

fn precedence(operator: &str) -> u8 {
    match operator {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" => 3,
        "+" | "-" => 4,
        "*" | "/" | "%" => 5,
        _ => 0,
    }
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbol: &str) -> Compiled<bool> {
        let found = self.lexer.text() == symbol;
        if found {
            self.lexer.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, symbol: &str) -> Compiled<()> {
        if self.eat(symbol)? {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    fn expected(&self, what: &str) -> Box<CompileError> {
        let text = self.lexer.text();
        let found = match self.lexer.token {
            Token::End => {
                return CompileError::new(
                    &self.lexer.span,
                    format!("it ends where {what} should follow"),
                );
            }
            Token::Symbol | Token::Word if text.len() < 40 => format!("`{text}`"),
            _ => "a value".to_owned(),
        };
        let error = CompileError::new(
            &self.lexer.span,
            format!("{found} stands where {what} should be"),
        );
        match text {
            "=" => error.help("compare with `==`"),
            "and" | "&" => error.help("write `&&`"),
            "or" | "|" => error.help("write `||`"),
            _ => error,
        }
    }

    fn word(&mut self) -> Compiled<(&'a str, Range<usize>)> {
        if !matches!(self.lexer.token, Token::Word) {
            return Err(self.expected("a name"));
        }
        let word = (self.lexer.text(), self.lexer.span.clone());
        self.lexer.advance()?;
        Ok(word)
    }

    fn expression(&mut self) -> Compiled<Expr> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(too_deep(&self.lexer.span));
        }
        let mut expr = self.binary(1)?;
        let span = self.lexer.span.clone();
        if self.eat("?")? {
            let then = self.binary(1)?;
            self.expect(":")?;
            expr = node(Kind::Choice, vec![expr, then, self.expression()?], span)?;
        }
        self.depth -= 1;
        Ok(expr)
    }

    fn binary(&mut self, weakest: u8) -> Compiled<Expr> {
        let mut left = self.unary()?;
        while precedence(self.lexer.text()) >= weakest {
            let (operator, span) = (self.lexer.text(), self.lexer.span.clone());
            let is_logical = matches!(operator, "&&" | "||");
            let mut operands = vec![left];
            while (is_logical || operands.len() == 1) && self.eat(operator)? {
                operands.push(self.binary(precedence(operator) + 1)?);
            }
            left = match operator {
                "&&" => node(Kind::And, operands, span)?,
                "||" => node(Kind::Or, operands, span)?,
                _ => call(operator, operands, span)?,
            };
        }
        Ok(left)
    }

    /// Pairs of the same operator cancel out, whatever they are applied to.
    fn unary(&mut self) -> Compiled<Expr> {
        let (operator, span) = (self.lexer.text(), self.lexer.span.clone());
        let mut is_odd = false;
        while matches!(operator, "!" | "-") && self.eat(operator)? {
            is_odd = !is_odd;
        }
        let is_sign = is_odd && operator == "-";
        let is_number = matches!(
            self.lexer.token,
            Token::Integer(_) | Token::Literal(Value::Double(_))
        );
        let primary = self.primary(is_sign)?;
        let operand = self.suffixes(primary)?;
        if is_odd && !(is_sign && is_number) {
            call(operator, vec![operand], span)
        } else {
            Ok(operand)
        }
    }

    fn suffixes(&mut self, mut expr: Expr) -> Compiled<Expr> {
        loop {
            let span = self.lexer.span.clone();
            expr = if self.eat(".")? {
                let access = if self.eat("?")? {
                    Access::Optional
                } else {
                    Access::Plain
                };
                let (name, span) = self.word()?;
                if access == Access::Plain && self.eat("(")? {
                    call(&format!(".{name}"), self.arguments(vec![expr])?, span)?
                } else {
                    node(Kind::Select(name.into(), access), vec![expr], span)?
                }
            } else if self.eat("[")? {
                let name = if self.eat("?")? { "[?]" } else { "[]" };
                let index = self.expression()?;
                self.expect("]")?;
                call(name, vec![expr, index], span)?
            } else if let Some(name) = (self.lexer.text() == "{")
                .then(|| expr.dotted_name())
                .flatten()
            {
                self.message(name, expr.span)?
            } else {
                return Ok(expr);
            };
        }
    }

    fn primary(&mut self, is_negative: bool) -> Compiled<Expr> {
        let span = self.lexer.span.clone();
        let value = match self.lexer.token.clone() {
            Token::Integer(number) => {
                let number = if is_negative {
                    -i128::from(number)
                } else {
                    number.into()
                };
                Value::Int(number.try_into().map_err(|_| out_of_range(&span))?)
            }
            Token::Literal(Value::Double(number)) if is_negative => Value::Double(-number),
            Token::Literal(value) => value,
            Token::Word => return self.name(),
            _ if self.eat(".")? => return self.name(),
            _ if self.eat("(")? => {
                let inner = self.expression()?;
                return self.expect(")").map(|()| inner);
            }
            _ if self.eat("[")? => {
                return node(Kind::List, self.elements("]", &mut |_, _| Ok(false))?, span);
            }
            _ if self.eat("{")? => {
                let key = &mut |parser: &mut Self, children: &mut Vec<Expr>| {
                    children.push(parser.expression()?);
                    Ok(true)
                };
                return node(Kind::Map, self.elements("}", key)?, span);
            }
            _ => return Err(self.expected("a value")),
        };
        self.lexer.advance()?;
        node(Kind::Literal(value), Vec::new(), span)
    }

    fn name(&mut self) -> Compiled<Expr> {
        let (name, span) = self.word()?;
        if is_keyword(name) {
            return Err(
                CompileError::new(&span, format!("`{name}` is a reserved word"))
                    .help("choose another name"),
            );
        }
        if self.eat("(")? {
            return call(name, self.arguments(Vec::new())?, span);
        }
        node(Kind::Name(name.into()), Vec::new(), span)
    }

    fn message(&mut self, name: String, span: Range<usize>) -> Compiled<Expr> {
        self.expect("{")?;
        let mut fields = Vec::new();
        let values = self.elements("}", &mut |parser, _| {
            fields.push(parser.word()?.0.into());
            Ok(true)
        })?;
        node(Kind::Message(name, fields), values, span)
    }

    /// Adds those that follow `(`.
    fn arguments(&mut self, mut arguments: Vec<Expr>) -> Compiled<Vec<Expr>> {
        if !self.eat(")")? {
            arguments.push(self.expression()?);
            while self.eat(",")? {
                arguments.push(self.expression()?);
            }
            self.expect(")")?;
        }
        Ok(arguments)
    }

    /// The contents of a list, map or message. `key` reads what precedes a colon, and says whether there is one.
    fn elements(
        &mut self,
        closer: &str,
        key: &mut dyn FnMut(&mut Self, &mut Vec<Expr>) -> Compiled<bool>,
    ) -> Compiled<Vec<Expr>> {
        let mut children = Vec::new();
        let mut has_more = !self.eat(",")?;
        while has_more && self.lexer.text() != closer {
            let span = self.lexer.span.clone();
            let is_optional = self.eat("?")?;
            if key(self, &mut children)? {
                self.expect(":")?;
            }
            let value = self.expression()?;
            children.push(if is_optional {
                node(Kind::IfPresent, vec![value], span)?
            } else {
                value
            });
            has_more = self.eat(",")?;
        }
        self.expect(closer).map(|()| children)
    }
}

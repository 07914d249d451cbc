//! From text to a tree.

mod lexer;
mod macros;
mod parser;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::macros::Macro;
pub(crate) use self::parser::parse;
use crate::library::Function;
use crate::{Type, Value};

pub(crate) struct Expr {
    pub kind: Kind,
    pub children: Vec<Expr>,
    /// The token that stands for it: an operator, or the name of a field or function.
    pub span: Range<usize>,
    /// Set by the checker.
    pub ty: Type,
    height: usize,
}

pub(crate) enum Kind {
    Literal(Value),
    Name(Arc<str>),
    /// A field of the only child. The checker undoes the name's escapes.
    Select(Arc<str>, Access),
    /// A function or operator. A method's name starts with a dot, and its receiver is the first child. The checker
    /// lists the functions that the arguments may suit.
    Call(String, Vec<&'static Function>),
    And,
    Or,
    /// `condition ? then : otherwise`.
    Choice,
    List,
    /// Keys and values alternate.
    Map,
    /// `Name{field: value}`, with the names of the fields.
    Message(String, Vec<Arc<str>>),
    /// An item or entry marked with `?`, which is left out if its child is an empty optional.
    IfPresent,
    /// With its variables. The children are what it works on, perhaps a filter, and the body.
    Macro(Macro, Vec<Arc<str>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// `a.b`
    Plain,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

impl Expr {
    pub fn literal(&self) -> Option<&Value> {
        if let Kind::Literal(value) = &self.kind {
            Some(value)
        } else {
            None
        }
    }

    /// Its text, if it is nothing but names and dots.
    pub fn dotted_name(&self) -> Option<String> {
        match (&self.kind, &self.children[..]) {
            (Kind::Name(name), _) => Some(name.to_string()),
            (Kind::Select(field, Access::Plain), [parent]) => {
                Some(parent.dotted_name()? + "." + field)
            }
            _ => None,
        }
    }
}

pub(crate) fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "true false null in as break const continue else for function if import let loop package \
        namespace return var void while";
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

//! An expression that is known to compile.

use std::ops::Range;

use crate::evaluate::{self, Failure, Inputs};
use crate::syntax::{self, Expr, Kind};
use crate::{Server, Shape, Type, Value, check, estimate};

/// What an expression may use.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub variables: &'a [(&'a str, Shape)],
    /// The release that must accept the expression. With none, it may use what any release accepts.
    pub server: Option<Server<'a>>,
    pub extension: Option<Extension>,
}

/// What some places add to the common libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// `Object{}`, `JSONPatch{}` and `jsonpatch.escapeKey`.
    Mutation,
    /// `cel.bind`, `includes`, and semantic versions on any release.
    Device,
}

impl Environment<'_> {
    pub(crate) fn offers_since(&self, minor: u8) -> bool {
        self.server.is_none_or(|server| server.since(minor))
    }

    pub(crate) fn enforces_since(&self, minor: u8) -> bool {
        self.server.is_some_and(|server| server.since(minor))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompileError {
    /// The bytes of the expression that show the fault.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
    /// If the span is an unknown name: the names that would have done.
    pub known_names: Vec<String>,
    /// The expression is beyond this crate, and the server may well accept it.
    pub is_undecided: bool,
}

impl CompileError {
    pub(crate) fn new(span: &Range<usize>, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            span: span.clone(),
            message: message.into(),
            ..Self::default()
        })
    }

    pub(crate) fn undecided(span: &Range<usize>, message: &str) -> Box<Self> {
        Box::new(Self {
            is_undecided: true,
            ..*Self::new(span, message)
        })
    }

    pub(crate) fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn among(mut self: Box<Self>, known_names: Vec<String>) -> Box<Self> {
        self.known_names = known_names;
        self
    }
}

pub(crate) type Compiled<T> = Result<T, Box<CompileError>>;

pub struct Program {
    root: Expr,
}

impl Program {
    /// Stops at the first fault.
    pub fn compile(source: &str, environment: Environment<'_>) -> Result<Self, Box<CompileError>> {
        let mut root = syntax::parse(source, environment)?;
        check::check(&mut root, environment)?;
        Ok(Self { root })
    }

    pub fn result_type(&self) -> &Type {
        &self.root.ty
    }

    pub fn mentions(&self, variable: &str) -> bool {
        fn search(expr: &Expr, variable: &str) -> bool {
            matches!(&expr.kind, Kind::Name(name) if **name == *variable)
                || expr.children.iter().any(|child| search(child, variable))
        }
        search(&self.root, variable)
    }

    /// The server's estimate of the worst case. `subject` describes every variable: the server knows sizes for one.
    pub fn estimated_cost(&self, subject: &Shape, server: Server<'_>) -> u64 {
        estimate::estimate(&self.root, subject, server)
    }

    /// Takes what it spends from `budget`. Past that, or the limit for one expression, the result is undecidable.
    pub fn evaluate(&self, inputs: Inputs<'_>, budget: &mut u64) -> Result<Value, Failure> {
        evaluate::evaluate(&self.root, inputs, budget)
    }
}

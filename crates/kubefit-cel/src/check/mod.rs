//! The type checker. It also resolves names, so that the evaluator meets only what it can run.

mod calls;
mod inference;
mod literals;

use std::ops::Range;
use std::sync::Arc;

use self::inference::{Inference, wider};
use crate::program::Compiled;
use crate::syntax::{Access, Expr, Kind, Macro, is_keyword};
use crate::{CompileError, Environment, Extension, Type};

/// The first release that takes `.?`, `[?]` and the `optional` functions.
pub(crate) const OPTIONALS: u8 = 29;

pub(crate) fn check(root: &mut Expr, environment: Environment<'_>) -> Compiled<()> {
    let mut checker = Checker {
        environment,
        inference: Inference::default(),
        locals: Vec::new(),
    };
    let outcome = checker
        .check(root)
        .and_then(|()| checker.finish(root, false));
    if checker.inference.is_exhausted() {
        return Err(CompileError::undecided(
            &root.span,
            "its types are too intricate",
        ));
    }
    outcome
}

struct Checker<'a> {
    environment: Environment<'a>,
    inference: Inference,
    /// The variables of the enclosing macros, innermost last.
    locals: Vec<(Arc<str>, Type)>,
}

impl Checker<'_> {
    fn check(&mut self, expr: &mut Expr) -> Compiled<()> {
        self.join_dotted_names(expr);
        let Expr {
            kind,
            children,
            span,
            ..
        } = expr;
        let unscoped = if matches!(kind, Kind::Macro(..)) {
            1
        } else {
            children.len()
        };
        for child in &mut children[..unscoped] {
            self.check(child)?;
        }
        let ty = match kind {
            Kind::Literal(value) => Type::named(value.type_name()).unwrap_or(Type::Dyn),
            Kind::Name(name) => self.name(name, span)?,
            Kind::Select(field, access) => self.select(&children[0].ty, field, *access, span)?,
            Kind::Call(name, functions) => self.call(name, functions, children, span)?,
            Kind::And | Kind::Or => children
                .iter()
                .try_for_each(|term| self.condition(term))
                .map(|()| Type::Bool)?,
            Kind::Choice => self.choice(children, span)?,
            Kind::List => Type::list(self.common_type(&mut children.iter())),
            Kind::Map => {
                let key = self.common_type(&mut children.iter().step_by(2));
                Type::map(
                    key,
                    self.common_type(&mut children.iter().skip(1).step_by(2)),
                )
            }
            Kind::Message(name, fields) => self.message(name, fields, children, span)?,
            Kind::IfPresent => self
                .needs_release(OPTIONALS, "`?`", span)
                .and_then(|()| self.unwrap(&children[0]))?,
            Kind::Macro(which, variables) => self.expand(*which, variables, children, span)?,
        };
        expr.ty = self.inference.resolve(&ty, false);
        Ok(())
    }

    fn needs_release(&self, minor: u8, what: &str, span: &Range<usize>) -> Compiled<()> {
        if self.environment.offers_since(minor) {
            Ok(())
        } else {
            Err(too_new(what, minor, span))
        }
    }

    /// Makes one name of `a.b`, if a variable, type or function is called that.
    fn join_dotted_names(&self, expr: &mut Expr) {
        if let Kind::Call(method, _) = &mut expr.kind {
            let prefix = expr
                .children
                .first()
                .filter(|_| method.starts_with('.'))
                .and_then(Expr::dotted_name);
            if let Some(name) = prefix
                .map(|prefix| prefix + method)
                .filter(|name| self.is_function(name))
            {
                *method = name;
                expr.children.remove(0);
            }
        } else if let Some(name) = expr.dotted_name()
            && (name.starts_with("google.protobuf.") || self.variable(&name).is_some())
        {
            (expr.kind, expr.children) = (Kind::Name(name.into()), Vec::new());
        }
    }

    fn variable(&self, name: &str) -> Option<&Type> {
        let local = self
            .locals
            .iter()
            .rfind(|(known, _)| **known == *name)
            .map(|(_, ty)| ty);
        local.or_else(|| {
            self.environment
                .variables
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, shape)| &shape.ty)
        })
    }

    fn name(&self, name: &str, span: &Range<usize>) -> Compiled<Type> {
        match name {
            _ if let Some(ty) = self.variable(name) => Ok(ty.clone()),
            "list" | "map" | "google.protobuf.Duration" | "google.protobuf.Timestamp" => {
                Ok(Type::Type)
            }
            "optional_type" => self
                .needs_release(31, "`optional_type`", span)
                .map(|()| Type::Type),
            _ if Type::named(name).is_some() => Ok(Type::Type),
            "google" | "kubernetes" | "net" => {
                Err(CompileError::undecided(span, "it names a library's type"))
            }
            _ if name.contains('.') => {
                Err(CompileError::undecided(span, "it names a protobuf type"))
            }
            _ => {
                let globals = self
                    .environment
                    .variables
                    .iter()
                    .map(|(name, _)| name.to_string());
                let known: Vec<_> = globals
                    .chain(self.locals.iter().map(|(name, _)| name.to_string()))
                    .collect();
                let help = format!("the variables here are `{}`", known.join("`, `"));
                Err(
                    CompileError::new(span, format!("there is no variable `{name}`"))
                        .help(help)
                        .among(known),
                )
            }
        }
    }

    fn select(
        &mut self,
        parent: &Type,
        field: &mut Arc<str>,
        access: Access,
        span: &Range<usize>,
    ) -> Compiled<Type> {
        if access == Access::Optional {
            self.needs_release(OPTIONALS, "`.?`", span)?;
        }
        let (holder, is_optional) = match parent {
            Type::Optional(inner) => (&**inner, true),
            _ => (parent, access == Access::Optional),
        };
        let ty = match holder {
            Type::Map(_, value) => (**value).clone(),
            Type::Object(fields) => {
                let found = if field.contains("__") {
                    fields.escaped_as(field)
                } else {
                    fields.get(field)
                };
                let Some((name, shape)) = found else {
                    let error =
                        CompileError::new(span, format!("the object has no field `{field}`"));
                    return Err(error.among(fields.identifiers()));
                };
                if fields.are_escaped && is_keyword(field) && !self.environment.offers_since(32) {
                    let error =
                        too_new(&format!("the reserved word `{field}` as a field"), 32, span);
                    return Err(error.help(format!("write `__{field}__`")));
                }
                *field = name.clone();
                shape.ty.clone()
            }
            Type::Dyn | Type::Variable(_) => {
                self.inference.fits(&Type::Dyn, holder);
                Type::Dyn
            }
            _ => {
                return Err(CompileError::new(
                    span,
                    format!("`{holder}` has no fields, so `.{field}` is not possible"),
                ));
            }
        };
        Ok(match access {
            Access::Presence => Type::Bool,
            _ if is_optional => Type::optional(ty),
            _ => ty,
        })
    }

    fn expect(&mut self, expr: &Expr, wanted: &Type) -> Compiled<()> {
        if self.inference.fits(&expr.ty, wanted) {
            return Ok(());
        }
        Err(CompileError::new(
            &expr.span,
            format!("this is of type `{}` where `{wanted}` is needed", expr.ty),
        ))
    }

    fn condition(&mut self, expr: &Expr) -> Compiled<()> {
        self.expect(expr, &Type::Bool)
    }

    /// The type inside an optional.
    fn unwrap(&mut self, expr: &Expr) -> Compiled<Type> {
        let inner = self.inference.new_variable();
        self.expect(expr, &Type::optional(inner.clone()))?;
        Ok(if expr.ty == Type::Dyn {
            Type::Dyn
        } else {
            inner
        })
    }

    fn choice(&mut self, children: &[Expr], span: &Range<usize>) -> Compiled<Type> {
        self.condition(&children[0])?;
        let (then, otherwise) = (&children[1].ty, &children[2].ty);
        let result = self.inference.new_variable();
        if self.inference.fits(then, &result) && self.inference.fits(otherwise, &result) {
            return Ok(result);
        }
        Err(CompileError::new(
            span,
            format!("the branches of `? :` differ in type: `{then}` and `{otherwise}`"),
        ))
    }

    /// Whether the elements agree well enough is settled at the end, when their types are final.
    fn common_type(&mut self, elements: &mut dyn Iterator<Item = &Expr>) -> Type {
        let Some(first) = elements.next() else {
            return self.inference.new_variable();
        };
        elements.fold(first.ty.clone(), |common, element| {
            if self.inference.fits(&common, &element.ty) {
                wider(&common, &element.ty).clone()
            } else {
                Type::Dyn
            }
        })
    }

    fn message(
        &mut self,
        name: &str,
        fields: &[Arc<str>],
        values: &[Expr],
        span: &Range<usize>,
    ) -> Compiled<Type> {
        let is_mutation = self.environment.extension == Some(Extension::Mutation);
        match name {
            "Object" if is_mutation => Ok(Type::Opaque("Object")),
            _ if is_mutation && name.starts_with("Object.") => Ok(Type::Dyn),
            "JSONPatch" if is_mutation => {
                for (field, value) in fields.iter().zip(values) {
                    match &**field {
                        "op" | "path" | "from" => self.expect(value, &Type::String)?,
                        "value" => {}
                        _ => {
                            return Err(CompileError::new(
                                &value.span,
                                format!("`JSONPatch` has no field `{field}`"),
                            ));
                        }
                    }
                }
                Ok(Type::Opaque("JSONPatch"))
            }
            _ if name.starts_with("google.") || name.starts_with("kubernetes.") => Err(
                CompileError::undecided(span, "it builds a protobuf message"),
            ),
            _ => Err(CompileError::new(
                span,
                format!("there is no type `{name}`"),
            )),
        }
    }

    fn expand(
        &mut self,
        which: Macro,
        variables: &[Arc<str>],
        children: &mut [Expr],
        span: &Range<usize>,
    ) -> Compiled<Type> {
        let [subject, filters @ .., body] = children else {
            return Ok(Type::Dyn);
        };
        let types = self.variable_types(which, variables.len(), subject, span)?;
        let first = types[0].clone();
        let outer = self.locals.len();
        self.locals.extend(variables.iter().cloned().zip(types));
        for filter in filters {
            self.check(filter).and_then(|()| self.condition(filter))?;
        }
        self.check(body)?;
        self.locals.truncate(outer);
        Ok(match which {
            Macro::All | Macro::Exists | Macro::ExistsOne => {
                self.condition(body).map(|()| Type::Bool)?
            }
            Macro::Filter => self.condition(body).map(|()| Type::list(first))?,
            Macro::Map => Type::list(body.ty.clone()),
            Macro::TransformMap => Type::map(first, body.ty.clone()),
            Macro::TransformMapEntry => {
                let entries =
                    Type::map(self.inference.new_variable(), self.inference.new_variable());
                self.expect(body, &entries).map(|()| entries)?
            }
            Macro::SortBy => Type::list(first),
            Macro::OptMap => Type::optional(body.ty.clone()),
            Macro::OptFlatMap => self.unwrap(body).map(|_| body.ty.clone())?,
            Macro::Bind => body.ty.clone(),
        })
    }

    fn variable_types(
        &mut self,
        which: Macro,
        count: usize,
        subject: &Expr,
        span: &Range<usize>,
    ) -> Compiled<Vec<Type>> {
        match which {
            Macro::Bind if self.environment.extension == Some(Extension::Device) => {
                return Ok(vec![subject.ty.clone()]);
            }
            Macro::Bind => {
                return Err(CompileError::new(
                    span,
                    "`cel.bind` is available only in device selectors",
                ));
            }
            Macro::OptMap | Macro::OptFlatMap => return Ok(vec![self.unwrap(subject)?]),
            Macro::SortBy => self.needs_release(35, "`sortBy`", span)?,
            _ if count == 2 => self.needs_release(33, "a loop with two variables", span)?,
            _ => {}
        }
        Ok(match &subject.ty {
            Type::List(item) if count == 1 => vec![(**item).clone()],
            Type::List(item) => vec![Type::Int, (**item).clone()],
            Type::Map(key, value) => vec![(**key).clone(), (**value).clone()],
            Type::Dyn | Type::Variable(_) => {
                self.inference.fits(&Type::Dyn, &subject.ty);
                vec![Type::Dyn, Type::Dyn]
            }
            other => {
                return Err(CompileError::new(
                    span,
                    format!("a loop needs a list or a map, not `{other}`"),
                ));
            }
        })
    }

    /// Settles the types, then checks what needs final ones. The list given to `format` may mix types.
    fn finish(&mut self, expr: &mut Expr, may_mix: bool) -> Compiled<()> {
        let is_format = matches!(&expr.kind, Kind::Call(name, _) if name == ".format");
        for child in &mut expr.children {
            self.finish(child, may_mix || is_format)?;
        }
        expr.ty = self.inference.resolve(&expr.ty, true);
        match &expr.kind {
            Kind::List if !may_mix => self.check_uniform(&mut expr.children.iter()),
            Kind::Map if !may_mix => {
                self.check_uniform(&mut expr.children.iter().step_by(2))?;
                self.check_uniform(&mut expr.children.iter().skip(1).step_by(2))
            }
            Kind::Call(name, functions) => {
                literals::check(name, functions, &mut expr.children, self.environment)
            }
            _ => Ok(()),
        }
    }

    fn check_uniform(&mut self, elements: &mut dyn Iterator<Item = &Expr>) -> Compiled<()> {
        let Some(Expr { ty: first, .. }) = elements.next() else {
            return Ok(());
        };
        for Expr { ty, span, .. } in elements {
            if ty != first
                && (!self.inference.fits(first, ty) || self.environment.enforces_since(29))
            {
                let message =
                    format!("a literal cannot mix types, and this one has `{first}` and `{ty}`");
                return Err(CompileError::new(span, message)
                    .help("convert the elements to one type, or each with `dyn()`"));
            }
        }
        Ok(())
    }
}

fn too_new(what: &str, minor: u8, span: &Range<usize>) -> Box<CompileError> {
    CompileError::new(span, format!("{what} needs Kubernetes 1.{minor} or later"))
}

//! The arguments that the server examines as it compiles, because they are literals.

use std::sync::Arc;

use crate::library::{Function, formatting};
use crate::program::Compiled;
use crate::syntax::{Expr, Kind};
use crate::{CompileError, Environment, Pattern, Server, Value};

pub(super) fn check(
    name: &str,
    functions: &[&Function],
    arguments: &mut [Expr],
    environment: Environment<'_>,
) -> Compiled<()> {
    match (name, arguments) {
        ("matches" | ".matches" | ".find" | ".findAll", [_, argument, ..]) => {
            if let Some(Value::Str(source)) = argument.literal() {
                let pattern = Pattern::new(source).map_err(|error| {
                    CompileError::new(
                        &argument.span,
                        format!("the pattern is not valid: {}", error.message),
                    )
                })?;
                argument.kind = Kind::Literal(Value::Pattern(Arc::new(pattern)));
            }
        }
        ("bool" | "int" | "uint" | "double" | "string" | "duration" | "timestamp", [argument]) => {
            if let (Some(value), [function]) = (argument.literal(), functions)
                && let Some(fault) = (function.run)(std::slice::from_ref(value), Server(&|_| true))
                    .err()
                    .and_then(|stop| stop.fault())
            {
                return Err(CompileError::new(&argument.span, fault));
            }
        }
        (
            ".format",
            [
                template,
                Expr {
                    kind: Kind::List,
                    children: values,
                    ..
                },
            ],
        ) => {
            if let Some(Value::Str(text)) = template.literal()
                && let Err(fault) =
                    formatting::check(text, &mut values.iter().map(|value| &value.ty))
                && environment.enforces_since(31)
            {
                return Err(CompileError::new(&template.span, fault));
            }
        }
        _ => {}
    }
    Ok(())
}

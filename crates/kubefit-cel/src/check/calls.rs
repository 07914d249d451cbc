//! Finds the functions that a call's arguments suit.

use std::ops::Range;

use super::{Checker, too_new};
use crate::library::{self, Function};
use crate::program::Compiled;
use crate::syntax::Expr;
use crate::{CompileError, Type};

impl Checker<'_> {
    pub(super) fn is_function(&self, name: &str) -> bool {
        library::named(name, self.environment.extension)
            .next()
            .is_some()
    }

    /// Where several signatures fit and their results differ, the result is `dyn`.
    pub(super) fn call(
        &mut self,
        name: &str,
        suited: &mut Vec<&'static Function>,
        arguments: &[Expr],
        span: &Range<usize>,
    ) -> Compiled<Type> {
        let given: Vec<_> = arguments
            .iter()
            .map(|argument| argument.ty.clone())
            .collect();
        let mut result = None;
        let mut first_release = None;
        for (since, function) in library::named(name, self.environment.extension) {
            for signature in function.signatures.split(" | ") {
                let mut wanted = self.instantiate(signature);
                let Some(gives) = wanted
                    .pop()
                    .filter(|_| self.inference.all_fit(&given, &wanted))
                else {
                    continue;
                };
                let gives = self.inference.resolve(&gives, false);
                if since > 0 && !self.environment.offers_since(since) {
                    first_release = first_release.or(Some(since));
                    continue;
                }
                result = Some(if result.is_none_or(|earlier| earlier == gives) {
                    gives
                } else {
                    Type::Dyn
                });
                if !suited
                    .last()
                    .is_some_and(|last| std::ptr::eq(*last, function))
                {
                    suited.push(function);
                }
            }
        }
        result.ok_or_else(|| self.unsuited(name, &given, first_release, span))
    }

    /// The types of a signature's parameters, then of its result.
    fn instantiate(&mut self, signature: &'static str) -> Vec<Type> {
        let mut words = signature
            .split([' ', ',', '(', ')', '-', '>'])
            .filter(|word| !word.is_empty());
        let mut variables = [None, None];
        std::iter::from_fn(|| self.next_type(&mut words, &mut variables)).collect()
    }

    fn next_type(
        &mut self,
        words: &mut dyn Iterator<Item = &'static str>,
        variables: &mut [Option<Type>; 2],
    ) -> Option<Type> {
        Some(match words.next()? {
            "list" => Type::list(self.next_type(words, variables)?),
            "optional" => Type::optional(self.next_type(words, variables)?),
            "map" => Type::map(
                self.next_type(words, variables)?,
                self.next_type(words, variables)?,
            ),
            letter @ ("A" | "B") => variables[usize::from(letter == "B")]
                .get_or_insert_with(|| self.inference.new_variable())
                .clone(),
            "dyn" => Type::Dyn,
            "duration" => Type::Duration,
            "timestamp" => Type::Timestamp,
            word => Type::named(word).unwrap_or(Type::Opaque(word)),
        })
    }

    fn unsuited(
        &self,
        name: &str,
        given: &[Type],
        release: Option<u8>,
        span: &Range<usize>,
    ) -> Box<CompileError> {
        let bare = name.trim_start_matches('.');
        let types = given
            .iter()
            .map(|ty| format!("`{ty}`"))
            .collect::<Vec<_>>()
            .join(" and ");
        let is_operator = name == "in" || !bare.starts_with(char::is_alphabetic);
        if let Some(minor) = release {
            return too_new(
                &if is_operator {
                    format!("`{bare}` on {types}")
                } else {
                    format!("`{bare}`")
                },
                minor,
                span,
            );
        }
        if !self.is_function(name) {
            let error = CompileError::new(span, format!("there is no function `{bare}`"));
            return match name.strip_prefix('.') {
                Some(_) if self.is_function(bare) => {
                    error.help(format!("it is no method: write `{bare}(value)`"))
                }
                None if self.is_function(&format!(".{name}")) => {
                    error.help(format!("write `value.{name}(…)`"))
                }
                _ => error.among(library::names_like(name)),
            };
        }
        let types = if given.is_empty() { "nothing" } else { &types };
        let error = CompileError::new(span, format!("`{bare}` cannot be applied to {types}"));
        match given {
            [left @ Type::Object(_), right]
                if is_operator && left.to_string() == right.to_string() =>
            {
                error.help(
                    "objects at different places of a schema differ in type: compare their fields",
                )
            }
            _ if is_operator => {
                error.help("convert one side, as with `int()`, `double()` or `string()`")
            }
            _ => {
                let signatures = library::named(name, self.environment.extension)
                    .map(|(_, found)| found.signatures);
                error.help(format!(
                    "`{bare}` takes `{}`",
                    signatures.collect::<Vec<_>>().join(" | ")
                ))
            }
        }
    }
}

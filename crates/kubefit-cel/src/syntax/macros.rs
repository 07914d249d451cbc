//! Calls that bind variables, and `has`.

use std::ops::Range;

use super::{Access, Expr, Kind};
use crate::CompileError;
use crate::program::Compiled;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Macro {
    All,
    Exists,
    ExistsOne,
    Filter,
    /// `map` and `transformList`.
    Map,
    TransformMap,
    TransformMapEntry,
    SortBy,
    OptMap,
    OptFlatMap,
    /// `cel.bind`.
    Bind,
}

/// The macro that a method call is, and its number of variables.
fn recognise(name: &str, arguments: usize) -> Option<(Macro, usize)> {
    Some(match (name, arguments) {
        (".all", 2 | 3) => (Macro::All, arguments - 1),
        (".exists", 2 | 3) => (Macro::Exists, arguments - 1),
        (".exists_one", 2 | 3) | (".existsOne", 3) => (Macro::ExistsOne, arguments - 1),
        (".filter", 2) => (Macro::Filter, 1),
        (".map", 2 | 3) => (Macro::Map, 1),
        (".transformList", 3 | 4) => (Macro::Map, 2),
        (".transformMap", 3 | 4) => (Macro::TransformMap, 2),
        (".transformMapEntry", 3 | 4) => (Macro::TransformMapEntry, 2),
        (".sortBy", 2) => (Macro::SortBy, 1),
        (".optMap", 2) => (Macro::OptMap, 1),
        (".optFlatMap", 2) => (Macro::OptFlatMap, 1),
        (".bind", 3) => (Macro::Bind, 1),
        _ => return None,
    })
}

/// What a call stands for. Takes from `children` those that are not expressions.
pub(super) fn expand(
    name: String,
    children: &mut Vec<Expr>,
    span: &mut Range<usize>,
) -> Compiled<Kind> {
    if name == "has" && children.len() == 1 {
        let argument = children.remove(0);
        let Kind::Select(field, Access::Plain) = argument.kind else {
            return Err(
                CompileError::new(span, "`has` takes a field, as in `has(self.name)`")
                    .help("to test for a key of a map, write `'key' in self.labels`"),
            );
        };
        (*children, *span) = (argument.children, argument.span);
        return Ok(Kind::Select(field, Access::Presence));
    }
    let is_on_cel = || matches!(&children[0].kind, Kind::Name(receiver) if &**receiver == "cel");
    let found = recognise(&name, children.len().saturating_sub(1));
    let Some((which, count)) = found.filter(|(which, _)| *which != Macro::Bind || is_on_cel())
    else {
        return Ok(Kind::Call(name, Vec::new()));
    };
    let mut variables = Vec::new();
    for argument in children.drain(1..=count) {
        match argument.kind {
            Kind::Name(variable) if !variables.contains(&variable) => variables.push(variable),
            _ => {
                return Err(CompileError::new(
                    &argument.span,
                    format!("`{}` needs a variable's name here", &name[1..]),
                ));
            }
        }
    }
    if which == Macro::Bind {
        children.remove(0);
    }
    Ok(Kind::Macro(which, variables))
}

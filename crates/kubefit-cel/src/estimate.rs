//! The server's estimate of an expression's worst-case cost. The figures must be the server's, oddities included.

use std::sync::Arc;

use crate::library::Function;
use crate::library::cost::{Measure, NEW_LIST, NEW_MAP, Operands, UNBOUNDED, sorting};
use crate::syntax::{Access, Expr, Kind, Macro};
use crate::{Server, Shape, Type, Value};

/// From this release on, sizes are followed through variables, `dyn()` and the elements of computed lists.
const FOLLOWS_SIZES: u8 = 33;

pub(crate) fn estimate(root: &Expr, subject: &Shape, server: Server<'_>) -> u64 {
    Estimator {
        subject,
        server,
        locals: Vec::new(),
    }
    .estimate(root)
    .cost
}

/// Where in the schema a value comes from.
#[derive(Clone, Copy, Default)]
enum Origin<'a> {
    #[default]
    Computed,
    Schema(&'a Shape),
    /// Below a part of the schema, at a place that it does not describe.
    Undescribed,
}

#[derive(Clone, Copy, Default)]
struct Estimate<'a> {
    cost: u64,
    origin: Origin<'a>,
    /// The size of a computed value.
    size: Option<u64>,
    /// The size of the largest element of a computed list or map.
    element_size: Option<u64>,
}

struct Estimator<'a> {
    subject: &'a Shape,
    server: Server<'a>,
    locals: Vec<(Arc<str>, Estimate<'a>)>,
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

impl<'a> Estimator<'a> {
    fn estimate(&mut self, expr: &Expr) -> Estimate<'a> {
        if let Kind::Macro(which, variables) = &expr.kind {
            return self.expansion(*which, variables, &expr.children);
        }
        let parts: Vec<_> = expr
            .children
            .iter()
            .map(|child| self.estimate(child))
            .collect();
        let own = match &expr.kind {
            Kind::Literal(value) => Estimate {
                size: Some(self.literal_size(value)),
                ..Estimate::default()
            },
            Kind::Name(name) => match self.locals.iter().rfind(|(known, _)| known == name) {
                Some((_, local)) => Estimate { cost: 1, ..*local },
                None => Estimate {
                    cost: 1,
                    origin: Origin::Schema(self.subject),
                    ..Estimate::default()
                },
            },
            Kind::Select(_, Access::Presence) if !self.server.since(29) => {
                return Estimate::default();
            }
            Kind::Select(field, access) => self.select(&expr.children[0], parts[0], field, *access),
            Kind::Call(name, functions) => self.call(name, functions, &expr.children, &parts),
            Kind::Choice => {
                let (then, otherwise) = (parts[1], parts[2]);
                return Estimate {
                    cost: parts[0].cost.saturating_add(then.cost.max(otherwise.cost)),
                    origin: Origin::Computed,
                    size: Some(
                        self.size(&expr.children[1], then)
                            .max(self.size(&expr.children[2], otherwise)),
                    ),
                    element_size: larger_element(&parts[1..]),
                };
            }
            Kind::List | Kind::Map => {
                let (cost, step) = if matches!(expr.kind, Kind::List) {
                    (NEW_LIST, 1)
                } else {
                    (NEW_MAP, 2)
                };
                let values = expr
                    .children
                    .iter()
                    .zip(&parts)
                    .skip(step - 1)
                    .step_by(step);
                let element_size = values
                    .map(|(child, part)| self.size(child, *part))
                    .max()
                    .or(Some(0));
                Estimate {
                    cost,
                    origin: Origin::Computed,
                    size: Some((parts.len() / step) as u64),
                    element_size,
                }
            }
            _ => Estimate::default(),
        };
        Estimate {
            cost: own
                .cost
                .saturating_add(sum(parts.iter().map(|part| part.cost))),
            ..own
        }
    }

    fn literal_size(&self, value: &Value) -> u64 {
        let text = match value {
            Value::Str(text) => text,
            Value::Pattern(pattern) => pattern.source(),
            Value::Bytes(bytes) => return bytes.len() as u64,
            _ => return 1,
        };
        (if text.is_ascii() || !self.server.since(29) {
            text.len()
        } else {
            text.chars().count()
        }) as u64
    }

    fn size(&self, expr: &Expr, estimate: Estimate<'a>) -> u64 {
        match (estimate.size, estimate.origin, &expr.ty) {
            (Some(size), ..) => size,
            (_, Origin::Schema(shape), _) => shape.size,
            (.., Type::Optional(inner))
                if inner.has_fixed_size() && self.server.since(FOLLOWS_SIZES) =>
            {
                1
            }
            (.., ty) if ty.has_fixed_size() => 1,
            _ => UNBOUNDED,
        }
    }

    /// One step down. The server takes the first step from a computed value for the name of the subject.
    fn below(
        &self,
        origin: Origin<'a>,
        step: impl Fn(&'a Shape) -> Option<&'a Shape>,
    ) -> Origin<'a> {
        match origin {
            Origin::Computed => Origin::Schema(self.subject),
            Origin::Schema(shape) => step(shape).map_or(Origin::Undescribed, Origin::Schema),
            Origin::Undescribed => origin,
        }
    }

    fn element(&self, origin: Origin<'a>) -> Origin<'a> {
        self.below(origin, |shape| shape.element.as_deref())
    }

    fn select(
        &self,
        parent: &Expr,
        estimate: Estimate<'a>,
        field: &str,
        access: Access,
    ) -> Estimate<'a> {
        if access != Access::Plain {
            return Estimate {
                cost: (access == Access::Optional).into(),
                ..Estimate::default()
            };
        }
        let origin = self.below(estimate.origin, |shape| match &shape.ty {
            Type::Object(fields) => fields.get(field).map(|(_, shape)| shape),
            _ => shape.element.as_deref().filter(|_| shape.has_sized_fields),
        });
        Estimate {
            cost: matches!(parent.ty, Type::Object(_) | Type::Map(..)).into(),
            origin,
            ..Estimate::default()
        }
    }

    fn call(
        &self,
        name: &str,
        functions: &[&Function],
        arguments: &[Expr],
        parts: &[Estimate<'a>],
    ) -> Estimate<'a> {
        let measures: Vec<_> = arguments
            .iter()
            .zip(parts)
            .map(|(expr, part)| self.measure(expr, *part))
            .collect();
        let mut own = Estimate::default();
        for function in functions {
            let price = (function.cost)(Operands {
                measures: &measures,
                server: Some(self.server),
            });
            own.cost = own.cost.max(price.cost);
            own.size = own.size.max(price.size);
        }
        match name {
            "[]" if !matches!(arguments[0].ty, Type::Optional(_)) => {
                own.origin = self.element(parts[0].origin);
                own.size = parts[0]
                    .element_size
                    .filter(|_| self.server.since(FOLLOWS_SIZES));
            }
            "dyn" if self.server.since(FOLLOWS_SIZES) => {
                (own.size, own.element_size) = (Some(measures[0].size), parts[0].element_size);
            }
            "+" => own.element_size = larger_element(parts),
            _ => {}
        }
        own
    }

    fn measure(&self, expr: &Expr, estimate: Estimate<'a>) -> Measure {
        let size = self.size(expr, estimate);
        let item_size = match (&expr.ty, estimate.origin) {
            (Type::List(item), _) if !matches!(**item, Type::String | Type::Bytes) => Some(0),
            (
                Type::List(_),
                Origin::Schema(Shape {
                    element: Some(item),
                    ..
                }),
            ) => Some(item.size),
            (Type::List(_), _) => Some(UNBOUNDED),
            _ => None,
        };
        Measure {
            size,
            least_size: if expr.literal().is_some() { size } else { 0 },
            item_size,
            number: if let Some(Value::Int(number)) = expr.literal() {
                Some(*number)
            } else {
                None
            },
            opaque: if let Type::Opaque(name) = expr.ty {
                name
            } else {
                ""
            },
        }
    }

    /// The server prices the loop that a macro expands to, with its accumulator and its test for ending early.
    fn expansion(
        &mut self,
        which: Macro,
        variables: &[Arc<str>],
        children: &[Expr],
    ) -> Estimate<'a> {
        let [subject, filters @ .., body] = children else {
            return Estimate::default();
        };
        let range = self.estimate(subject);
        let locals = self.variables(which, variables.len(), subject, range);
        let outer = self.locals.len();
        self.locals.extend(variables.iter().cloned().zip(locals));
        let filter = sum(filters.iter().map(|filter| self.estimate(filter).cost));
        let result = self.estimate(body);
        self.locals.truncate(outer);

        let count = self.size(subject, range);
        let (once, each_time) = match which {
            Macro::Bind => {
                return Estimate {
                    cost: sum([range.cost, NEW_LIST, result.cost]),
                    ..result
                };
            }
            Macro::OptMap | Macro::OptFlatMap => {
                let calls = if which == Macro::OptMap { 3 } else { 2 };
                let cost = sum([range.cost, range.cost, NEW_LIST, calls, result.cost]);
                return Estimate {
                    cost,
                    ..Estimate::default()
                };
            }
            Macro::All => (1, 3),
            Macro::Exists => (1, 4),
            Macro::ExistsOne => (2, 2),
            Macro::Filter => (NEW_LIST + 1, NEW_LIST + 3),
            Macro::Map => (NEW_LIST + 1, NEW_LIST + 2),
            Macro::SortBy => (
                sum([2 * NEW_LIST + 3, sorting(count, body.ty == Type::String)]),
                NEW_LIST + 2,
            ),
            Macro::TransformMap => (NEW_MAP + 1, 3),
            Macro::TransformMapEntry => (NEW_MAP + 1, 2),
        };
        let cost = sum([
            range.cost,
            once,
            count.saturating_mul(sum([each_time, filter, result.cost])),
        ]);
        let size = match which {
            Macro::All | Macro::Exists | Macro::ExistsOne => None,
            _ => self.server.since(30).then_some(count),
        };
        let element_size = match which {
            Macro::Map => Some(self.size(body, result)),
            Macro::Filter => Some(self.size(
                body,
                Estimate {
                    size: None,
                    ..locals[0]
                },
            )),
            _ => None,
        };
        Estimate {
            cost,
            origin: Origin::Computed,
            size,
            element_size,
        }
    }

    fn variables(
        &self,
        which: Macro,
        count: usize,
        subject: &Expr,
        range: Estimate<'a>,
    ) -> [Estimate<'a>; 2] {
        let key = self.below(range.origin, |shape| shape.key.as_deref());
        let element = self.element(range.origin);
        let first = match (which, &subject.ty) {
            (Macro::Bind | Macro::OptMap | Macro::OptFlatMap, _)
                if !self.server.since(FOLLOWS_SIZES) =>
            {
                Origin::Schema(self.subject)
            }
            (Macro::Bind, _) => return [range; 2],
            (Macro::OptMap | Macro::OptFlatMap, _) => Origin::Computed,
            (_, Type::List(_)) if count == 1 => element,
            (_, Type::Dyn) if !self.server.since(FOLLOWS_SIZES) => Origin::Computed,
            _ => key,
        };
        [first, element].map(|origin| Estimate {
            origin,
            ..Estimate::default()
        })
    }
}

fn larger_element(parts: &[Estimate<'_>]) -> Option<u64> {
    parts
        .iter()
        .try_fold(0, |largest, part| Some(part.element_size?.max(largest)))
}

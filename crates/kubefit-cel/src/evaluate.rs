//! Runs a checked expression, within a budget.

use std::sync::Arc;

use crate::library::cost::{Measure, Operands};
use crate::library::{Function, Outcome, Stop, collections};
use crate::syntax::{Access, Expr, Kind, Macro};
use crate::value::sort_by_key;
use crate::{Server, Value};

/// The server's limit for one expression.
const MOST_COST: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// The value of a variable of the environment.
    pub variable: &'a dyn Fn(&str) -> Option<Result<Value, Failure>>,
    pub server: Server<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The server would fail too.
    Error(String),
    /// What the server would do is not known, for this reason.
    Undecidable(&'static str),
}

pub(crate) fn evaluate(
    root: &Expr,
    inputs: Inputs<'_>,
    budget: &mut u64,
) -> Result<Value, Failure> {
    let allowed = MOST_COST.min(*budget);
    let mut evaluator = Evaluator {
        inputs,
        left: allowed,
        locals: Vec::new(),
    };
    let outcome = evaluator.evaluate(root);
    *budget -= allowed - evaluator.left;
    outcome.map_err(|stop| match stop {
        Stop::Undecidable(reason) => Failure::Undecidable(reason),
        _ => Failure::Error(stop.fault().unwrap_or_default()),
    })
}

struct Evaluator<'a> {
    inputs: Inputs<'a>,
    left: u64,
    locals: Vec<(&'a str, Value)>,
}

/// `&&`, `||`, `all` and `exists` overlook a term that fails if another term settles the matter.
struct Vote {
    settling: bool,
    doubt: Option<Stop>,
}

impl Vote {
    fn new(settling: bool) -> Self {
        Self {
            settling,
            doubt: None,
        }
    }

    fn is_settled_by(&mut self, term: Outcome) -> bool {
        match term.and_then(truth) {
            Ok(flag) => return flag == self.settling,
            Err(stop) if self.doubt.is_none() || matches!(stop, Stop::Undecidable(_)) => {
                self.doubt = Some(stop)
            }
            Err(_) => {}
        }
        false
    }

    fn result(self, is_settled: bool) -> Outcome {
        self.doubt
            .filter(|_| !is_settled)
            .map_or(Ok(Value::Bool(is_settled == self.settling)), Err)
    }
}

fn truth(value: Value) -> Result<bool, Stop> {
    if let Value::Bool(flag) = value {
        Ok(flag)
    } else {
        Err(mismatch("a condition", &[value]))
    }
}

fn unwrap(value: Value) -> Result<Option<Value>, Stop> {
    if let Value::Optional(inner) = value {
        Ok(inner.as_deref().cloned())
    } else {
        Err(mismatch("`?`", &[value]))
    }
}

fn mismatch(what: &str, values: &[Value]) -> Stop {
    let types: Vec<_> = values.iter().map(Value::type_name).collect();
    Stop::Error(format!("{what} cannot take `{}`", types.join("` and `")))
}

impl<'a> Evaluator<'a> {
    /// The costs follow the server's only roughly, so running out is no verdict.
    fn spend(&mut self, cost: u64) -> Result<(), Stop> {
        self.left = self.left.saturating_sub(cost);
        if self.left == 0 {
            Err(Stop::TOO_COSTLY)
        } else {
            Ok(())
        }
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Outcome {
        let children = &expr.children[..];
        self.spend(1)?;
        match &expr.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Name(name) => {
                let local = self
                    .locals
                    .iter()
                    .rfind(|(known, _)| **known == **name)
                    .map(|(_, value)| value.clone());
                match local.map(Ok).or_else(|| (self.inputs.variable)(name)) {
                    Some(Ok(value)) => collections::known(value),
                    Some(Err(Failure::Error(fault))) => Err(Stop::Error(fault)),
                    Some(Err(Failure::Undecidable(reason))) => Err(Stop::Undecidable(reason)),
                    // The checker lets no other names through than those of variables and types.
                    None => Ok(Value::Type(name.clone())),
                }
            }
            Kind::Select(field, access) => {
                let parent = self.evaluate(&children[0])?;
                self.select(&parent, field, *access)
            }
            Kind::Call(name, functions) => self.call(name, functions, children),
            Kind::And | Kind::Or => {
                let mut vote = Vote::new(matches!(expr.kind, Kind::Or));
                let is_settled = children
                    .iter()
                    .any(|term| vote.is_settled_by(self.evaluate(term)));
                vote.result(is_settled)
            }
            Kind::Choice => {
                let holds = truth(self.evaluate(&children[0])?)?;
                self.evaluate(&children[if holds { 1 } else { 2 }])
            }
            Kind::List | Kind::Map => self.collection(children, matches!(expr.kind, Kind::Map)),
            Kind::IfPresent => self.evaluate(&children[0]),
            Kind::Message(..) => Err(Stop::Undecidable("it builds an object")),
            Kind::Macro(which, variables) => {
                let outer = self.locals.len();
                let outcome = self.expand(*which, variables, children);
                self.locals.truncate(outer);
                outcome
            }
        }
    }

    fn select(&self, parent: &Value, field: &Arc<str>, access: Access) -> Outcome {
        let key = Value::Str(field.clone());
        match (access, parent) {
            (Access::Presence, Value::Map(_) | Value::Optional(_)) => {
                Ok(collections::find(parent, &key)?.is_some().into())
            }
            (Access::Presence, _) if self.inputs.server.since(29) => Ok(false.into()),
            (Access::Optional, Value::Map(_) | Value::Optional(_))
            | (Access::Plain, Value::Optional(_)) => {
                collections::find(parent, &key).map(Value::optional)
            }
            (Access::Optional, _) => Ok(Value::Optional(None)),
            (Access::Plain, Value::Map(_)) => collections::index(parent, &key),
            _ => Err(mismatch(
                &format!("`.{field}`"),
                std::slice::from_ref(parent),
            )),
        }
    }

    fn call(&mut self, name: &str, functions: &[&Function], arguments: &'a [Expr]) -> Outcome {
        // No function takes more.
        let mut values = [const { Value::Null }; 4];
        let mut measures = [Measure::default(); 4];
        let count = arguments.len().min(values.len());
        for (index, argument) in arguments[..count].iter().enumerate() {
            match (&values[0], name) {
                (Value::Optional(Some(value)), ".orValue") => return Ok((**value).clone()),
                (Value::Optional(Some(_)), ".or") => return Ok(values[0].clone()),
                _ => values[index] = self.evaluate(argument)?,
            }
            measures[index] = Measure::of(&values[index]);
            // Some functions that the server counts as free still read their text.
            if matches!(
                values[index],
                Value::Str(_) | Value::Url(_) | Value::Semver(_)
            ) {
                self.spend(values[index].weight() / 10)?;
            }
        }
        for function in functions {
            let cost = (function.cost)(Operands {
                measures: &measures[..count],
                server: None,
            })
            .cost;
            if cost >= self.left {
                return self.spend(cost).map(|()| Value::Null);
            }
            match (function.run)(&values[..count], self.inputs.server) {
                Err(Stop::Mismatch) => {}
                outcome => return self.spend(cost).and(outcome),
            }
        }
        Err(mismatch(
            &format!("`{}`", name.trim_start_matches('.')),
            &values[..count],
        ))
    }

    fn collection(&mut self, children: &'a [Expr], is_map: bool) -> Outcome {
        let mut values = Vec::with_capacity(children.len());
        for child in children {
            let value = self.evaluate(child)?;
            // Paying for all of it keeps a value from doubling, or deepening, for free.
            self.spend(value.weight())?;
            match if matches!(child.kind, Kind::IfPresent) {
                unwrap(value)?
            } else {
                Some(value)
            } {
                Some(value) => values.push(value),
                None => values.truncate(values.len() - usize::from(is_map)),
            }
        }
        if !is_map {
            return Ok(Value::list(values));
        }
        Ok(Value::map(
            values
                .chunks_exact(2)
                .map(|pair| (pair[0].clone(), pair[1].clone()))
                .collect(),
        ))
    }

    fn expand(&mut self, which: Macro, variables: &'a [Arc<str>], children: &'a [Expr]) -> Outcome {
        let [subject, filters @ .., body] = children else {
            return Err(Stop::Mismatch);
        };
        let subject = self.evaluate(subject)?;
        if matches!(which, Macro::Bind | Macro::OptMap | Macro::OptFlatMap) {
            let Some(value) = (if which == Macro::Bind {
                Some(subject)
            } else {
                unwrap(subject)?
            }) else {
                return Ok(Value::Optional(None));
            };
            self.locals.push((&variables[0], value));
            let result = self.evaluate(body)?;
            self.spend(result.weight())?;
            return Ok(if which == Macro::OptMap {
                Value::optional(Some(result))
            } else {
                result
            });
        }
        if !matches!(subject, Value::List(_) | Value::Map(_)) {
            return Err(mismatch("a loop", &[subject]));
        }
        let outer = self.locals.len();
        let mut vote = Vote::new(which == Macro::Exists);
        // For each element that is kept: the first variable, and the body's value.
        let mut results = Vec::new();
        for [first, second] in (0..).map_while(|index| element(&subject, index, variables.len())) {
            self.spend(1)?;
            self.locals.truncate(outer);
            self.locals.extend(
                variables
                    .iter()
                    .map(|name| &**name)
                    .zip([first.clone(), second]),
            );
            if matches!(which, Macro::All | Macro::Exists) {
                if vote.is_settled_by(self.evaluate(body)) {
                    return vote.result(true);
                }
            } else if filters
                .first()
                .map_or(Ok(true), |filter| self.evaluate(filter).and_then(truth))?
            {
                let value = self.evaluate(body)?;
                self.spend(value.weight())?;
                if !matches!(which, Macro::Filter | Macro::ExistsOne) || truth(value.clone())? {
                    results.push((first, value));
                }
            }
        }
        if matches!(which, Macro::All | Macro::Exists) {
            vote.result(false)
        } else {
            gather(which, results)
        }
    }
}

/// The values of a loop's variables in one round.
fn element(subject: &Value, index: usize, variables: usize) -> Option<[Value; 2]> {
    match subject {
        Value::List(list) if variables == 1 => Some([list.items.get(index)?.clone(), Value::Null]),
        Value::List(list) => Some([Value::Int(index as i64), list.items.get(index)?.clone()]),
        Value::Map(map) => map.entries.get(index).cloned().map(Into::into),
        _ => None,
    }
}

fn gather(which: Macro, results: Vec<(Value, Value)>) -> Outcome {
    let by_value = || {
        results
            .iter()
            .map(|(variable, value)| (value.clone(), variable.clone()))
            .collect::<Vec<_>>()
    };
    let seconds = |pairs: Vec<(Value, Value)>| {
        Value::list(pairs.into_iter().map(|(_, second)| second).collect())
    };
    Ok(match which {
        Macro::ExistsOne => (results.len() == 1).into(),
        Macro::Filter => seconds(by_value()),
        Macro::SortBy => {
            let mut pairs = by_value();
            sort_by_key(&mut pairs);
            seconds(pairs)
        }
        Macro::TransformMap => Value::map(results),
        Macro::TransformMapEntry => {
            let mut entries = Vec::new();
            for (_, value) in results {
                let Value::Map(map) = value else {
                    return Err(mismatch("`transformMapEntry`", &[value]));
                };
                entries.extend_from_slice(&map.entries);
            }
            let count = entries.len();
            match Value::map(entries) {
                Value::Map(map) if map.entries.len() < count => {
                    return Err("two entries have the same key".into());
                }
                map => map,
            }
        }
        _ => seconds(results),
    })
}

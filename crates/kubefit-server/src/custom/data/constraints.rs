//! Finds the constraints that a value breaks. Nothing is worded here, as most faults within `oneOf` are no errors.

use foldhash::{HashMap, HashMapExt};
use kubefit_cel::Pattern;
use kubefit_yaml::{Node, Value};

use super::{Check, Datum, Role};
use crate::schema::crd::{Combination, Constraint, Counted, JsonType, ListType, Schema, number};

/// The work for one object, in steps of a pattern.
const MOST_WORK: u64 = 100_000_000;
const WORK_OF_A_VALUE: u64 = 10;
const WORK_OF_A_FAULT: u64 = 200;
/// For each choice of an `enum` that is not met, since the closest is suggested.
const WORK_OF_A_SUGGESTION: u64 = 200;

pub(super) struct Fault<'d, 'a> {
    pub datum: &'d Datum<'a>,
    /// The part of the CRD that it goes against.
    pub cause: Node<'a>,
    pub problem: Problem<'d, 'a>,
}

pub(super) enum Problem<'d, 'a> {
    WrongType(&'a Schema),
    Missing(&'a str),
    /// `additionalProperties` is false.
    Unwanted,
    Broken(&'a Constraint),
    /// An item has the same value, or the same keys, as this earlier one.
    Repeats(&'d Datum<'a>),
    /// The faults against each alternative of `anyOf` or `oneOf`.
    FitsNone(Vec<Vec<Fault<'d, 'a>>>),
    /// The alternatives of `oneOf` that it fits.
    FitsSeveral(Vec<&'a Schema>),
    Undecided(&'static str),
}

impl Fault<'_, '_> {
    pub fn is_undecided(&self) -> bool {
        matches!(self.problem, Problem::Undecided(_))
    }
}

struct Validator<'d, 'a> {
    check: Check<'a>,
    faults: Vec<Fault<'d, 'a>>,
    work_left: u64,
}

pub(super) fn faults<'d, 'a>(
    check: Check<'a>,
    datum: &'d Datum<'a>,
    schema: &'a Schema,
) -> Vec<Fault<'d, 'a>> {
    let mut validator = Validator {
        check,
        faults: Vec::new(),
        work_left: MOST_WORK,
    };
    validator.value(datum, schema);
    if validator.work_left == 0 {
        validator.add(
            datum,
            check.crd.node(schema.node),
            Problem::Undecided("it would take too long"),
        );
    }
    validator.faults
}

impl<'d, 'a> Validator<'d, 'a> {
    fn add(&mut self, datum: &'d Datum<'a>, cause: Node<'a>, problem: Problem<'d, 'a>) {
        self.can_spend(WORK_OF_A_FAULT);
        self.faults.push(Fault {
            datum,
            cause,
            problem,
        });
    }

    fn can_spend(&mut self, work: u64) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0
    }

    fn value(&mut self, datum: &'d Datum<'a>, schema: &'a Schema) {
        let crd = self.check.crd;
        if !self.can_spend(
            WORK_OF_A_VALUE * (1 + datum.children.len() + schema.constraints.len()) as u64,
        ) {
            return;
        }
        if !schema.has_type_of(datum.value()) {
            return self.add(datum, crd.node(schema.node), Problem::WrongType(schema));
        }
        let earlier = self.faults.len();
        for child in &datum.children {
            let own = if datum.node.is_list() {
                schema.items.as_deref()
            } else {
                schema.entry(child.name)
            };
            match own {
                Some(own) => self.value(child, own),
                None if schema.allows_others == Some(false) && datum.node.is_map() => {
                    self.add(child, crd.node(schema.node), Problem::Unwanted);
                }
                None => {}
            }
        }
        let is_sound = self.faults[earlier..].iter().all(Fault::is_undecided);
        // The server takes a default with repeated items.
        let may_repeat =
            schema.list_type == ListType::Atomic || matches!(self.check.role, Role::Default { .. });
        if !may_repeat && datum.node.is_list() && datum.children.len() > 1 {
            self.unique_items(datum, schema);
        }
        for (cause, constraint) in &schema.constraints {
            let cause = crd.node(*cause);
            match constraint {
                Constraint::Required if datum.node.is_map() => self.required(datum, cause),
                // Where there is no type, the server takes the format for one.
                Constraint::Format(_)
                    if schema.ty == JsonType::Any
                        && !schema.is_int_or_string
                        && !matches!(datum.value(), Value::Str(_) | Value::List | Value::Null) =>
                {
                    return self.add(datum, cause, Problem::Broken(constraint));
                }
                Constraint::Combined(..) if datum.node.is_null() || !is_sound => {}
                Constraint::Combined(how, schemas) => {
                    self.combined(datum, (cause, constraint), *how, schemas)
                }
                _ => match self.holds(datum, cause, constraint) {
                    Some(true) => {}
                    Some(false) => return self.add(datum, cause, Problem::Broken(constraint)),
                    None => self.add(
                        datum,
                        cause,
                        Problem::Undecided("its pattern cannot be run on this text"),
                    ),
                },
            }
        }
    }

    fn required(&mut self, datum: &'d Datum<'a>, names: Node<'a>) {
        self.can_spend(WORK_OF_A_VALUE * names.items().len() as u64);
        for item in names.items() {
            let name = item.as_str().unwrap_or_default();
            if datum.get(name).is_none() {
                self.add(datum, item, Problem::Missing(name));
            }
        }
    }

    /// None if that cannot be told.
    fn holds(
        &mut self,
        datum: &Datum<'a>,
        cause: Node<'a>,
        constraint: &Constraint,
    ) -> Option<bool> {
        let target = self.check.inspection.target;
        Some(match (constraint, datum.value()) {
            (Constraint::Enum, _) => {
                let choices = cause.items().len() as u64;
                let is_met = cause.items().any(|choice| datum.equals(choice));
                self.can_spend(choices * if is_met { 1 } else { WORK_OF_A_SUGGESTION });
                is_met
            }
            (Constraint::Pattern(pattern), Value::Str(text)) => {
                let pattern = pattern
                    .get_or_init(|| Box::new(Pattern::new(cause.as_str().unwrap_or_default())));
                let Ok(pattern) = &**pattern else {
                    return Some(false);
                };
                !self.can_spend(pattern.work(text).min(MOST_WORK / 2)) || pattern.is_match(text)?
            }
            (Constraint::Format(format), Value::Str(text)) => {
                !self.can_spend(text.len() as u64)
                    || (format.accepts)(text)
                    || target.before(format.since())
            }
            (Constraint::Int32, Value::Int(number)) => {
                i32::try_from(number).is_ok() || target.before(36)
            }
            (
                &Constraint::Bound {
                    limit,
                    is_most,
                    is_exclusive,
                },
                value,
            ) if let Some(own) = number(value) => {
                // Beside a whole number, the server cuts the fraction off a bound.
                let order = if let Value::Int(own) = value {
                    own.cmp(&(limit as i64))
                } else {
                    own.total_cmp(&limit)
                };
                if order.is_eq() {
                    !is_exclusive
                } else {
                    order.is_lt() == is_most
                }
            }
            (&Constraint::MultipleOf(factor), Value::Int(own)) => {
                factor >= 1.0 && own % factor as i64 == 0
            }
            (&Constraint::MultipleOf(factor), Value::Float(own)) => {
                let times = own / factor;
                factor > 0.0 && (times - times.round()).abs() <= 2e-9 * times.abs()
            }
            (
                &Constraint::Size {
                    counted,
                    limit,
                    is_most,
                },
                _,
            ) if let Some(size) = size(datum, counted) => {
                if is_most {
                    size <= limit
                } else {
                    size >= limit
                }
            }
            _ => true,
        })
    }

    fn combined(
        &mut self,
        datum: &'d Datum<'a>,
        (cause, constraint): (Node<'a>, &'a Constraint),
        how: Combination,
        schemas: &'a [Schema],
    ) {
        let (mut fitting, mut unfitting, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
        for schema in schemas {
            let earlier = self.faults.len();
            self.value(datum, schema);
            match &self.faults[earlier..] {
                _ if how == Combination::All => {}
                [] if how == Combination::Any => return,
                [] => fitting.push(schema),
                faults if faults.iter().all(Fault::is_undecided) => {
                    doubts = self.faults.split_off(earlier)
                }
                _ => unfitting.push(self.faults.split_off(earlier)),
            }
        }
        match (how, fitting.len()) {
            _ if self.work_left == 0 => {}
            (Combination::One, 2..) => self.add(datum, cause, Problem::FitsSeveral(fitting)),
            _ if !doubts.is_empty() => self.faults.append(&mut doubts),
            (Combination::Any | Combination::One, 0) => {
                self.add(datum, cause, Problem::FitsNone(unfitting))
            }
            (Combination::Not, 1) => self.add(datum, cause, Problem::Broken(constraint)),
            _ => {}
        }
    }

    fn unique_items(&mut self, list: &'d Datum<'a>, schema: &'a Schema) {
        let crd = self.check.crd;
        let cause = crd.node(if let ListType::Map(keys) = schema.list_type {
            keys
        } else {
            schema.node
        });
        let mut seen = HashMap::new();
        for (index, item) in list.children.iter().enumerate() {
            let mut identity = String::new();
            if schema.list_type == ListType::Set {
                item.spell(&mut identity);
            } else if !cause.items().all(|key| spell_key(item, key, &mut identity)) {
                // An item without its key is reported for that.
                continue;
            }
            let first = *seen.entry(identity).or_insert(index);
            if first != index && self.check.inspection.target.since(18) {
                self.add(item, cause, Problem::Repeats(&list.children[first]));
            }
        }
    }
}

fn spell_key(item: &Datum<'_>, key: Node<'_>, identity: &mut String) -> bool {
    item.get(key.as_str().unwrap_or_default())
        .map(|value| value.spell(identity))
        .is_some()
}

/// None if the value is not of the kind that is counted.
pub(super) fn size(datum: &Datum<'_>, counted: Counted) -> Option<i64> {
    match (counted, datum.value()) {
        (Counted::Characters, Value::Str(text)) => Some(text.chars().count() as i64),
        (Counted::Items, Value::List) | (Counted::Entries, Value::Map) => {
            Some(datum.children.len() as i64)
        }
        _ => None,
    }
}

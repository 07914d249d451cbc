//! Finds the constraints that a value breaks. Nothing is worded here, as most faults within `oneOf` are no errors.

use foldhash::{HashMap, HashMapExt};
use kubefit_cel::Pattern;
use kubefit_yaml::{Node, Value};

use super::pairing::Pairing;
use super::{Check, Role, identity, members};
use crate::inspection::Cursor;
use crate::schema::crd::{Combination, Constraint, Counted, JsonType, ListType, Schema, number};

/// The work for one object, in steps of a pattern.
const MOST_WORK: u64 = 100_000_000;
const WORK_OF_A_VALUE: u64 = 10;
const WORK_OF_A_FAULT: u64 = 200;
/// For each choice of an `enum` that is not met, since the closest is suggested.
const WORK_OF_A_SUGGESTION: u64 = 200;

/// From here the server refuses repeated items in a list with `x-kubernetes-list-type`.
const UNIQUE_ITEMS_SINCE: u8 = 18;

/// From here the server holds an integer with `format: int32` to that range.
const INT32_CHECKED_SINCE: u8 = 36;

pub(super) struct Fault<'a> {
    pub node: Node<'a>,
    /// The part of the CRD that it goes against.
    pub cause: Node<'a>,
    pub problem: Problem<'a>,
}

pub(super) enum Problem<'a> {
    WrongType(&'a Schema),
    Missing(&'a str),
    /// `additionalProperties` is false.
    Unwanted,
    Broken(&'a Constraint),
    /// An item has the same value, or the same keys, as this earlier one.
    Repeats(Node<'a>),
    /// The faults against each alternative of `anyOf` or `oneOf`.
    FitsNone(Vec<Vec<Fault<'a>>>),
    /// The alternatives of `oneOf` that it fits.
    FitsSeveral(Vec<&'a Schema>),
    Undecided(&'static str),
}

impl Fault<'_> {
    pub fn is_undecided(&self) -> bool {
        matches!(self.problem, Problem::Undecided(_))
    }
}

struct Validator<'p, 'a> {
    check: Check<'a>,
    /// None where the server overlooks nothing: inside `allOf` and its kin.
    pairing: Option<&'p Pairing<'a>>,
    faults: Vec<Fault<'a>>,
    work_left: u64,
}

pub(super) fn faults<'a>(
    check: Check<'a>,
    node: Node<'a>,
    pairing: &Pairing<'a>,
) -> Vec<Fault<'a>> {
    let is_repetition = |fault: &Fault<'_>| matches!(fault.problem, Problem::Repeats(_));
    let mut faults = validate(check, node, Some(pairing));
    // In every release, a resource that has repeated items already may gain more, in any of its lists.
    if let Some(old) = check.old.and_then(Cursor::node)
        && faults.iter().any(is_repetition)
        && validate(check, old, None).iter().any(is_repetition)
    {
        faults.retain(|fault| !is_repetition(fault));
    }
    faults
}

fn validate<'a>(check: Check<'a>, node: Node<'a>, pairing: Option<&Pairing<'a>>) -> Vec<Fault<'a>> {
    let mut validator = Validator {
        check,
        pairing,
        faults: Vec::new(),
        work_left: MOST_WORK,
    };
    validator.value(node, check.schema);
    if validator.work_left == 0 {
        let schema = check.crd.node(check.schema.node);
        validator.add(node, schema, Problem::Undecided("it would take too long"));
    }
    validator.faults
}

impl<'a> Validator<'_, 'a> {
    fn add(&mut self, node: Node<'a>, cause: Node<'a>, problem: Problem<'a>) {
        self.can_spend(WORK_OF_A_FAULT);
        self.faults.push(Fault {
            node,
            cause,
            problem,
        });
    }

    fn can_spend(&mut self, work: u64) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0
    }

    fn value(&mut self, node: Node<'a>, schema: &'a Schema) {
        let crd = self.check.crd;
        if self
            .pairing
            .is_some_and(|pairing| pairing.is_ratcheted(node))
        {
            return;
        }
        if !self.can_spend(WORK_OF_A_VALUE * (1 + count(node) + schema.constraints.len()) as u64) {
            return;
        }
        if !schema.has_type_of(node.value()) {
            return self.add(node, crd.node(schema.node), Problem::WrongType(schema));
        }
        let earlier = self.faults.len();
        for (name, child) in members(node) {
            match schema.member(name) {
                Some(own) => self.value(child, own),
                None if schema.allows_others == Some(false) && node.is_map() => {
                    self.add(child, crd.node(schema.node), Problem::Unwanted);
                }
                None => {}
            }
        }
        let is_sound = self.faults[earlier..].iter().all(Fault::is_undecided);
        // The server takes a default with repeated items.
        let may_repeat =
            schema.list_type == ListType::Atomic || matches!(self.check.role, Role::Default { .. });
        if !may_repeat && node.items().len() > 1 {
            self.unique_items(node, schema);
        }
        for (cause, constraint) in &schema.constraints {
            let cause = crd.node(*cause);
            match constraint {
                Constraint::Required if node.is_map() => self.required(node, cause),
                // Where there is no type, the server takes the format for one.
                Constraint::Format(_)
                    if schema.ty == JsonType::Any
                        && !schema.is_int_or_string
                        && !matches!(node.value(), Value::Str(_) | Value::List | Value::Null) =>
                {
                    return self.add(node, cause, Problem::Broken(constraint));
                }
                Constraint::Foreign => {
                    let reason = "its schema has a keyword or a reference that no CRD can have";
                    self.add(node, cause, Problem::Undecided(reason));
                }
                Constraint::Combined(..) if node.is_null() || !is_sound => {}
                Constraint::Combined(how, schemas) => {
                    let pairing = self.pairing.take();
                    self.combined(node, (cause, constraint), *how, schemas);
                    self.pairing = pairing;
                }
                _ => match self.holds(node, cause, constraint) {
                    Some(true) => {}
                    Some(false) => return self.add(node, cause, Problem::Broken(constraint)),
                    None => self.add(
                        node,
                        cause,
                        Problem::Undecided("its pattern cannot be run on this text"),
                    ),
                },
            }
        }
    }

    fn required(&mut self, node: Node<'a>, names: Node<'a>) {
        self.can_spend(WORK_OF_A_VALUE * names.items().len() as u64);
        for item in names.items() {
            let name = item.as_str().unwrap_or_default();
            if node.get(name).is_none() {
                self.add(node, item, Problem::Missing(name));
            }
        }
    }

    /// None if that cannot be told.
    fn holds(&mut self, node: Node<'a>, cause: Node<'a>, constraint: &Constraint) -> Option<bool> {
        let target = self.check.inspection.target;
        Some(match (constraint, node.value()) {
            (Constraint::Enum, _) => {
                let choices = cause.items().len() as u64;
                let is_met = cause.items().any(|choice| is_choice(node, choice));
                self.can_spend(choices * if is_met { 1 } else { WORK_OF_A_SUGGESTION });
                is_met
            }
            (Constraint::Pattern(pattern), Value::Str(text)) => {
                let pattern = pattern
                    .get_or_init(|| Box::new(Pattern::new(cause.as_str().unwrap_or_default())));
                let Ok(pattern) = &**pattern else {
                    // A JSON Schema may have a pattern in JavaScript's syntax, which no server has seen.
                    return (!self.check.may_be_stale()).then_some(false);
                };
                !self.can_spend(pattern.work(text).min(MOST_WORK / 2)) || pattern.is_match(text)?
            }
            (Constraint::Format(format), Value::Str(text)) => {
                !self.can_spend(text.len() as u64)
                    || (format.accepts)(text)
                    || target.before(format.since())
            }
            (Constraint::Int32, Value::Int(number)) => {
                i32::try_from(number).is_ok() || target.before(INT32_CHECKED_SINCE)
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
            ) if let Some(size) = size(node, counted) => {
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
        node: Node<'a>,
        (cause, constraint): (Node<'a>, &'a Constraint),
        how: Combination,
        schemas: &'a [Schema],
    ) {
        let (mut fitting, mut unfitting, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
        for schema in schemas {
            let earlier = self.faults.len();
            self.value(node, schema);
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
            (Combination::One, 2..) => self.add(node, cause, Problem::FitsSeveral(fitting)),
            _ if !doubts.is_empty() => self.faults.append(&mut doubts),
            (Combination::Any | Combination::One, 0) => {
                self.add(node, cause, Problem::FitsNone(unfitting))
            }
            (Combination::Not, 1) => self.add(node, cause, Problem::Broken(constraint)),
            _ => {}
        }
    }

    fn unique_items(&mut self, list: Node<'a>, schema: &'a Schema) {
        let crd = self.check.crd;
        let cause = crd.node(if let ListType::Map(keys) = schema.list_type {
            keys
        } else {
            schema.node
        });
        let mut seen = HashMap::new();
        for item in list.items() {
            let identity = match schema.list_type {
                ListType::Set => Some(identity::of_value(item)),
                _ => identity::of_keys(item, cause),
            };
            // An item without its key is reported for that.
            let Some(identity) = identity else { continue };
            let first = *seen.entry(identity).or_insert(item);
            if first.id() != item.id() && self.check.inspection.target.since(UNIQUE_ITEMS_SINCE) {
                self.add(item, cause, Problem::Repeats(first));
            }
        }
    }
}

/// Whether a value is this choice of an `enum`.
fn is_choice(node: Node<'_>, choice: Node<'_>) -> bool {
    match (node.value(), choice.value()) {
        // The server converts the value to the type of the choice.
        (Value::Float(own), Value::Int(other)) => own as i64 == other,
        (Value::Null, _) => false,
        _ => node.equals(choice),
    }
}

fn count(node: Node<'_>) -> usize {
    node.items().len() + node.entries().len()
}

/// None if the value is not of the kind that is counted.
pub(super) fn size(node: Node<'_>, counted: Counted) -> Option<i64> {
    match (counted, node.value()) {
        (Counted::Characters, Value::Str(text)) => Some(text.chars().count() as i64),
        (Counted::Items, Value::List) | (Counted::Entries, Value::Map) => Some(count(node) as i64),
        _ => None,
    }
}

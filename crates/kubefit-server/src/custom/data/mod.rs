//! Checks a value against a schema, in the server's order: pruning and defaults, constraints, then CEL.

mod cel;
mod constraints;
mod embedded;
mod faults;
mod prepare;
mod unknown_field;

use std::cell::Cell;
use std::fmt::Write;

use kubefit_model::{Object, quoted};
use kubefit_yaml::{Node, Value};

use super::expression::EXPRESSION_NOT_CHECKED;
use crate::inspection::{Cursor, Inspection};
use crate::schema::crd::Schema;

pub(super) use self::cel::CEL_RULE_FAILED;
pub(super) use self::faults::ALTERNATIVES_NOT_MET;

/// What a value is checked as.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Resource {
        /// False for a CRD with `preserveUnknownFields`.
        prunes: bool,
        /// With the `status` subresource, the server discards `status` from a new object.
        drops_status: bool,
    },
    /// A schema's `default`, which is taken as it is written. It is a whole object if its schema is the root.
    Default { is_root: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Check<'a> {
    pub inspection: &'a Inspection<'a>,
    pub crd: &'a Object,
    pub role: Role,
}

/// A value as the server validates it: without what it prunes, and with its defaults.
pub(super) struct Datum<'a> {
    /// Empty for a list item.
    name: &'a str,
    /// In the CRD, if it is a default.
    node: Node<'a>,
    /// The nearest node that the object has itself.
    place: Node<'a>,
    is_default: bool,
    schema: Option<&'a Schema>,
    /// A list's items, or a map's entries sorted by name.
    children: Vec<Datum<'a>>,
    /// It has an error, so what depends on it need not be reported.
    is_faulty: Cell<bool>,
}

impl<'a> Check<'a> {
    /// Gives the value back, unless its defaults make it too large.
    pub fn run(self, node: Node<'a>, schema: &'a Schema) -> Option<Datum<'a>> {
        let Some((datum, explained)) = prepare::prepare(self, node, schema) else {
            self.inspection.report(
                &EXPRESSION_NOT_CHECKED,
                node,
                "this was not checked: its defaults are too large",
            );
            return None;
        };
        faults::report(self, &constraints::faults(self, &datum, schema), &explained);
        cel::check(self, &datum);
        Some(datum)
    }

    fn is_root(self, schema: &Schema, top: &Datum<'_>) -> bool {
        !matches!(self.role, Role::Default { is_root: false })
            && top.schema.is_some_and(|top| std::ptr::eq(top, schema))
    }

    pub fn cursor(self, datum: &Datum<'a>) -> Cursor<'a> {
        Cursor::new(self.inspection, datum.place)
    }

    /// How a message names it.
    fn subject(self, datum: &Datum<'a>) -> String {
        if datum.is_default {
            format!(
                "the default of {}",
                if datum.name.is_empty() {
                    "an item".to_owned()
                } else {
                    quoted(datum.name)
                }
            )
        } else if datum.place.id() == self.inspection.object.root().id() {
            "the object".to_owned()
        } else {
            self.cursor(datum).subject()
        }
    }
}

impl<'a> Datum<'a> {
    pub fn value(&self) -> Value<'a> {
        self.node.value()
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        let index = self
            .children
            .binary_search_by_key(&name, |child| child.name)
            .ok()?;
        self.node.is_map().then(|| &self.children[index])
    }

    pub fn is_faulty(&self) -> bool {
        self.is_faulty.get()
    }

    /// Whether it is the value that a schema writes out, as in `enum`.
    fn equals(&self, written: Node<'_>) -> bool {
        match (self.value(), written.value()) {
            (Value::List, Value::List) => {
                self.children.len() == written.items().len()
                    && self
                        .children
                        .iter()
                        .zip(written.items())
                        .all(|(own, other)| own.equals(other))
            }
            (Value::Map, Value::Map) => {
                self.children.len() == written.entries().len()
                    && written.entries().all(|other| {
                        self.get(other.name)
                            .is_some_and(|own| own.equals(other.value))
                    })
            }
            // The server converts the value to the type of the choice.
            (Value::Float(own), Value::Int(other)) => own as i64 == other,
            (Value::Null, _) => false,
            (own, other) => own == other,
        }
    }

    /// Writes a text that only equal values share.
    fn spell(&self, text: &mut String) {
        let _ = match self.value() {
            Value::Str(string) => write!(text, "{}'{string}", string.len()),
            Value::Int(number) => write!(text, "{number},"),
            Value::Float(number) => write!(text, "{}f", number.to_bits()),
            Value::Bool(flag) => write!(text, "{flag}"),
            Value::Null => write!(text, "null"),
            Value::List | Value::Map => {
                text.push('[');
                for child in &self.children {
                    let _ = write!(text, "{}:{}", child.name.len(), child.name);
                    child.spell(text);
                }
                write!(text, "]")
            }
        };
    }
}

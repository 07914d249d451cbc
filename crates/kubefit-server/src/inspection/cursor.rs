//! A position in an object that reads values as the server does, and reports findings on them.

use std::cell::RefMut;

use kubefit_api::Quantity;
use kubefit_model::{Finding, Place, Rule, Target};
use kubefit_yaml::{Node, Value};

use crate::inspection::Inspection;

/// A field that may or may not be written. Absent, null and dropped fields all read as unset, and so does
/// everything below them, so rules can descend without asking at each step.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub inspection: &'a Inspection<'a>,
    /// The value, or the nearest ancestor that is written.
    nearest: Node<'a>,
    /// The first key on the way here that `nearest` lacks. Empty if `nearest` is the value, and counts as unset.
    absent: Option<&'a str>,
}

impl<'a> Cursor<'a> {
    pub fn new(inspection: &'a Inspection<'a>, node: Node<'a>) -> Self {
        Self {
            inspection,
            nearest: node,
            absent: None,
        }
    }

    pub fn target(self) -> &'a Target<'a> {
        self.inspection.target
    }

    /// The value, if it is set.
    pub fn node(self) -> Option<Node<'a>> {
        (self.absent.is_none() && !self.nearest.is_null()).then_some(self.nearest)
    }

    pub fn is_set(self) -> bool {
        self.node().is_some()
    }

    /// Itself, if it is set.
    pub fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    pub fn get(self, name: &'a str) -> Self {
        let Some(node) = self.node() else {
            return if self.is_blank_item() {
                Self {
                    absent: Some(name),
                    ..self
                }
            } else {
                self
            };
        };
        match node
            .get(name)
            .filter(|value| !self.inspection.is_dropped(*value))
        {
            Some(value) => Self::new(self.inspection, value),
            None => Self {
                absent: Some(name),
                ..self
            },
        }
    }

    /// The same place, read as unset.
    pub fn unset(self) -> Self {
        Self {
            absent: self.absent.or(Some("")),
            ..self
        }
    }

    /// Whether it is a list item without a value, which the server reads as an empty string or an empty object.
    pub fn is_blank_item(self) -> bool {
        self.absent.is_none()
            && self.nearest.is_null()
            && self.nearest.parent().is_some_and(Node::is_list)
    }

    /// Whether it is an annotation without a value, which the server reads as an empty string.
    pub fn is_blank_annotation(self) -> bool {
        let holder = || self.nearest.parent().and_then(Node::holder);
        self.absent.is_none()
            && self.nearest.is_null()
            && holder().is_some_and(|entry| entry.name == "annotations")
    }

    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.node()
            .into_iter()
            .flat_map(Node::items)
            .map(move |item| Self::new(self.inspection, item))
    }

    /// A map's keys and values. A key's cursor reads as its text.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        let entries = self.node().into_iter().flat_map(Node::entries);
        entries
            .filter(move |entry| !self.inspection.is_dropped(entry.value))
            .map(move |entry| {
                (
                    Self::new(self.inspection, entry.key),
                    Self::new(self.inspection, entry.value),
                )
            })
    }

    /// The number of items or entries.
    pub fn count(self) -> usize {
        self.node()
            .map_or(0, |node| node.items().len() + node.entries().len())
    }

    /// The string, or an empty one: for most fields the server cannot tell the two apart.
    pub fn text(self) -> &'a str {
        self.str().unwrap_or_default()
    }

    pub fn str(self) -> Option<&'a str> {
        self.node()?.as_str()
    }

    pub fn int(self) -> Option<i64> {
        self.node()?.as_int()
    }

    pub fn bool(self) -> Option<bool> {
        self.node()?.as_bool()
    }

    /// The amount, whether it is written as a string or as a number.
    pub fn quantity(self) -> Option<Quantity> {
        match self.node()?.value() {
            Value::Str(text) => Quantity::parse_field(text),
            Value::Int(number) => Some(number.into()),
            Value::Float(number) => Quantity::from_f64(number),
            _ => None,
        }
    }

    pub fn is_true(self) -> bool {
        self.bool() == Some(true)
    }

    /// The field's name; for a list item, the list's. Below an unset field it is that field's, which is the one to add.
    pub fn name(self) -> &'a str {
        let mut ancestors = std::iter::successors(Some(self.nearest), |node| node.parent());
        self.missing_key()
            .or_else(|| ancestors.find_map(Node::holder).map(|entry| entry.name))
            .unwrap_or_default()
    }

    pub fn place(self) -> Place {
        self.inspection.object.place_of(self.nearest)
    }

    /// Records a finding here, and lends it back for its help and related places.
    pub fn report(self, rule: &'static Rule, message: impl Into<String>) -> RefMut<'a, Finding> {
        let mut finding = self.inspection.report(rule, self.nearest, message);
        if let Some(name) = self.missing_key() {
            finding.path = Some(
                finding
                    .path
                    .take()
                    .map_or_else(|| name.to_owned(), |path| format!("{path}.{name}")),
            );
        }
        finding
    }

    fn missing_key(self) -> Option<&'a str> {
        self.absent.filter(|name| !name.is_empty())
    }
}

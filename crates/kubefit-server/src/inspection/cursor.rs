//! A position in an object that reads values as the server does, and reports findings on them.

use std::cell::RefMut;

use kubefit_api::Quantity;
use kubefit_model::{Finding, Place, Rule, Target, quoted};
use kubefit_yaml::{Node, Origin, Value};

use crate::inspection::Inspection;

/// A field that may or may not be there. Absent and null fields read as unset, and so does
/// everything below them, so rules can descend without asking at each step.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub inspection: &'a Inspection<'a>,
    /// The value, or the nearest ancestor that is there.
    nearest: Node<'a>,
    /// The first key on the way here that `nearest` lacks. Empty if `nearest` is the value, and
    /// counts as unset.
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

    /// This cursor, if its value is set.
    pub fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    #[inline]
    pub fn get(self, name: &'a str) -> Self {
        match self.node().map(|node| node.get(name)) {
            Some(Some(value)) => Self::new(self.inspection, value),
            Some(None) => Self {
                absent: Some(name),
                ..self
            },
            None => self,
        }
    }

    /// Whether the server filled it in.
    pub fn is_default(self) -> bool {
        self.node()
            .is_some_and(|node| node.origin() == Origin::Default)
    }

    /// Reads a default as unset. A fault in a copy of another value is reported on the original.
    pub fn unless_default(self) -> Self {
        if self.is_default() {
            self.unset()
        } else {
            self
        }
    }

    /// The same place in the text, with the values that decoding has left out.
    pub fn as_written(self) -> Self {
        let nearest = self.nearest.written_ancestor();
        let written = Self::new(self.inspection, nearest.written().unwrap_or(nearest));
        match self.absent {
            _ if nearest.id() != self.nearest.id() => written.unset(),
            Some("") => written.unset(),
            Some(name) => written.get(name),
            None => written,
        }
    }

    /// The same place, read as unset.
    pub fn unset(self) -> Self {
        Self {
            absent: self.absent.or(Some("")),
            ..self
        }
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
        entries.map(move |entry| {
            (
                Self::new(self.inspection, entry.key),
                Self::new(self.inspection, entry.value),
            )
        })
    }

    /// The entries that the server did not fill in.
    pub fn written_entries(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        self.entries().filter(|(_, value)| !value.is_default())
    }

    /// The number of items or entries.
    pub fn count(self) -> usize {
        self.node()
            .map_or(0, |node| node.items().len() + node.entries().len())
    }

    /// The string, or an empty one: for most fields the server cannot tell the two apart.
    pub fn text(self) -> &'a str {
        self.text_if_set().unwrap_or_default()
    }

    /// The string, for the fields in which an empty one differs from none.
    pub fn text_if_set(self) -> Option<&'a str> {
        self.node()?.as_str()
    }

    pub fn int(self) -> Option<i64> {
        self.node()?.as_int()
    }

    pub fn bool(self) -> Option<bool> {
        self.node()?.as_bool()
    }

    pub fn quantity(self) -> Option<Quantity> {
        quantity_of(self.node()?)
    }

    pub fn is_true(self) -> bool {
        self.bool() == Some(true)
    }

    /// Whether it is unset, `""`, `0`, `false` or `[]`. An empty map is a value: `emptyDir: {}`
    /// says something.
    pub fn is_unset_or_empty(self) -> bool {
        self.node().is_none_or(|node| match node.value() {
            Value::Str("") | Value::Int(0) | Value::Bool(false) => true,
            Value::List => node.items().len() == 0,
            _ => false,
        })
    }

    /// Reads an empty value as unset. Decoding leaves most empty values out, so this is only for
    /// the fields in which the server keeps one but does not check it.
    pub fn unless_empty(self) -> Self {
        if self.is_unset_or_empty() {
            self.unset()
        } else {
            self
        }
    }

    /// Whether this map has an entry that reaches the server.
    pub fn has_entries(self) -> bool {
        self.entries().next().is_some()
    }

    /// Whether this list has that string.
    pub fn holds(self, text: &str) -> bool {
        self.items().any(|item| item.text() == text)
    }

    /// The fields that are set. Quicker than asking by name for each field of a large type.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        self.entries()
            .filter(|(_, value)| value.is_set())
            .map(|(key, value)| (key.text(), value))
    }

    pub fn is_key(self) -> bool {
        self.node().is_some_and(|node| {
            node.holder()
                .is_some_and(|entry| entry.key.id() == node.id())
        })
    }

    /// How a message names it: "`image`", or "an item of `verbs`".
    pub fn subject(self) -> String {
        let is_item = self
            .node()
            .and_then(|node| node.parent())
            .is_some_and(|up| up.is_list());
        format!(
            "{}{}",
            if is_item { "an item of " } else { "" },
            quoted(self.name())
        )
    }

    /// The field's name; for a list item, the list's. Below an unset field it is that field's,
    /// which is the one to add.
    pub fn name(self) -> &'a str {
        let mut ancestors = std::iter::successors(Some(self.nearest), |node| node.parent());
        self.missing_key()
            .or_else(|| ancestors.find_map(Node::holder).map(|entry| entry.name))
            .unwrap_or_default()
    }

    pub fn place(self) -> Place {
        self.inspection
            .object
            .place_of(self.or_empty_value().nearest)
    }

    /// Records a finding here, and lends it back for its help and related places.
    pub fn report(self, rule: &'static Rule, message: impl Into<String>) -> RefMut<'a, Finding> {
        let place = self.or_empty_value();
        let mut finding = self.inspection.report(rule, place.nearest, message);
        if let Some(name) = place.missing_key() {
            finding.path = Some(
                finding
                    .path
                    .take()
                    .map_or_else(|| name.to_owned(), |path| format!("{path}.{name}")),
            );
        }
        finding
    }

    /// For an unset field that is written with an empty value, that value. A finding points there.
    pub fn or_empty_value(self) -> Self {
        let written = self
            .missing_key()
            .and_then(|name| self.nearest.written()?.get(name));
        written
            .filter(|value| value.is_zero() || has_only_nulls(*value))
            .map_or(self, |value| Self::new(self.inspection, value))
    }

    fn missing_key(self) -> Option<&'a str> {
        self.absent.filter(|name| !name.is_empty())
    }
}

/// An amount, whether it is a string or a number.
pub fn quantity_of(node: Node<'_>) -> Option<Quantity> {
    match node.value() {
        Value::Str(text) => Quantity::parse_field(text),
        Value::Int(number) => Some(number.into()),
        Value::Float(number) => Quantity::from_f64(number),
        _ => None,
    }
}

/// Whether it is a map in which no entry has a value.
fn has_only_nulls(node: Node<'_>) -> bool {
    node.is_map() && node.entries().all(|entry| entry.value.is_null())
}

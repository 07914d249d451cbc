//! Ways to read and compare values that may be malformed: whatever is absent or of another type is empty.

use crate::{Node, Value};

impl<'a> Node<'a> {
    /// The string under this key.
    pub fn text(self, key: &str) -> &'a str {
        self.text_at(&[key])
    }

    pub fn text_at(self, keys: &[&str]) -> &'a str {
        self.at(keys).and_then(Node::as_str).unwrap_or_default()
    }

    /// The items of the list under this key.
    pub fn list(self, key: &str) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    /// The strings in the list under this key.
    pub fn words(self, key: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.list(key).filter_map(Node::as_str)
    }

    /// Whether it is null, `""`, `0`, `false`, `[]` or `{}`.
    pub fn is_zero(self) -> bool {
        match self.value() {
            Value::Null | Value::Str("") | Value::Int(0) | Value::Bool(false) => true,
            Value::List | Value::Map => self.children().is_empty(),
            _ => false,
        }
    }

    /// Whether two values are the same, whatever their spelling and the order of their keys.
    pub fn equals(self, other: Node<'_>) -> bool {
        self.value() == other.value()
            && self.children().len() == other.children().len()
            && self
                .items()
                .zip(other.items())
                .all(|(own, other)| own.equals(other))
            && self.entries().all(|own| {
                other
                    .get(own.name)
                    .is_some_and(|other| own.value.equals(other))
            })
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Str(text)
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<bool> for Value<'_> {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

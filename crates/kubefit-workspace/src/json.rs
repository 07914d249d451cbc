//! The settings of other programs, read as JSON values.

use std::sync::Arc;

use kubefit::to_json;
use kubefit_yaml::{Latest, Tree};
use serde_json::Value;

/// The documents of a text that can be read.
pub(crate) fn trees(text: &Arc<str>) -> impl Iterator<Item = Tree> + use<> {
    let documents = kubefit_yaml::read(text, &Latest).into_iter();
    documents
        .filter_map(|document| document.tree.ok())
        .filter(|tree| !tree.root().is_null())
}

/// The first of them, or null.
pub(crate) fn parse(text: &Arc<str>) -> Value {
    let first = trees(text).next();
    first.map_or(Value::Null, |tree| to_json(tree.root()))
}

/// Reading that takes a value of the wrong type for an empty one, since the check proper reports it.
pub(crate) trait Lenient {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Value::as_str)
    }

    fn non_empty(&self) -> Option<&str> {
        Some(self.text()).filter(|text| !text.is_empty())
    }
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
}

/// Lays one value over another, as Helm does with values: maps are merged, and all else is replaced.
pub(crate) fn merge(value: &mut Value, over: &Value) {
    match (value, over) {
        (Value::Object(entries), Value::Object(more)) => {
            for (key, new) in more {
                merge(entries.entry(key).or_insert(Value::Null), new);
            }
        }
        (value, _) => value.clone_from(over),
    }
}

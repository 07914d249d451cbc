//! JSON to be written. Unlike `serde_json::Value`, it keeps the order of keys and adds little to the wasm module.

use kubefit_yaml::{Node, Value};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Json {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Json>),
    #[serde(serialize_with = "as_map")]
    Map(Vec<(String, Json)>),
}

fn as_map<S: Serializer>(entries: &[(String, Json)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

impl Json {
    pub fn map(entries: Vec<(&str, Self)>) -> Self {
        Self::Map(
            entries
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        )
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn of(node: Node<'_>) -> Self {
        match node.value() {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Int(number) => Self::Int(number),
            Value::Float(number) => Self::Float(number),
            Value::Str(text) => Self::text(text),
            Value::List => Self::List(node.items().map(Self::of).collect()),
            Value::Map => Self::Map(
                node.entries()
                    .map(|entry| (entry.name.to_owned(), Self::of(entry.value)))
                    .collect(),
            ),
        }
    }
}

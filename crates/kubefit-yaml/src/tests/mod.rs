mod drafts;
mod edits;
mod errors;
mod half_typed;
mod limits;
mod properties;
mod spans;
mod streams;
mod values;

use serde_json::{Value as Json, json};

use crate::{Document, Error, Latest, Node, Tree, Value};

fn documents(text: &str) -> Vec<Document> {
    crate::read(&text.into(), &Latest)
}

/// The first document.
fn parse(text: &str) -> Result<Tree, Error> {
    documents(text).remove(0).tree
}

fn to_json(node: Node<'_>) -> Json {
    match node.value() {
        Value::Null => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Str(text) => json!(text),
        Value::List => node.items().map(to_json).collect(),
        Value::Map => node
            .entries()
            .map(|entry| (entry.name, to_json(entry.value)))
            .collect(),
    }
}

/// The node and everything in it, keys included, in the order written.
fn descendants(node: Node<'_>) -> Vec<Node<'_>> {
    let children = node
        .items()
        .chain(node.entries().flat_map(|entry| [entry.key, entry.value]));
    std::iter::once(node)
        .chain(children.flat_map(descendants))
        .collect()
}

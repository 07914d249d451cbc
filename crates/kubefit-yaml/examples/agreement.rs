//! Compares the reader with kubectl's recorded answers, and fails if they differ on any text.
//!
//! Standard input has one JSON object a line: a `name`, a `text`, and either kubectl's `error` or the `value` of the
//! text's one object, less `apiVersion`, `kind` and `metadata`.

use std::error::Error;
use std::io::{BufRead, stdin};
use std::process::ExitCode;

use kubefit_yaml::{Latest, Node, Value};
use serde_json::{Value as Json, json};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut total, mut agreed) = (0, 0);
    for line in stdin().lock().lines() {
        let record = parse_record(&line?)?;
        let ours = answer(record["text"].as_str().ok_or("a record has no `text`")?);
        total += 1;
        if ours.as_ref().ok() == record.get("value").map(normalised).as_ref() {
            agreed += 1;
        } else {
            let theirs = record.get("value").unwrap_or(&record["error"]);
            let ours = ours.map_or_else(str::to_owned, |value| value.to_string());
            println!(
                "{}: {}\n    kubectl: {theirs}\n    kubefit: {ours}",
                record["name"], record["text"]
            );
        }
    }
    println!("the reader agrees with kubectl on {agreed} of {total} texts");
    Ok(if total > 0 && agreed == total {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Some records nest deeper than serde_json allows by default.
fn parse_record(line: &str) -> Result<Json, Box<dyn Error>> {
    let mut deserializer = serde_json::Deserializer::from_str(line);
    deserializer.disable_recursion_limit();
    Ok(deserializer.into_iter().next().ok_or("a line is empty")??)
}

fn answer(text: &str) -> Result<Json, &'static str> {
    let mut objects = Vec::new();
    for document in kubefit_yaml::read(&text.into(), &Latest) {
        let tree = document.tree.map_err(|error| error.problem.message())?;
        let root = tree.root();
        if root.is_null() {
            continue;
        }
        root.get("kind")
            .and_then(Node::as_str)
            .ok_or("a document has no kind")?;
        let body = root
            .entries()
            .filter(|entry| !matches!(entry.name, "apiVersion" | "kind" | "metadata"));
        objects.push(
            body.map(|entry| (entry.name, to_json(entry.value)))
                .collect(),
        );
    }
    objects.into_iter().next().ok_or("no object")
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

/// The server takes an integer that does not fit in 64 signed bits for a float.
fn normalised(value: &Json) -> Json {
    match value {
        Json::Number(number) if !number.is_i64() => json!(number.as_f64()),
        Json::Array(items) => items.iter().map(normalised).collect(),
        Json::Object(entries) => entries
            .iter()
            .map(|(name, value)| (name, normalised(value)))
            .collect(),
        _ => value.clone(),
    }
}

//! What makes an item of a set or of a map list the same as another.

use std::fmt::Write;

use kubefit_model::Sort;
use kubefit_yaml::{Node, Value};

use super::members;

/// A text that only equal values share.
pub(super) fn of_value(node: Node<'_>) -> String {
    let mut text = String::new();
    spell(node, &mut text);
    text
}

/// A text that only items with equal keys share. `keys` is the list of their names. None if the item lacks one.
pub(super) fn of_keys(item: Node<'_>, keys: Node<'_>) -> Option<String> {
    let mut text = String::new();
    for key in keys.items() {
        spell(item.get(key.as_str()?)?, &mut text);
    }
    Some(text)
}

fn spell(node: Node<'_>, text: &mut String) {
    let _ = match node.value() {
        Value::Str(string) => write!(text, "{}'{string}", string.len()),
        Value::Int(number) => write!(text, "{number},"),
        Value::Float(number) => write!(text, "{}f", number.to_bits()),
        Value::Bool(flag) => write!(text, "{flag}"),
        Value::Null => write!(text, "null"),
        Value::List | Value::Map => {
            let mut members: Vec<_> = members(node).collect();
            members.sort_on(|(name, _)| *name);
            text.push('[');
            for (name, member) in members {
                let name = name.unwrap_or_default();
                let _ = write!(text, "{}:{name}", name.len());
                spell(member, text);
            }
            write!(text, "]")
        }
    };
}

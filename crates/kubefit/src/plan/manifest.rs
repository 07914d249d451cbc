//! Objects as documents of a new file.

use kubefit_apply::{Inventory, Item};
use kubefit_model::{Object, Target};
use kubefit_yaml::{Node, Style, Value};

/// YAML takes no longer key, in characters, unless `?` comes before it.
const LONGEST_PLAIN_KEY: usize = 1024;

/// An object in its own text if that reads back as the same values, and otherwise as JSON.
///
/// It starts with `---`. Without that, kubectl takes a file that starts with `{` for JSON throughout.
pub(super) fn document(inventory: &Inventory<'_>, item: &Item<'_>, target: &Target<'_>) -> String {
    let (object, source) = (item.object, &inventory.file_of(item).text);
    let mut text = String::from("---\n");
    if object.is_list_item() {
        write_list_item(&mut text, source, object.root());
    } else {
        text.push_str(source[object.document.range()].trim_start_matches('\u{feff}'));
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    if reads_back(&text, object, target) {
        text
    } else {
        as_json(object)
    }
}

fn reads_back(text: &str, object: &Object, target: &Target<'_>) -> bool {
    let documents = kubefit_yaml::read(&text.into(), target);
    let [document] = documents.as_slice() else {
        return false;
    };
    document.tree.as_ref().is_ok_and(|tree| {
        // An item of a typed list may have left these to the list.
        let has = |key, text| tree.root().get(key).and_then(Node::as_str) == Some(text);
        has("apiVersion", object.api_version())
            && has("kind", object.kind())
            && is_same(tree.root(), object.root())
    })
}

fn is_same(a: Node<'_>, b: Node<'_>) -> bool {
    a.value() == b.value()
        && a.items().len() == b.items().len()
        && a.entries().len() == b.entries().len()
        && a.items().zip(b.items()).all(|(a, b)| is_same(a, b))
        && a.entries()
            .zip(b.entries())
            .all(|(a, b)| a.name == b.name && is_same(a.value, b.value))
}

/// Moves an item to the left margin, with the comment lines above it.
fn write_list_item(out: &mut String, source: &str, item: Node<'_>) {
    let span = item.span().range();
    if item.style() == Style::Flow {
        return out.push_str(item.raw());
    }
    let line_start = source[..span.start]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let margin = span.start - line_start;
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_comment = |line: &&str| line.trim_start().starts_with('#') && indentation(line) < margin;
    let comments: Vec<_> = source[..line_start]
        .lines()
        .rev()
        .take_while(is_comment)
        .collect();
    out.extend(
        comments
            .iter()
            .rev()
            .flat_map(|comment| [comment.trim_start(), "\n"]),
    );

    let line_end = if item.raw().ends_with('\n') {
        span.end
    } else {
        source[span.end..]
            .find('\n')
            .map_or(source.len(), |newline| span.end + newline + 1)
    };
    // Empty lines below the item are part of its last value if that is written with `|+`.
    let empty_lines = source[line_end..]
        .split_inclusive('\n')
        .take_while(|line| line.trim().is_empty());
    for line in source[span.start..line_end]
        .split_inclusive('\n')
        .chain(empty_lines)
    {
        out.push_str(&line[indentation(line).min(margin)..]);
    }
}

/// JSON that also reads as YAML, since it shares a file with other documents.
fn as_json(object: &Object) -> String {
    let mut entries = vec![
        ("apiVersion", json_string(object.api_version())),
        ("kind", json_string(object.kind())),
    ];
    let others = object
        .root()
        .entries()
        .filter(|entry| !matches!(entry.name, "apiVersion" | "kind"));
    entries.extend(others.map(|entry| (entry.name, json(entry.value, 1))));
    format!("---\n{}\n", json_map(entries, 0))
}

fn json(node: Node<'_>, depth: usize) -> String {
    match node.value() {
        Value::Null => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => serde_json::Value::from(number).to_string(),
        Value::Str(text) => json_string(text),
        Value::List => enclosed(
            ['[', ']'],
            node.items().map(|item| json(item, depth + 1)),
            depth,
        ),
        Value::Map => json_map(
            node.entries()
                .map(|entry| (entry.name, json(entry.value, depth + 1))),
            depth,
        ),
    }
}

fn json_map<'a>(entries: impl IntoIterator<Item = (&'a str, String)>, depth: usize) -> String {
    let entries = entries.into_iter().map(|(name, value)| {
        let key = json_string(name);
        let mark = if key.chars().count() < LONGEST_PLAIN_KEY {
            ""
        } else {
            "? "
        };
        format!("{mark}{key}: {value}")
    });
    enclosed(['{', '}'], entries, depth)
}

fn enclosed([open, close]: [char; 2], parts: impl Iterator<Item = String>, depth: usize) -> String {
    let margin = "  ".repeat(depth);
    let lines: Vec<_> = parts.map(|part| format!("\n{margin}  {part}")).collect();
    if lines.is_empty() {
        format!("{open}{close}")
    } else {
        format!("{open}{}\n{margin}{close}", lines.join(","))
    }
}

/// It also escapes the characters that JSON allows, but that YAML refuses or takes for a line break.
fn json_string(text: &str) -> String {
    let mut escaped = String::new();
    for character in serde_json::Value::from(text).to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                escaped += &format!("\\u{:04x}", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

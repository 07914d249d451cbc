//! Objects as documents of a new file.

use kubefit_apply::{Inventory, Item};
use kubefit_model::Object;
use kubefit_yaml::{Node, Style};

use crate::Printer;
use crate::json::Json;

/// Every document starts with `---`. Without that, kubectl takes a file that starts with `{` for JSON throughout.
pub(super) fn join(inventory: &Inventory<'_>, items: &[&Item<'_>]) -> String {
    let mut manifest = String::new();
    for item in items {
        manifest.push_str("---\n");
        write_document(&mut manifest, &inventory.file_of(item).text, item);
        if !manifest.ends_with('\n') {
            manifest.push('\n');
        }
    }
    manifest
}

fn write_document(out: &mut String, source: &str, item: &Item<'_>) {
    let root = item.root();
    // JSON has two escapes that YAML lacks.
    let is_json_only = root.style() == Style::Flow
        && ["\\/", "\\ud", "\\uD"]
            .iter()
            .any(|escape| root.raw().contains(escape));
    let takes_kind_from_list = root.get("kind").is_none() || root.get("apiVersion").is_none();
    if is_json_only || takes_kind_from_list || (item.object.is_list_item() && shares_text(root)) {
        out.push_str(&Printer::json(&with_kind(item.object)));
    } else if item.object.is_list_item() {
        write_list_item(out, source, root);
    } else {
        out.push_str(source[item.object.document.range()].trim_start_matches('\u{feff}'));
    }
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
    let is_comment = |line: &&str| {
        line.trim_start().starts_with('#') && line.len() - line.trim_start().len() < margin
    };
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
            .map_or(source.len(), |newline| span.end + newline)
    };
    let lines = || source[span.start..line_end].split_inclusive('\n');
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    for line in lines() {
        out.push_str(&line[indentation(line).min(margin)..]);
    }
}

/// An anchor may lie in another item, which can end up in another stage.
fn shares_text(node: Node<'_>) -> bool {
    node.is_shared()
        || node.items().any(shares_text)
        || node.entries().any(|entry| shares_text(entry.value))
}

fn with_kind(object: &Object) -> Json {
    let mut entries = vec![
        ("apiVersion", Json::text(object.api_version())),
        ("kind", Json::text(object.kind())),
    ];
    let others = object
        .root()
        .entries()
        .filter(|entry| !matches!(entry.name, "apiVersion" | "kind"));
    entries.extend(others.map(|entry| (entry.name, Json::of(entry.value))));
    Json::map(entries)
}

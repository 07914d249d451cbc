//! Moves whole documents.

use kubefit_yaml::{Node, Span, line_break};

use super::{edit, in_file_of};
use crate::{Edits, Object};

/// Moves an object, with its comments, ahead of another. They are documents of one file, or items of one list.
///
/// No object changes file, since its own file may also be applied alone, or be named by a kustomization.
pub fn move_before(object: &Object, other: &Object) -> Edits {
    if object.file != other.file {
        return None;
    }
    if object.document == other.document {
        return edit(object, |editor| {
            let item = editor.take(object.root());
            editor.insert_before(other.root(), "", item);
        });
    }
    let source = object.root().source();
    let is_json = source
        .trim_start_matches(['\u{feff}', ' ', '\r', '\n'])
        .starts_with('{');
    if object.is_list_item() || is_json {
        return None;
    }
    let (moved, at) = (body(object), body(other).range().start);
    let text = &source[moved.range()];
    // A last line without its end may be part of a `|` scalar, which would gain one.
    let last = std::iter::successors(Some(object.root()), |node| {
        node.items()
            .chain(node.entries().map(|entry| entry.value))
            .last()
    });
    if !text.ends_with('\n') && last.last()?.raw().starts_with(['|', '>']) {
        return None;
    }
    let newline = line_break(source, at);
    let text: String = text
        .lines()
        .chain(["---"])
        .flat_map(|line| [line, newline])
        .collect();
    let removed = with_separator(source, moved);
    in_file_of(
        object,
        vec![(Span::new(at, at), text), (removed, String::new())],
    )
}

/// A document's text, less the `---` and the heading that may open its file.
fn body(object: &Object) -> Span {
    let source = object.root().source();
    let outermost = std::iter::successors(Some(object.root()), |node| node.parent()).last();
    let first_key = outermost.map_or(object.document, Node::span).range().start;
    let is_first = source[..object.document.range().start]
        .trim_start_matches('\u{feff}')
        .is_empty();
    let (mut start, mut at) = (object.document.range().start, object.document.range().start);
    for line in source[start..first_key].split_inclusive('\n') {
        at += line.len();
        if line.ends_with('\n') && (line.starts_with("---") || (is_first && line.trim().is_empty()))
        {
            start = at;
        }
    }
    Span::new(start, object.document.range().end)
}

/// A document with one of the `---` lines beside it.
fn with_separator(source: &str, document: Span) -> Span {
    let (before, after) = (
        &source[..document.range().start],
        &source[document.range().end..],
    );
    let bare = |line: Option<&str>| line.filter(|line| line.trim_end() == "---").map(str::len);
    match (
        bare(after.split_inclusive('\n').next()),
        bare(before.split_inclusive('\n').next_back()),
    ) {
        (Some(length), _) => Span::new(before.len(), document.range().end + length),
        (None, Some(length)) => Span::new(before.len() - length, document.range().end),
        (None, None) => document,
    }
}

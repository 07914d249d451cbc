//! Moves whole documents.

use kubefit_yaml::{Node, Span, line_break};

use super::edit;
use crate::{Edits, Object, Place};

/// Moves an object, with its comments, ahead of another. They are documents of any files, or items of one list.
pub fn move_before(object: &Object, other: &Object) -> Edits {
    if (object.file, object.document) == (other.file, other.document) {
        return edit(object, |editor| {
            let item = editor.take(object.root());
            editor.insert_before(other.root(), "", item);
        });
    }
    let is_json = |object: &Object| {
        object
            .root()
            .source()
            .trim_start_matches(['\u{feff}', ' ', '\r', '\n'])
            .starts_with('{')
    };
    if object.is_list_item() || is_json(object) || is_json(other) {
        return None;
    }
    let (source, destination) = (object.root().source(), other.root().source());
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
    let newline = line_break(destination, at);
    let text: String = text
        .lines()
        .chain(["---"])
        .flat_map(|line| [line, newline])
        .collect();
    let removed = with_separator(source, moved)?;
    Some(vec![
        (
            Place {
                file: other.file,
                span: Span::new(at, at),
            },
            text,
        ),
        (
            Place {
                file: object.file,
                span: removed,
            },
            String::new(),
        ),
    ])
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

/// A document with one of the `---` lines beside it. None if it is alone in its file, which would be left empty.
fn with_separator(source: &str, document: Span) -> Option<Span> {
    let (before, after) = (
        &source[..document.range().start],
        &source[document.range().end..],
    );
    let is_content = |line: &str| {
        !matches!(
            line.trim_start_matches(['\u{feff}', ' ', '-'])
                .chars()
                .next(),
            None | Some('#')
        )
    };
    if !before.lines().chain(after.lines()).any(is_content) {
        return None;
    }
    let bare = |line: Option<&str>| line.filter(|line| line.trim_end() == "---").map(str::len);
    Some(
        match (
            bare(after.split_inclusive('\n').next()),
            bare(before.split_inclusive('\n').next_back()),
        ) {
            (Some(length), _) => Span::new(before.len(), document.range().end + length),
            (None, Some(length)) => Span::new(before.len() - length, document.range().end),
            (None, None) => document,
        },
    )
}

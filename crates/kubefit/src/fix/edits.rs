//! The edits that a check attaches to its finding, through `Finding::fix` or `Finding::guess`.

use kubefit_yaml::{Editor, New, Node, Span, line_break};

use crate::bundle::Object;
use crate::cursor::Cursor;
use crate::finding::Place;
use crate::inspection::Inspection;

/// None where the text is written in a way that cannot be edited, in which case no fix is offered.
pub(crate) type Edits = Option<Vec<(Place, String)>>;

/// The aliases of a slip are looked for in all of its document, and in a larger one there could be very many slips.
const MOST_SEARCHED_BYTES: usize = 32 << 10;

/// Aliases make a small document large. The slips that this leaves without a fix get theirs in a later round.
const MOST_SEARCHED_VALUES: usize = 200_000;

/// Any number of changes to one object.
pub(crate) fn edit<'a>(object: &'a Object, change: impl FnOnce(&mut Editor<'a>)) -> Edits {
    let mut editor = Editor::new(object.root());
    change(&mut editor);
    finish(object, editor)
}

pub(crate) fn finish(object: &Object, editor: Editor<'_>) -> Edits {
    Some(
        editor
            .finish()?
            .into_iter()
            .map(|(span, text)| {
                (
                    Place {
                        file: object.file,
                        span,
                    },
                    text,
                )
            })
            .collect(),
    )
}

/// Corrects how a value is spelt.
pub(crate) fn replace(cursor: Cursor<'_>, value: impl Into<New>) -> Edits {
    let value = value.into();
    respell(cursor.inspection, cursor.node()?, &|editor, node| {
        editor.replace(node, value.clone())
    })
}

/// Corrects the key of an entry, given by its key or by its value.
pub(crate) fn rename(cursor: Cursor<'_>, name: &str) -> Edits {
    respell(cursor.inspection, cursor.node()?, &|editor, node| {
        editor.rename(node, name)
    })
}

/// Sets a value at keys below a map, and adds the maps on the way that are missing.
pub(crate) fn set(map: Cursor<'_>, keys: &[&str], value: impl Into<New>) -> Edits {
    let node = map.node()?;
    edit(map.inspection.object, |editor| {
        editor.set(node, keys, value)
    })
}

pub(crate) fn annotate(object: &Object, key: &str, value: &str) -> Edits {
    edit(object, |editor| {
        editor.set(object.root(), &["metadata", "annotations", key], value)
    })
}

/// Corrects a slip where it is written, so that the object's aliases of the text around it need not be written out.
pub(crate) fn respell(
    inspection: &Inspection<'_>,
    node: Node<'_>,
    change: &dyn Fn(&mut Editor<'_>, Node<'_>),
) -> Edits {
    respell_after(
        inspection.reported.get().saturating_sub(1),
        inspection.object,
        node,
        change,
    )
}

/// `earlier` is how many findings the object has had before this one.
pub(crate) fn respell_after(
    earlier: usize,
    object: &Object,
    node: Node<'_>,
    change: &dyn Fn(&mut Editor<'_>, Node<'_>),
) -> Edits {
    let is_too_costly = if object.document.range().len() > MOST_SEARCHED_BYTES {
        node.is_shared()
    } else {
        earlier.saturating_mul(Editor::new(node).fixed_cost()) > MOST_SEARCHED_VALUES
    };
    if is_too_costly {
        return None;
    }
    let node = node.holder().map_or(node, |entry| entry.value);
    let key_of = |node: Node<'_>| node.holder().map(|entry| entry.key.span());
    edit(object, |editor| {
        change(editor, node);
        let mut pending = Vec::from_iter(
            node.parent()
                .is_some_and(Node::is_shared)
                .then(|| object.root()),
        );
        while let Some(other) = pending.pop() {
            pending.extend(
                other
                    .items()
                    .chain(other.entries().map(|entry| entry.value)),
            );
            if other.id() != node.id()
                && other.span() == node.span()
                && key_of(other) == key_of(node)
            {
                change(editor, other);
            }
        }
    })
}

/// Moves an object, with its comments, ahead of another. They are documents of any files, or items of one list.
pub(crate) fn move_before(object: &Object, other: &Object) -> Edits {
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

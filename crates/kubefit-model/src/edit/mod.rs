//! The edits that a check attaches to its finding, through `Finding::fix` or `Finding::guess`.

pub mod access;
mod reorder;

use kubefit_yaml::{Edit, Editor, Node, Origin};

use crate::{Edits, Object, Place};

pub use self::reorder::move_before;

/// The aliases of a slip are looked for in all of its document, and in a larger one there could be very many slips.
const MOST_SEARCHED_BYTES: usize = 32 << 10;

/// Aliases make a small document large. The slips that this leaves without a fix get theirs in a later round.
const MOST_SEARCHED_VALUES: usize = 200_000;

/// Any number of changes to one object.
pub fn edit<'a>(object: &'a Object, change: impl FnOnce(&mut Editor<'a>)) -> Edits {
    let mut editor = Editor::new(object.written());
    change(&mut editor);
    finish(object, editor)
}

pub fn finish(object: &Object, editor: Editor<'_>) -> Edits {
    in_file_of(object, editor.finish()?)
}

pub fn in_file_of(object: &Object, edits: Vec<Edit>) -> Edits {
    let file = object.file;
    let placed = |(span, text)| (Place { file, span }, text);
    Some(edits.into_iter().map(placed).collect())
}

pub fn annotate(object: &Object, key: &str, value: &str) -> Edits {
    edit(object, |editor| {
        editor.set(object.root(), &["metadata", "annotations", key], value)
    })
}

/// Corrects a slip where it is written, so that the object's aliases of the text around it need not be written out.
/// `earlier` is how many findings the object has had before this one.
pub fn respell_after(
    earlier: usize,
    object: &Object,
    node: Node<'_>,
    change: &dyn Fn(&mut Editor<'_>, Node<'_>),
) -> Edits {
    let node = node
        .written()
        .filter(|_| node.origin() == Origin::Written)?;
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
                .then(|| object.written()),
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

//! Edits at a cursor, for a check to attach to its finding.

use kubefit_model::Edits;
use kubefit_model::edit::{edit, respell_after};
use kubefit_yaml::{Editor, New, Node};

use super::{Cursor, Inspection};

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
    let node = map.as_written().node()?;
    edit(map.inspection.object, |editor| {
        editor.set(node, keys, value)
    })
}

/// Corrects a slip where it is written, so that the object's aliases of the text around it need not
/// be written out.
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

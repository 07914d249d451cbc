//! A field that the schema does not have, and what its author most likely meant.

use kubefit_model::edit::access::could_grant;
use kubefit_model::{Severity, closest, quoted};
use kubefit_yaml::{Entry, Node, NodeId};

use super::Check;
use crate::decode::FIELD_UNKNOWN;
use crate::inspection::{Cursor, repair};
use crate::schema::crd::Schema;

/// How many levels up a misplaced field is looked for.
const FARTHEST: usize = 3;

/// `holders` are the maps down to the entry's own. Gives the map that lacks a key because of this slip, and the key.
pub(super) fn report<'a>(
    check: Check<'a>,
    entry: Entry<'a>,
    holders: &[(Node<'a>, &'a Schema)],
    is_refused: bool,
) -> Option<(NodeId, &'a str)> {
    let key = Cursor::new(check.inspection, entry.key);
    let (severity, consequence) = if is_refused {
        (Severity::Error, "the object is refused")
    } else {
        (Severity::Warning, "the server discards it")
    };
    let message = format!(
        "the schema has no field {} here, so {consequence}",
        quoted(entry.name)
    );
    let rename = holders.last().and_then(|&(map, schema)| {
        let unwritten = schema
            .properties
            .iter()
            .map(|(name, _)| &**name)
            .filter(|name| map.get(name).is_none());
        closest(entry.name, unwritten).map(|name| (map, name))
    });
    let is_other_case = rename.is_some_and(|(_, name)| name.eq_ignore_ascii_case(entry.name));
    // The very name nearby is better evidence than a similar word, but not than the same word in another case.
    let destination = if is_other_case {
        None
    } else {
        destination(entry, holders)
    };
    let edits = rename
        .filter(|_| destination.is_none())
        .and_then(|(_, name)| repair::rename(key, name));

    let mut finding = key.report(&FIELD_UNKNOWN, message);
    finding.severity(severity);
    if let Some((map, advice)) = destination {
        finding
            .help(advice)
            .related(check.inspection.object.place_of(map), "it belongs in here");
        return Some((map.id(), entry.name));
    }
    let Some((map, name)) = rename else {
        finding.help(
            "remove it, or check its spelling and indentation, and that the CRD is recent enough",
        );
        return None;
    };
    finding.help(format!("did you mean {}?", quoted(name)));
    let kind = check.inspection.object.kind();
    if is_other_case && !could_grant(kind, map, &[name], entry.value) {
        finding.fix(format!("rename it to {}", quoted(name)), edits);
    } else {
        finding.guess(
            format!(
                "rename it to {}; check that this is the field that was meant",
                quoted(name)
            ),
            edits,
        );
    }
    Some((map.id(), name))
}

/// A map nearby that has room for the entry, and the way there in words.
fn destination<'a>(
    entry: Entry<'a>,
    holders: &[(Node<'a>, &'a Schema)],
) -> Option<(Node<'a>, String)> {
    let has_room = |map: Node<'_>, schema: &Schema| {
        let fits = |field: &Schema| entry.value.is_null() || field.has_type_of(entry.value.value());
        schema.property(entry.name).is_some_and(fits) && map.get(entry.name).is_none()
    };
    let (&(map, schema), above) = holders.split_last()?;
    // Wrong indentation leaves a key just below the map that it was meant for.
    let siblings = map.entries().filter_map(|sibling| {
        let own = schema.property(sibling.name)?;
        let (inner, own) = sibling
            .value
            .items()
            .last()
            .zip(own.items.as_deref())
            .unwrap_or((sibling.value, own));
        ((inner.is_map() || inner.is_null()) && has_room(inner, own)).then_some((inner, sibling))
    });
    let nearest = siblings.min_by_key(|(_, sibling)| {
        entry
            .key
            .span()
            .start
            .wrapping_sub(sibling.key.span().start)
    });
    if let Some((inner, sibling)) = nearest {
        return Some((
            inner,
            format!(
                "this belongs one level down, under {}",
                quoted(sibling.name)
            ),
        ));
    }
    let up = above
        .iter()
        .rev()
        .take(FARTHEST)
        .position(|&(map, schema)| has_room(map, schema))?;
    let levels = if up == 0 {
        "one level".to_owned()
    } else {
        format!("{} levels", up + 1)
    };
    Some((
        above[above.len() - 1 - up].0,
        format!("this belongs {levels} up"),
    ))
}

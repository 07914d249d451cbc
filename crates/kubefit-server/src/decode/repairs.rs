//! Repairs for slips in an object's shape. One is safe only if nothing else can have been meant, and a guess that
//! could grant access never is.

use kubefit_api::{Kind, Type};
use kubefit_model::edit::access::{could_grant, is_kind_about_access, may_mean_all};
use kubefit_model::{Edits, Finding, Object, edit, is_one_slip, quoted};
use kubefit_yaml::{Editor, Entry, New, Node, Style, Value, part_into_items};

use super::near_miss::{Destination, NearMiss};
use crate::inspection::{Inspection, repair};

#[derive(Clone, Copy)]
enum Grade {
    Certain,
    Guess,
    /// However likely it is, being wrong could grant access or privilege.
    Grants,
}

impl Grade {
    fn of(is_certain: bool, could_grant: bool) -> Self {
        match (is_certain, could_grant) {
            (_, true) => Self::Grants,
            (true, false) => Self::Certain,
            (false, false) => Self::Guess,
        }
    }
}

fn offer(finding: &mut Finding, grade: Grade, title: &str, edits: Edits) {
    match grade {
        Grade::Certain => finding.fix(title, edits),
        Grade::Guess => finding.guess(format!("{title}: check that this is what was meant"), edits),
        Grade::Grants => finding.guess(
            format!("{title}: check that this grants no more than was meant"),
            edits,
        ),
    };
}

pub(crate) fn near_miss(
    finding: &mut Finding,
    inspection: &Inspection<'_>,
    entry: Entry<'_>,
    slip: &NearMiss<'_>,
) {
    let (object, key) = (inspection.object, quoted(entry.name));
    let place = match slip {
        NearMiss::Rename { name, is_certain } => {
            let edits = repair::respell(inspection, entry.value, &|editor, node| {
                editor.rename(node, name)
            });
            let map = entry.value.parent().unwrap_or(entry.value);
            let grants = could_grant(object.kind(), map, &[name], entry.value);
            return offer(
                finding,
                Grade::of(*is_certain, grants),
                &format!("rename {key} to {}", quoted(name)),
                edits,
            );
        }
        NearMiss::Move(place) | NearMiss::Entry(place) => place,
    };
    let path = [
        place.written.path_from(object.root()),
        place.to_add.join("."),
    ]
    .join(".");
    let title = match path.trim_matches('.') {
        "" => format!("move {key} to the top level"),
        path => format!("move {key} under {}", quoted(path)),
    };
    // A loose fit is certain only if all that it takes is another indentation.
    let between = object
        .root()
        .source()
        .get(place.written.span().range().end..entry.key.span().range().start);
    let follows_directly = between.is_some_and(|between| between.trim().is_empty());
    let is_near = place.to_add.is_empty() && (place.up == 0 || place.down.is_empty());
    let is_certain = is_near && !place.has_rival && (follows_directly || !place.is_loose);
    let keys = [&place.to_add[..], &[entry.name]].concat();
    let grants = could_grant(object.kind(), place.written, &keys, entry.value);
    offer(
        finding,
        Grade::of(is_certain, grants),
        &title,
        edit::edit(object, |editor| relocate(editor, inspection, entry, place)),
    );
}

fn relocate(
    editor: &mut Editor<'_>,
    inspection: &Inspection<'_>,
    entry: Entry<'_>,
    place: &Destination<'_>,
) {
    let mut ancestors = std::iter::successors(Some(entry.value), |node| node.parent());
    let way_out = ancestors.find(|node| {
        node.parent()
            .is_some_and(|parent| parent.id() == place.written.id())
    });
    let Some(way_out) = way_out.filter(|_| place.to_add.is_empty()) else {
        let value = editor.take(entry.value);
        return editor.set(
            place.written,
            &[&place.to_add[..], &[entry.name]].concat(),
            value,
        );
    };
    // The lines below that slipped with it go along, or they would end up above it.
    // One that could grant something has a fix of its own, which says so.
    let kind = inspection.object.kind();
    let followers = (place.followers.iter().copied())
        .take_while(|other| !could_grant(kind, place.written, &[other.name], other.value));
    for moved in std::iter::once(entry).chain(followers) {
        let value = editor.take(moved.value);
        editor.insert_after(way_out, moved.name, value);
    }
}

/// For a value of the wrong type.
pub(super) fn retype(
    finding: &mut Finding,
    inspection: &Inspection<'_>,
    node: Node<'_>,
    expected: Type,
) {
    if node.has_overridden_entries() {
        return add_dashes(finding, inspection.object, node, expected);
    }
    let Some((title, is_certain)) =
        as_type(node, expected).map(|(title, _, is_certain)| (title, is_certain))
    else {
        return;
    };
    let edits = repair::respell(inspection, node, &|editor, node| {
        if let Some((_, value, _)) = as_type(node, expected) {
            editor.replace(node, value);
        }
    });
    let grants = is_empty(node) && may_mean_all(inspection.object.kind(), node);
    offer(finding, Grade::of(is_certain, grants), title, edits);
}

/// For several items of a list that have no dashes, and so read as one map with repeated keys.
fn add_dashes(finding: &mut Finding, object: &Object, map: Node<'_>, expected: Type) {
    let (Type::List(Type::Object(schema)), Some(items)) = (expected, part_into_items(map)) else {
        return;
    };
    let is_known = |name: &str| !schema.fields_named(name).is_empty();
    if !map.entries().all(|entry| is_known(entry.name)) {
        return;
    }
    // Otherwise a key that only some items have may as well open the next item as close its own.
    let starts_with_name = map.raw().starts_with("name:");
    let is_certain = starts_with_name || items.keys.iter().all(|keys| *keys == items.keys[0]);
    let grade = Grade::of(is_certain, could_grant(object.kind(), map, &[], map));
    let edits = edit::in_file_of(object, items.edits);
    offer(finding, grade, "add the missing dashes", edits);
}

/// What to do, the value that results, and whether that is certain.
fn as_type(node: Node<'_>, expected: Type) -> Option<(&'static str, New, bool)> {
    const UNQUOTE: &str = "remove the quotes";
    let is_empty = is_empty(node);
    let is_alias = node.raw().starts_with('*');
    let entries =
        |map: Node<'_>| New::map(map.entries().map(|entry| (entry.name, entry.value.into())));
    Some(match (expected, node.value()) {
        (Type::Str, Value::Int(number)) if is_alias => {
            ("quote the value", number.to_string().into(), true)
        }
        (Type::Str | Type::IntOrString, Value::Bool(flag)) if is_alias => {
            ("quote the value", flag.to_string().into(), true)
        }
        (Type::Str | Type::IntOrString, Value::Bool(_))
        | (Type::Str, Value::Int(_) | Value::Float(_))
            if !is_alias =>
        {
            ("quote the value", node.raw().into(), true)
        }
        (Type::Bool, Value::Str("true" | "True")) => (UNQUOTE, true.into(), true),
        (Type::Bool, Value::Str("false" | "False")) => (UNQUOTE, false.into(), true),
        (Type::Int32 | Type::Int64 | Type::Float, Value::Str(text)) => {
            // Without its quotes, `0644` is octal.
            let number = text
                .parse::<f64>()
                .ok()
                .filter(|number| number.is_finite() && number.to_string() == text)?;
            let is_fit = matches!(expected, Type::Float) || number.fract() == 0.0;
            is_fit.then(|| (UNQUOTE, New::Literal(text.to_owned()), true))?
        }
        (Type::List(_), _) if is_empty => ("write `[]`", New::List(Vec::new()), true),
        (Type::Object(_) | Type::Map(_), _) if is_empty => {
            ("write `{}`", New::Map(Vec::new()), true)
        }
        (Type::List(Type::Object(item)), Value::Map) => {
            let is_item = node
                .entries()
                .all(|entry| !item.fields_named(entry.name).is_empty());
            is_item.then(|| ("add the missing dash", New::List(vec![entries(node)]), true))?
        }
        (Type::List(Type::Str), Value::Str(text)) if node.style() != Style::Block => {
            let is_one_word = !text.contains([' ', ',', '$', '{']) && !text.starts_with('-');
            is_one_word.then(|| ("make it a list", New::List(vec![text.into()]), true))?
        }
        (Type::Object(_) | Type::Map(_), Value::List)
            if members(node) == 1 && node.style() == Style::Block =>
        {
            let item = node.items().next().filter(|item| item.is_map())?;
            let has = |name| match expected {
                Type::Object(schema) => !schema.fields_named(name).is_empty(),
                // An item such as `{name: a, value: b}` is not two labels.
                _ => name != "value",
            };
            let is_certain = matches!(expected, Type::Object(_));
            item.entries()
                .all(|entry| has(entry.name))
                .then(|| ("remove the dash", entries(item), is_certain))?
        }
        _ => return None,
    })
}

fn is_empty(node: Node<'_>) -> bool {
    node.as_str() == Some("") || ((node.is_map() || node.is_list()) && members(node) == 0)
}

fn members(node: Node<'_>) -> usize {
    node.items().len() + node.entries().len()
}

/// For an `apiVersion` and a `kind` that no release has.
pub(super) fn retype_object(finding: &mut Finding, object: &Object, meant: &Kind) {
    let api_version = meant.api_version();
    let lacks_group = object.api_version() == meant.version;
    let is_group = object.group().eq_ignore_ascii_case(meant.group)
        && object.version().eq_ignore_ascii_case(meant.version);
    let is_certain = is_one_slip(object.kind(), meant.name)
        && (is_group
            || lacks_group
            || (object.version() == meant.version && is_one_slip(object.group(), meant.group)));
    let edits = edit::edit(object, |editor| {
        for (key, value) in [("apiVersion", api_version.as_str()), ("kind", meant.name)] {
            if object.text_at(&[key]) != value {
                editor.set(object.root(), &[key], value);
            }
        }
    });
    let is_other_word = !object.kind().eq_ignore_ascii_case(meant.name);
    let grade = Grade::of(
        is_certain,
        is_other_word && is_kind_about_access(meant.name),
    );
    offer(finding, grade, &format!("write `{meant}`"), edits);
}

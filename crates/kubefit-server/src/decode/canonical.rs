//! The one form in which the server holds a value that can be written in several.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashSet;
use kubefit_api::{Field, Quantity, Struct, Type};
use kubefit_yaml::{Amendment, Node, Value};

use crate::inspection::{Inspection, quantity_of};

/// The structs and fields of `empty_values.txt`.
static EXCEPTIONS: LazyLock<HashSet<(&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("empty_values.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let lines = lines.filter_map(|line| line.split_once(' '));
    lines
        .flat_map(|(holder, fields)| fields.split(' ').map(move |field| (holder, field)))
        .collect()
});

/// Whether the server cannot tell this value from a field that is not there.
pub(super) fn is_left_out(holder: &Struct, field: &Field, value: Node<'_>) -> bool {
    if !value.is_zero() {
        return false;
    }
    let is_exception = || EXCEPTIONS.contains(&(holder.name, field.name));
    match field.value {
        _ if value.is_null() => true,
        Type::Str | Type::Bytes | Type::List(_) | Type::Map(_) => !is_exception(),
        Type::Bool | Type::Int32 | Type::Int64 => is_exception(),
        _ => false,
    }
}

/// What the server makes of an item or a map's entry that has no value.
pub(super) fn in_place_of_null(expected: Type) -> Option<Amendment> {
    Some(Amendment::Value(match expected {
        Type::Str | Type::Bytes => Value::Str(""),
        Type::Quantity => Value::Str("0"),
        Type::Int32 | Type::Int64 => Value::Int(0),
        Type::Object(_) | Type::Map(_) => Value::Map,
        Type::List(_) => Value::List,
        _ => return None,
    }))
}

/// In a map of resources, the server also rounds an amount up to thousandths.
pub(super) fn respell_quantity(inspection: &Inspection<'_>, node: Node<'_>, is_resource: bool) {
    let text = node.as_str().unwrap_or_default();
    if is_plainly_canonical(text) {
        return;
    }
    let rounded = |amount: Quantity| {
        if is_resource {
            amount.rounded_to_millis()
        } else {
            amount
        }
    };
    if let Some(amount) = quantity_of(node).map(rounded) {
        inspection.amend(node, Amendment::Text(Cow::Owned(amount.canonical(text))));
    }
}

/// Nearly every amount is a small whole number with a suffix, which takes no arithmetic to
/// recognise.
fn is_plainly_canonical(text: &str) -> bool {
    let (number, suffix) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    matches!(number.len(), 1..=3)
        && !number.starts_with('0')
        && matches!(suffix, "" | "m" | "M" | "G" | "Mi" | "Gi")
}

pub(super) fn respell_base64(inspection: &Inspection<'_>, node: Node<'_>, text: &str) {
    if memchr::memchr2(b'\r', b'\n', text.as_bytes()).is_some() {
        inspection.amend(node, Amendment::Text(text.replace(['\r', '\n'], "").into()));
    }
}

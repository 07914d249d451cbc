//! ConfigMaps.

use crate::inspection::Cursor;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::{Defined, VALUE_OUT_OF_RANGE};
use crate::vocabulary::names::DATA_KEY;

const MOST_BYTES: usize = 1024 * 1024;

pub(super) fn check(object: Cursor<'_>) {
    let (plain, encoded) = (object.get("data"), object.get("binaryData"));
    check_data(plain, encoded);
}

/// Checks the keys and the size of a ConfigMap or a Secret.
pub(super) fn check_data<'a>(plain: Cursor<'a>, encoded: Cursor<'a>) {
    let mut size = 0;
    for (key, value) in plain.entries() {
        key.is(&DATA_KEY);
        size += value.text().len();
    }
    let plain_values = Defined::by_key(if encoded.is_set() {
        plain
    } else {
        plain.unset()
    });
    for (key, value) in encoded.entries() {
        match plain_values.get(key.is(&DATA_KEY).text()) {
            Some(first) => key.repeats(first, &format!("the key {}", key.shown())),
            None => size += decoded_length(value.text()),
        }
    }
    if size > MOST_BYTES {
        let largest = if plain.is_set() { plain } else { encoded };
        // A Secret that has only `stringData` has no `data` to point at.
        let place = largest
            .unless_default()
            .if_set()
            .unwrap_or(largest.inspection.root().as_written().get("stringData"));
        place
            .report(
                &VALUE_OUT_OF_RANGE,
                format!("the values take {size} bytes, and the limit is {MOST_BYTES}"),
            )
            .help("split the object, or put the large files in a volume");
    }
}

fn decoded_length(base64: &str) -> usize {
    base64
        .bytes()
        .filter(|c| !matches!(c, b'=' | b'\r' | b'\n'))
        .count()
        * 3
        / 4
}

/// For a ConfigMap or a Secret.
pub(super) fn check_data_update(object: Change<'_>) {
    if object.old.get("immutable").is_true() {
        for name in ["immutable", "data", "binaryData"] {
            object
                .get(name)
                .fixed_because("the object is marked `immutable`");
        }
    }
}

//! ConfigMaps.

use crate::inspection::Cursor;
use crate::vocabulary::checks::{Defined, VALUE_OUT_OF_RANGE};
use crate::vocabulary::names::DATA_KEY;

const MOST_BYTES: usize = 1024 * 1024;

pub(super) fn check(object: Cursor<'_>) {
    let (plain, encoded) = (object.get("data"), object.get("binaryData"));
    check_data(plain, encoded, &|key, first| {
        key.repeats(first, &format!("the key {}", key.shown()))
    });
}

/// Checks the keys and the size of a ConfigMap's or Secret's two maps. `on_shared` gets each key of `encoded` that
/// is also in `plain`, with the value there.
pub(super) fn check_data<'a>(
    plain: Cursor<'a>,
    encoded: Cursor<'a>,
    on_shared: &dyn Fn(Cursor<'a>, Cursor<'a>),
) {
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
            Some(first) => on_shared(key, first),
            None => size += decoded_length(value.text()),
        }
    }
    if size > MOST_BYTES {
        if plain.is_set() { plain } else { encoded }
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

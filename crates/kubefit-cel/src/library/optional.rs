//! Values that may be absent. The evaluator itself cuts `or` and `orValue` short.

use super::collections::find;
use super::cost::{reads_first_unforeseen, unit};
use super::{Function, Stop, function};
use crate::Value::{self, Bool, Bytes, Duration, List, Map, Null, Optional, Str};

const INSIDE_OPTIONALS: &str =
    "optional(list(A)), int -> optional(A) | optional(map(A, B)), A -> optional(B)";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "[?]",
        "list(A), int -> optional(A) | map(A, B), A -> optional(B)",
        unit,
        run!([collection, key] => Value::optional(find(collection, key)?)),
    ),
    function(
        "[] [?]",
        INSIDE_OPTIONALS,
        unit,
        run!([collection @ Optional(_), key] => Value::optional(find(collection, key)?)),
    ),
    function(
        "optional.none",
        "-> optional(A)",
        unit,
        run!([] => Optional(None)),
    ),
    function(
        "optional.of",
        "A -> optional(A)",
        reads_first_unforeseen,
        run!([value] => Value::optional(Some(value.clone()))),
    ),
    function(
        "optional.ofNonZeroValue",
        "A -> optional(A)",
        reads_first_unforeseen,
        run!([value] => Value::optional((!is_zero(value)).then(|| value.clone()))),
    ),
    function(
        ".hasValue",
        "optional(A) -> bool",
        unit,
        run!([Optional(value)] => value.is_some()),
    ),
    function(
        ".value",
        "optional(A) -> A",
        unit,
        run!([Optional(value)] => value.as_deref().ok_or("`value()` is called on an empty optional")?.clone()),
    ),
    function(
        ".or",
        "optional(A), optional(A) -> optional(A)",
        unit,
        run!([Optional(_), other] => other.clone()),
    ),
    function(
        ".orValue",
        "optional(A), A -> A",
        unit,
        run!([Optional(_), other] => other.clone()),
    ),
];

pub(super) static ON_LISTS: &[Function] = &[
    function(
        ".first",
        "list(A) -> optional(A)",
        unit,
        run!([List(list)] => Value::optional(list.items.first().cloned())),
    ),
    function(
        ".last",
        "list(A) -> optional(A)",
        unit,
        run!([List(list)] => Value::optional(list.items.last().cloned())),
    ),
    function(
        "optional.unwrap .unwrapOpt",
        "list(optional(A)) -> list(A)",
        reads_first_unforeseen,
        run!([List(list)] => {
            let mut values = Vec::new();
            for item in &list.items {
                let Optional(value) = item else { return Err(Stop::Mismatch) };
                values.extend(value.as_deref().cloned());
            }
            Value::list(values)
        }),
    ),
];

fn is_zero(value: &Value) -> bool {
    match value {
        Null | Bool(false) | Duration(0) => true,
        Str(text) => text.is_empty(),
        Bytes(bytes) => bytes.is_empty(),
        List(list) => list.items.is_empty(),
        Map(map) => map.entries.is_empty(),
        _ => value.as_number() == Some(0.0),
    }
}

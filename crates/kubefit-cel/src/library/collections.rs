//! Lists, maps and sets.

use std::cmp::Ordering;

use super::cost::{NEW_LIST, Operands, Price, UNBOUNDED, reading, scaled, sorting, unit};
use super::{Function, Outcome, Stop, function, operators};
use crate::Value::{self, Int, List, Map, Optional, Str};
use crate::value::{self, sorted};

/// The signatures that `$each` makes of every ordered type.
macro_rules! on_ordered_lists {
    ($each:ident) => {
        concat!(
            $each!("int"),
            " | ",
            $each!("uint"),
            " | ",
            $each!("double"),
            " | ",
            $each!("bool"),
            " | ",
            $each!("duration"),
            " | ",
            $each!("timestamp"),
            " | ",
            $each!("string"),
            " | ",
            $each!("bytes")
        )
    };
}
macro_rules! to_bool {
    ($item:literal) => {
        concat!("list(", $item, ") -> bool")
    };
}
macro_rules! to_item {
    ($item:literal) => {
        concat!("list(", $item, ") -> ", $item)
    };
}
macro_rules! to_list {
    ($item:literal) => {
        concat!("list(", $item, ") -> list(", $item, ")")
    };
}

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "[]",
        "list(A), int -> A | map(A, B), A -> B",
        unit,
        run!([collection @ (List(_) | Map(_)), key] => index(collection, key)?),
    ),
    function(
        "in",
        "A, list(A) -> bool",
        |operands| operands.size(1).into(),
        run!([item, List(list)] => holds(&list.items, item)),
    ),
    function(
        "in",
        "A, map(A, B) -> bool",
        unit,
        run!([key, map @ Map(_)] => find(map, key)?.is_some()),
    ),
    function(
        "size .size",
        "list(A) -> int | map(A, B) -> int",
        unit,
        run!([List(list)] => list.items.len() as i64, [Map(map)] => map.entries.len() as i64),
    ),
    function(
        "+",
        "list(A), list(A) -> list(A)",
        concatenation,
        run!([List(left), List(right)] => join(left, right)?),
    ),
    function(
        ".isSorted",
        on_ordered_lists!(to_bool),
        traversal,
        run!([List(list)] => list.items.is_sorted_by(|left, right| left.order(right).is_le())),
    ),
    function(
        ".min",
        on_ordered_lists!(to_item),
        traversal,
        run!([List(list)] => extreme(list, Ordering::Less)?),
    ),
    function(
        ".max",
        on_ordered_lists!(to_item),
        traversal,
        run!([List(list)] => extreme(list, Ordering::Greater)?),
    ),
    function(
        ".sum",
        "list(int) -> int | list(uint) -> uint | list(double) -> double | list(duration) -> duration",
        traversal,
        run!([List(list)] => sum(&list.items)?),
    ),
    function(
        ".indexOf",
        "list(A), A -> int",
        traversal,
        run!([List(list), item] => position(list.items.iter().position(|known| known.equals(item)))),
    ),
    function(
        ".lastIndexOf",
        "list(A), A -> int",
        traversal,
        run!([List(list), item] => position(list.items.iter().rposition(|known| known.equals(item)))),
    ),
];

const ON_SETS: &str = "list(A), list(A) -> bool";

pub(super) static SETS: &[Function] = &[
    function(
        "sets.contains",
        ON_SETS,
        |it| pairwise(it, 1),
        run!([List(all), List(some)] => covers(all, some)),
    ),
    function(
        "sets.equivalent",
        ON_SETS,
        |operands| pairwise(operands, 2),
        run!([List(left), List(right)] => covers(left, right) && covers(right, left)),
    ),
    function(
        "sets.intersects",
        ON_SETS,
        |operands| pairwise(operands, 1),
        run!([List(left), List(right)] => left.items.iter().any(|item| holds(&right.items, item))),
    ),
];

pub(super) static RESHAPING: &[Function] = &[
    function(
        ".slice",
        "list(A), int, int -> list(A)",
        |operands| {
            new_list(
                count(operands, 2, operands.size(0)).wrapping_sub(count(operands, 1, 0)),
                1,
            )
        },
        run!([List(list), Int(start), Int(end)] => {
            let items = usize::try_from(*start).ok().zip(usize::try_from(*end).ok());
            Value::list(items.and_then(|(start, end)| list.items.get(start..end)).ok_or(NO_SUCH_ITEM)?.to_vec())
        }),
    ),
    function(
        ".flatten",
        "list(list(A)) -> list(A) | list(dyn), int -> list(dyn)",
        |operands| {
            new_list(
                operands.size(0),
                if operands.measures.len() > 1 {
                    count(operands, 1, UNBOUNDED)
                } else {
                    1
                },
            )
        },
        run!(
            [List(list)] => Value::list(flatten(&list.items, 1)),
            [List(list), Int(depth @ 0..)] => Value::list(flatten(&list.items, *depth)),
        ),
    ),
    function(
        ".reverse",
        "list(A) -> list(A)",
        |operands| new_list(operands.size(0), 1),
        run!([List(list)] => Value::list(list.items.iter().rev().cloned().collect())),
    ),
    function(
        ".distinct",
        "list(A) -> list(A)",
        |it| quadratic(it, false),
        run!([List(list)] => distinct(&list.items)),
    ),
    function(
        ".sort",
        on_ordered_lists!(to_list),
        |operands| quadratic(operands, operands.get(0).item_size != Some(0)),
        run!([List(list)] => Value::list(sorted(&list.items))),
    ),
    function(
        "lists.range",
        "int -> list(int)",
        |operands| new_list(count(operands, 0, UNBOUNDED), 1),
        run!([Int(end)] => Value::list((0..*end).map(Int).collect())),
    ),
];

pub(super) static INCLUDES: &[Function] = &[function(
    ".includes",
    "dyn, dyn -> bool",
    unit,
    run!([List(list), item] => holds(&list.items, item), [value, item] => value.equals(item)),
)];

const NO_SUCH_ITEM: &str = "an index is out of range";

pub(super) fn traversal(operands: Operands<'_>) -> Price {
    let whole = operands.get(0);
    whole
        .item_size
        .map_or(reading(whole.size), |item| {
            whole.size.saturating_mul(1 + reading(item))
        })
        .into()
}

fn concatenation(operands: Operands<'_>) -> Price {
    let size = operands.size(0).saturating_add(operands.size(1));
    Price {
        cost: if operands.server.is_some() { 1 } else { size },
        size: Some(size),
    }
}

fn pairwise(operands: Operands<'_>, passes: u64) -> Price {
    operands
        .size(0)
        .saturating_mul(operands.size(1))
        .saturating_mul(passes)
        .saturating_add(1)
        .into()
}

fn count(operands: Operands<'_>, index: usize, unless_literal: u64) -> u64 {
    operands
        .get(index)
        .number
        .map_or(unless_literal, |number| number.max(0) as u64)
}

fn new_list(size: u64, passes: u64) -> Price {
    Price {
        cost: scaled(size, passes as f64).saturating_add(1 + NEW_LIST),
        size: Some(size),
    }
}

fn quadratic(operands: Operands<'_>, is_text: bool) -> Price {
    let size = operands.size(0);
    Price {
        cost: sorting(size, is_text),
        size: Some(size.saturating_mul(size)),
    }
}

pub(crate) fn known(value: Value) -> Outcome {
    if let Value::Unknown(reason) = value {
        Err(Stop::Undecidable(reason))
    } else {
        Ok(value)
    }
}

/// An item or entry, if it is there. Looks through an optional.
pub(crate) fn find(collection: &Value, key: &Value) -> Result<Option<Value>, Stop> {
    let found = match (collection, key) {
        (Optional(None), _) => None,
        (Optional(Some(inner)), _) => return find(inner, key),
        (List(list), Int(index)) => usize::try_from(*index)
            .ok()
            .and_then(|index| list.items.get(index)),
        // The server takes these for a list that an expression built, but not for one in the object.
        (List(_), Value::Uint(_) | Value::Double(_)) => {
            return Err(Stop::Undecidable("an index is not an `int`"));
        }
        (Map(map), Str(name)) if map.get(key).is_none() && map.may_gain(name) => {
            return Err(Stop::Undecidable(
                "it reads a field that the server may fill in",
            ));
        }
        (Map(map), _) => map.get(key),
        _ => None,
    };
    found.cloned().map(known).transpose()
}

pub(crate) fn index(collection: &Value, key: &Value) -> Outcome {
    find(collection, key)?.ok_or_else(|| match (collection, key) {
        (Map(_), Str(name)) if name.len() < 80 => {
            Stop::Error(format!("`{}` is not set", name.escape_debug()))
        }
        (Map(_), _) => "a key is not in its map".into(),
        _ => NO_SUCH_ITEM.into(),
    })
}

fn holds(items: &[Value], wanted: &Value) -> bool {
    items.iter().any(|item| wanted.equals(item))
}

fn covers(all: &value::List, some: &value::List) -> bool {
    some.items.iter().all(|item| holds(&all.items, item))
}

pub(super) fn position(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

/// In a list that is a set or a map, an item of `right` takes the place of the one with its identity.
fn join(left: &value::List, right: &value::List) -> Outcome {
    let Some(keys) = &left.keys else {
        return Ok(Value::list([&left.items[..], &right.items].concat()));
    };
    let identity = |item: &Value| match item {
        Map(map) if !keys.is_empty() => Value::list(
            keys.iter()
                .map(|key| Value::optional(map.get(key).cloned()))
                .collect(),
        ),
        _ => item.clone(),
    };
    let mut items = left.items.clone();
    let mut identities: Vec<_> = items.iter().map(identity).collect();
    if items.len().saturating_add(right.items.len()) > 1000 {
        return Err(Stop::TOO_COSTLY);
    }
    for item in &right.items {
        let own = identity(item);
        match identities.iter().position(|known| known.equals(&own)) {
            Some(index) => items[index] = item.clone(),
            None => {
                items.push(item.clone());
                identities.push(own);
            }
        }
    }
    Ok(Value::keyed_list(items, keys.clone()))
}

fn extreme(list: &value::List, wanted: Ordering) -> Outcome {
    let best = list.items.iter().reduce(|best, item| {
        if item.order(best) == wanted {
            item
        } else {
            best
        }
    });
    Ok(best
        .ok_or("an empty list has no least or greatest item")?
        .clone())
}

fn sum(items: &[Value]) -> Outcome {
    let Some((first, others)) = items.split_first() else {
        return Ok(Int(0));
    };
    others.iter().try_fold(first.clone(), |sum, item| {
        operators::add(&[sum, item.clone()])
    })
}

fn flatten(items: &[Value], depth: i64) -> Vec<Value> {
    let opened = items.iter().flat_map(|item| match item {
        List(inner) if depth > 0 => flatten(&inner.items, depth - 1),
        _ => vec![item.clone()],
    });
    opened.collect()
}

fn distinct(items: &[Value]) -> Value {
    let firsts = items
        .iter()
        .enumerate()
        .filter(|(index, item)| !holds(&items[..*index], item));
    Value::list(firsts.map(|(_, item)| item.clone()).collect())
}

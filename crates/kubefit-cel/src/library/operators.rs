//! Equality, order and arithmetic.

use std::cmp::Ordering;

use kubefit_api::Timestamp;

use super::cost::{Operands, Price, comparison, reading, unit};
use super::{Function, Outcome, Stop, function};
use crate::Value::{self, Bool, Bytes, Double, Duration, Int, Str, Uint};

const ORDERED: &str = "int, int -> bool | uint, uint -> bool | double, double -> bool | bool, bool -> bool | \
    duration, duration -> bool | timestamp, timestamp -> bool";
const ORDERED_TEXT: &str = "string, string -> bool | bytes, bytes -> bool";
const MIXED_NUMBERS: &str = "int, double -> bool | double, int -> bool | int, uint -> bool | uint, int -> bool | \
    uint, double -> bool | double, uint -> bool";
const ARITHMETIC: &str = "int, int -> int | uint, uint -> uint | double, double -> double";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "==",
        "A, A -> bool",
        equality,
        run!([left, right] => left.equals(right)),
    ),
    function(
        "!=",
        "A, A -> bool",
        comparison,
        run!([left, right] => !left.equals(right)),
    ),
    function("!", "bool -> bool", unit, run!([Bool(flag)] => !flag)),
    function("<", ORDERED, unit, |pair, _| ordered(pair, Ordering::is_lt)),
    function("<=", ORDERED, unit, |pair, _| {
        ordered(pair, Ordering::is_le)
    }),
    function(">", ORDERED, unit, |pair, _| ordered(pair, Ordering::is_gt)),
    function(">=", ORDERED, unit, |pair, _| {
        ordered(pair, Ordering::is_ge)
    }),
    function("<", ORDERED_TEXT, comparison, |pair, _| {
        ordered(pair, Ordering::is_lt)
    }),
    function("<=", ORDERED_TEXT, comparison, |pair, _| {
        ordered(pair, Ordering::is_le)
    }),
    function(">", ORDERED_TEXT, comparison, |pair, _| {
        ordered(pair, Ordering::is_gt)
    }),
    function(">=", ORDERED_TEXT, comparison, |pair, _| {
        ordered(pair, Ordering::is_ge)
    }),
    function("+", ARITHMETIC, unit, |pair, _| add(pair)),
    function("-", ARITHMETIC, unit, |pair, _| subtract(pair)),
    function("*", ARITHMETIC, unit, |pair, _| {
        arithmetic(pair, i128::checked_mul, |left, right| left * right)
    }),
    function("/", ARITHMETIC, unit, |pair, _| {
        arithmetic(pair, i128::checked_div, |left, right| left / right)
    }),
    function(
        "%",
        "int, int -> int | uint, uint -> uint",
        unit,
        |pair, _| match pair {
            [Double(_), _] => Err(Stop::Mismatch),
            _ => arithmetic(pair, i128::checked_rem, |left, right| left % right),
        },
    ),
    function(
        "-",
        "int -> int | double -> double",
        unit,
        run!([Int(number)] => number.checked_neg().ok_or(OUT_OF_RANGE)?, [Double(number)] => Double(-number)),
    ),
    function(
        "+",
        "string, string -> string | bytes, bytes -> bytes",
        concatenation,
        run!(
            [Str(left), Str(right)] => [&**left, right].concat(),
            [Bytes(left), Bytes(right)] => Bytes([&**left, right].concat().into()),
        ),
    ),
    function(
        "+",
        "duration, duration -> duration | timestamp, duration -> timestamp | duration, timestamp -> timestamp",
        unit,
        |pair, _| add(pair),
    ),
    function(
        "-",
        "duration, duration -> duration | timestamp, duration -> timestamp | timestamp, timestamp -> duration",
        unit,
        |pair, _| subtract(pair),
    ),
];

pub(super) static MIXED_COMPARISONS: &[Function] = &[
    function("<", MIXED_NUMBERS, unit, |pair, _| {
        ordered(pair, Ordering::is_lt)
    }),
    function("<=", MIXED_NUMBERS, unit, |pair, _| {
        ordered(pair, Ordering::is_le)
    }),
    function(">", MIXED_NUMBERS, unit, |pair, _| {
        ordered(pair, Ordering::is_gt)
    }),
    function(">=", MIXED_NUMBERS, unit, |pair, _| {
        ordered(pair, Ordering::is_ge)
    }),
];

pub(super) const OUT_OF_RANGE: &str = "a result is out of range";

fn equality(operands: Operands<'_>) -> Price {
    match operands.get(0).opaque {
        name if name.is_empty() || name != operands.get(1).opaque || !operands.since(32) => {
            comparison(operands)
        }
        "Format" => reading(64).into(),
        _ => 1.into(),
    }
}

fn concatenation(operands: Operands<'_>) -> Price {
    let size = operands.size(0).saturating_add(operands.size(1));
    Price {
        cost: reading(size),
        size: Some(size),
    }
}

fn ordered(pair: &[Value], holds: fn(Ordering) -> bool) -> Outcome {
    let [left, right] = pair else {
        return Err(Stop::Mismatch);
    };
    Ok(holds(left.compare(right).ok_or(Stop::Mismatch)?).into())
}

pub(super) fn add(pair: &[Value]) -> Outcome {
    match pair {
        [Value::Timestamp(time), Duration(nanos)] | [Duration(nanos), Value::Timestamp(time)] => {
            later(*time, *nanos, 1)
        }
        [Duration(left), Duration(right)] => {
            Ok(Duration(left.checked_add(*right).ok_or(OUT_OF_RANGE)?))
        }
        _ => arithmetic(pair, i128::checked_add, |left, right| left + right),
    }
}

fn subtract(pair: &[Value]) -> Outcome {
    match pair {
        [Value::Timestamp(time), Duration(nanos)] => later(*time, *nanos, -1),
        [Value::Timestamp(left), Value::Timestamp(right)] => Ok(Duration(
            (left.nanos_since_epoch() - right.nanos_since_epoch())
                .try_into()
                .or(Err(OUT_OF_RANGE))?,
        )),
        [Duration(left), Duration(right)] => {
            Ok(Duration(left.checked_sub(*right).ok_or(OUT_OF_RANGE)?))
        }
        _ => arithmetic(pair, i128::checked_sub, |left, right| left - right),
    }
}

fn later(time: Timestamp, nanos: i64, sign: i128) -> Outcome {
    Ok(Value::Timestamp(
        time.plus_nanos(sign * i128::from(nanos))
            .ok_or(OUT_OF_RANGE)?,
    ))
}

fn arithmetic(
    pair: &[Value],
    whole: fn(i128, i128) -> Option<i128>,
    fractional: fn(f64, f64) -> f64,
) -> Outcome {
    let result = match *pair {
        [Int(left), Int(right)] => whole(left.into(), right.into())
            .and_then(|it| it.try_into().ok())
            .map(Int),
        [Uint(left), Uint(right)] => whole(left.into(), right.into())
            .and_then(|it| it.try_into().ok())
            .map(Uint),
        [Double(left), Double(right)] => Some(Double(fractional(left, right))),
        _ => return Err(Stop::Mismatch),
    };
    Ok(result.ok_or(if matches!(pair, [_, Int(0) | Uint(0)]) {
        "it divides by zero"
    } else {
        OUT_OF_RANGE
    })?)
}

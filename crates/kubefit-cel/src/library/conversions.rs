//! From one type to another.

use super::cost::{reading, unit};
use super::operators::OUT_OF_RANGE;
use super::time::duration_text;
use super::{Function, Stop, function};
use crate::Value::{self, Bool, Bytes, Double, Duration, Int, Str, Timestamp, Uint};

const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;
const NO_INTEGER: &str = "the text is not a whole number";

pub(super) static FUNCTIONS: &[Function] = &[
    function("dyn", "A -> dyn", unit, run!([value] => value.clone())),
    function(
        "type",
        "A -> type",
        unit,
        run!([value] => Value::Type(value.type_name().into())),
    ),
    function(
        "int",
        "int -> int | uint -> int | double -> int | string -> int | duration -> int | timestamp -> int",
        unit,
        run!(
            [Int(number) | Duration(number)] => *number,
            [Uint(number)] => i64::try_from(*number).or(Err(OUT_OF_RANGE))?,
            [Double(number)] => (number.abs() < TWO_TO_63).then_some(*number as i64).ok_or(OUT_OF_RANGE)?,
            [Str(text)] => text.parse::<i64>().or(Err(NO_INTEGER))?,
            [Timestamp(time)] => time.seconds_since_epoch(),
        ),
    ),
    function(
        "uint",
        "uint -> uint | int -> uint | double -> uint | string -> uint",
        unit,
        run!(
            [Uint(number)] => Uint(*number),
            [Int(number)] => Uint((*number).try_into().or(Err(OUT_OF_RANGE))?),
            [Double(number)] => (0.0..2.0 * TWO_TO_63).contains(number).then_some(Uint(*number as u64)).ok_or(OUT_OF_RANGE)?,
            [Str(text)] => Uint(text.parse().ok().filter(|_| !text.starts_with('+')).ok_or(NO_INTEGER)?),
        ),
    ),
    function(
        "double",
        "double -> double | int -> double | uint -> double | string -> double",
        unit,
        run!(
            [Str(text)] if text.contains(['x', 'X']) && text.contains(['p', 'P']) => {
                Err::<Value, _>(Stop::Undecidable("it may read a hexadecimal fraction"))?
            },
            [Str(text)] => Double(text.parse().or(Err("the text is not a number"))?),
            [number] => Double(number.as_number().ok_or(Stop::Mismatch)?),
        ),
    ),
    function(
        "bool",
        "bool -> bool | string -> bool",
        unit,
        run!([Bool(flag)] => *flag, [Str(text)] => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => true,
            "0" | "f" | "F" | "false" | "False" | "FALSE" => false,
            _ => return Err("the text is neither `true` nor `false`".into()),
        }),
    ),
    function(
        "string",
        "string -> string | int -> string | uint -> string | double -> string | bool -> string | \
         duration -> string | timestamp -> string",
        unit,
        run!([value] => text(value).ok_or(Stop::Mismatch)?),
    ),
    function(
        "string",
        "bytes -> string",
        |operands| operands.priced(reading(operands.size(0)), operands.size(0)),
        run!([Bytes(bytes)] => str::from_utf8(bytes).or(Err("the bytes are not UTF-8"))?),
    ),
    function(
        "bytes",
        "bytes -> bytes",
        unit,
        run!([bytes @ Bytes(_)] => bytes.clone()),
    ),
    function(
        "bytes",
        "string -> bytes",
        |operands| {
            operands.priced(
                reading(operands.size(0)),
                operands.size(0).saturating_mul(4),
            )
        },
        run!([Str(text)] => Bytes(text.as_bytes().into())),
    ),
];

/// What `string()` makes of a scalar.
pub(super) fn text(value: &Value) -> Option<String> {
    Some(match value {
        Str(text) => text.to_string(),
        Int(number) => number.to_string(),
        Uint(number) => number.to_string(),
        Double(number) => double_text(*number),
        Bool(flag) => flag.to_string(),
        Duration(nanos) => duration_text(*nanos),
        Timestamp(time) => time.to_string(),
        _ => return None,
    })
}

/// The shortest text, with an exponent for large and small numbers.
fn double_text(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific
        .split_once('e')
        .and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((digits, exponent @ (..-4 | 6..))) => format!("{digits}e{exponent:+03}"),
        None if number.is_infinite() => (if number < 0.0 { "-Inf" } else { "+Inf" }).to_owned(),
        _ => number.to_string(),
    }
}

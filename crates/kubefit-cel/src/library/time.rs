//! Timestamps and durations.

use kubefit_api::duration::{self, HOUR, MILLISECOND, MINUTE, SECOND};
use kubefit_api::{LocalTime, Timestamp};

use super::cost::unit;
use super::operators::OUT_OF_RANGE;
use super::{Function, Outcome, Stop, function};
use crate::Value::{self, Duration, Int, Str};

const OF_DATE: &str = "timestamp -> int | timestamp, string -> int";
const OF_TIME: &str = "timestamp -> int | timestamp, string -> int | duration -> int";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "duration",
        "string -> duration | duration -> duration | int -> duration",
        unit,
        run!(
            [Str(text)] => Duration(duration::parse(text).ok_or("the text is not a duration such as `1h30m`")?),
            [Duration(nanos) | Int(nanos)] => Duration(*nanos),
        ),
    ),
    function(
        "timestamp",
        "string -> timestamp | timestamp -> timestamp | int -> timestamp",
        unit,
        run!(
            [Str(text)] => Value::Timestamp(Timestamp::parse(text).ok_or("the text is not a time such as `2030-01-31T12:00:00Z`")?),
            [Int(seconds)] => Value::Timestamp(from_seconds(*seconds).ok_or(OUT_OF_RANGE)?),
            [time @ Value::Timestamp(_)] => time.clone(),
        ),
    ),
    function(".getFullYear", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.year)
    }),
    function(".getMonth", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.month - 1)
    }),
    function(".getDate", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.day)
    }),
    function(".getDayOfMonth", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.day - 1)
    }),
    function(".getDayOfYear", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.day_of_year - 1)
    }),
    function(".getDayOfWeek", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.weekday)
    }),
    function(".getHours", OF_TIME, unit, |it, _| {
        part(it, HOUR, |time| time.hour)
    }),
    function(".getMinutes", OF_TIME, unit, |it, _| {
        part(it, MINUTE, |time| time.minute)
    }),
    function(".getSeconds", OF_TIME, unit, |it, _| {
        part(it, SECOND, |time| time.second)
    }),
    function(".getMilliseconds", OF_TIME, unit, |it, _| {
        part(it, MILLISECOND, |time| time.nanosecond / MILLISECOND)
    }),
];

/// A part of a timestamp, or a whole duration in units of this many nanoseconds.
fn part(arguments: &[Value], unit: i64, of_time: fn(LocalTime) -> i64) -> Outcome {
    let (time, zone) = match arguments {
        [Duration(nanos)] if unit > 0 => return Ok(Int(nanos / unit)),
        [Value::Timestamp(time)] => (time, "UTC"),
        [Value::Timestamp(time), Str(zone)] => (time, &**zone),
        _ => return Err(Stop::Mismatch),
    };
    let time = time
        .in_zone(zone)
        .ok_or(Stop::Undecidable("it needs the database of time zones"))?;
    Ok(Int(of_time(time.local())))
}

fn from_seconds(seconds: i64) -> Option<Timestamp> {
    Timestamp::default().plus_nanos(i128::from(seconds) * i128::from(SECOND))
}

pub(super) fn duration_text(nanos: i64) -> String {
    format!("{}s", nanos as f64 / SECOND as f64)
}

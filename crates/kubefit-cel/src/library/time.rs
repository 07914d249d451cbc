//! Timestamps and durations.

use std::fmt;

use super::cost::unit;
use super::operators::OUT_OF_RANGE;
use super::{Function, Outcome, Stop, function};
use crate::Value::{self, Duration, Int, Str};

const SECOND: i64 = 1_000_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const SECONDS_IN_DAY: i64 = 86_400;

const OF_DATE: &str = "timestamp -> int | timestamp, string -> int";
const OF_TIME: &str = "timestamp -> int | timestamp, string -> int | duration -> int";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "duration",
        "string -> duration | duration -> duration | int -> duration",
        unit,
        run!(
            [Str(text)] => Duration(parse_duration(text).ok_or("the text is not a duration such as `1h30m`")?),
            [Duration(nanos) | Int(nanos)] => Duration(*nanos),
        ),
    ),
    function(
        "timestamp",
        "string -> timestamp | timestamp -> timestamp | int -> timestamp",
        unit,
        run!(
            [Str(text)] => Value::Timestamp(Timestamp::parse(text).ok_or("the text is not a time such as `2030-01-31T12:00:00Z`")?),
            [Int(seconds)] => Value::Timestamp(Timestamp::default().plus(nanos(*seconds)).ok_or(OUT_OF_RANGE)?),
            [time @ Value::Timestamp(_)] => time.clone(),
        ),
    ),
    function(".getFullYear", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.date().0)
    }),
    function(".getMonth", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.date().1 - 1)
    }),
    function(".getDate", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.date().2)
    }),
    function(".getDayOfMonth", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.date().2 - 1)
    }),
    function(".getDayOfYear", OF_DATE, unit, |it, _| {
        part(it, 0, |time| time.day() - first_day(time.date().0, 1))
    }),
    function(".getDayOfWeek", OF_DATE, unit, |it, _| {
        part(it, 0, |time| (time.day() + 4).rem_euclid(7))
    }),
    function(".getHours", OF_TIME, unit, |it, _| {
        part(it, HOUR, |time| time.second_of_day() / 3600)
    }),
    function(".getMinutes", OF_TIME, unit, |it, _| {
        part(it, MINUTE, |time| time.second_of_day() / 60 % 60)
    }),
    function(".getSeconds", OF_TIME, unit, |it, _| {
        part(it, SECOND, |time| time.second_of_day() % 60)
    }),
    function(".getMilliseconds", OF_TIME, unit, |it, _| {
        part(it, 1_000_000, |time| i64::from(time.nanos) / 1_000_000)
    }),
];

/// A part of a timestamp, or a whole duration in units of this many nanoseconds.
fn part(arguments: &[Value], unit: i64, of_time: fn(Timestamp) -> i64) -> Outcome {
    let (time, offset) = match arguments {
        [Duration(nanos)] if unit > 0 => return Ok(Int(nanos / unit)),
        [Value::Timestamp(time)] => (time, 0),
        [Value::Timestamp(time), Str(zone)] if &**zone == "UTC" => (time, 0),
        [Value::Timestamp(time), Str(zone)] => (
            time,
            parse_offset(zone).ok_or(Stop::Undecidable("it needs the database of time zones"))?,
        ),
        _ => return Err(Stop::Mismatch),
    };
    Ok(Int(of_time(Timestamp { offset, ..*time })))
}

#[derive(Clone, Copy, Default)]
pub struct Timestamp {
    /// Since 1970 began.
    pub(crate) seconds: i64,
    nanos: u32,
    /// The seconds by which its zone is ahead of UTC.
    offset: i32,
}

fn nanos(seconds: i64) -> i128 {
    i128::from(seconds) * i128::from(SECOND)
}

/// The days from 1970 to the start of a month, which may be the thirteenth.
fn first_day(year: i64, month: i64) -> i64 {
    // Counting years from March puts the leap day last.
    let (year, month) = if month > 2 {
        (year, month - 3)
    } else {
        (year - 1, month + 9)
    };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

/// The numbers in a text that has digits wherever `layout` has zeros.
fn numbers<const COUNT: usize>(text: &str, layout: &str) -> Option<[i64; COUNT]> {
    let fits = |(byte, wanted): (u8, u8)| {
        if wanted == b'0' {
            byte.is_ascii_digit()
        } else {
            byte == wanted
        }
    };
    if text.len() != layout.len() || !text.bytes().zip(layout.bytes()).all(fits) {
        return None;
    }
    let mut numbers = text
        .split(['-', ':'])
        .map(|digits| digits.parse().unwrap_or(0));
    Some(std::array::from_fn(|_| numbers.next().unwrap_or(0)))
}

fn parse_offset(text: &str) -> Option<i32> {
    let [hours, minutes] = numbers(text.strip_prefix(['+', '-'])?, "00:00")?;
    Some((hours * 3600 + minutes * 60) as i32 * if text.starts_with('-') { -1 } else { 1 })
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// That part of `whole` which the digits after a decimal point stand for.
fn fraction_of(whole: i64, digits: &str) -> i64 {
    digits.bytes().rev().fold(0, |part, digit| {
        (i64::from(digit - b'0') * whole + part) / 10
    })
}

impl Timestamp {
    pub(crate) fn parse_date(text: &str) -> Option<Self> {
        let [year, month @ 1..=12, day @ 1..=31] = numbers(text, "0000-00-00")? else {
            return None;
        };
        let day = first_day(year, month) + day - 1;
        (day < first_day(year, month + 1)).then_some(Self {
            seconds: day * SECONDS_IN_DAY,
            ..Self::default()
        })
    }

    /// Reads RFC 3339.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (date, time) = text.split_once('T')?;
        let (clock, rest) = time.split_at_checked(8)?;
        let [hour @ ..24, minute @ ..60, second @ ..60] = numbers(clock, "00:00:00")? else {
            return None;
        };
        let (fraction, zone) = rest
            .strip_prefix(['.', ','])
            .map(split_digits)
            .filter(|it| !it.0.is_empty())
            .unwrap_or(("", rest));
        let offset = if zone == "Z" { 0 } else { parse_offset(zone)? };
        let seconds = Self::parse_date(date)?.seconds + hour * 3600 + minute * 60 + second
            - i64::from(offset);
        Some(Self {
            seconds,
            nanos: fraction_of(SECOND, fraction) as u32,
            offset,
        })
    }

    /// In nanoseconds.
    pub(crate) fn since_epoch(self) -> i128 {
        nanos(self.seconds) + i128::from(self.nanos)
    }

    /// None outside the years 1 to 9999.
    pub(crate) fn plus(self, added: i128) -> Option<Self> {
        let total = self.since_epoch() + added;
        let allowed =
            nanos(first_day(1, 1) * SECONDS_IN_DAY)..nanos(first_day(10_000, 1) * SECONDS_IN_DAY);
        let (seconds, rest) = (
            total.div_euclid(SECOND.into()) as i64,
            total.rem_euclid(SECOND.into()) as u32,
        );
        allowed.contains(&total).then_some(Self {
            seconds,
            nanos: rest,
            ..self
        })
    }

    fn day(self) -> i64 {
        (self.seconds + i64::from(self.offset)).div_euclid(SECONDS_IN_DAY)
    }

    fn second_of_day(self) -> i64 {
        (self.seconds + i64::from(self.offset)).rem_euclid(SECONDS_IN_DAY)
    }

    /// The year, month and day.
    fn date(self) -> (i64, i64, i64) {
        let day = self.day();
        let latest = 1971 + day * 400 / 146_097;
        let year = (latest - 3..=latest)
            .rfind(|year| first_day(*year, 1) <= day)
            .unwrap_or(latest);
        let month = (1..=12)
            .rfind(|month| first_day(year, *month) <= day)
            .unwrap_or(1);
        (year, month, day - first_day(year, month) + 1)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((year, month, day), second) = (self.date(), self.second_of_day());
        write!(
            f,
            "{year:04}-{month:02}-{day:02}T{:02}:{:02}:{:02}",
            second / 3600,
            second / 60 % 60,
            second % 60
        )?;
        f.write_str(
            format!(".{:09}", self.nanos)
                .trim_end_matches('0')
                .trim_end_matches('.'),
        )?;
        let (sign, minutes) = (
            if self.offset < 0 { '-' } else { '+' },
            self.offset.abs() / 60,
        );
        if minutes == 0 {
            f.write_str("Z")
        } else {
            write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
        }
    }
}

pub(super) fn duration_text(nanos: i64) -> String {
    format!("{}s", nanos as f64 / SECOND as f64)
}

/// Reads Go's form, such as `1h30m` or `-1.5s`, into nanoseconds.
pub(super) fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_i64;
    loop {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        rest = after
            .trim_start_matches(|character: char| !character.is_ascii_digit() && character != '.');
        let unit = match &after[..after.len() - rest.len()] {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "µs" | "μs" => 1000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => MINUTE,
            "h" => HOUR,
            _ => return None,
        };
        let whole: i64 = if whole.is_empty() {
            0
        } else {
            whole.parse().ok()?
        };
        total = total
            .checked_add(whole.checked_mul(unit)?)?
            .checked_add(fraction_of(unit, fraction))?;
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
    }
}

/// Reads a schema's `format: duration`, which also takes any text with amounts such as `3 days` in it.
pub(super) fn parse_loose_duration(text: &str) -> Option<i64> {
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", MINUTE),
        (&["h", "hr"], "hour", HOUR),
        (&["d"], "day", 24 * HOUR),
        (&["w", "wk"], "week", 7 * 24 * HOUR),
    ];
    if let Some(nanos) = parse_duration(text) {
        return Some(nanos);
    }
    let lowercase = text.to_ascii_lowercase();
    let (mut rest, mut total) = (lowercase.as_str(), None);
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let (digits, after) = split_digits(&rest[start..]);
        let after = after.trim_ascii_start();
        rest = after.trim_start_matches(|character: char| {
            character.is_ascii_alphabetic() || character == 'µ'
        });
        let word = &after[..after.len() - rest.len()];
        if let Some((.., unit)) = UNITS
            .iter()
            .find(|(short, long, _)| short.contains(&word) || word.starts_with(long))
        {
            total = Some(
                digits
                    .parse::<i64>()
                    .ok()?
                    .wrapping_mul(*unit)
                    .wrapping_add(total.unwrap_or(0)),
            );
        }
    }
    total
}

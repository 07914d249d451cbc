//! Timestamps, in the forms that Go reads. Those are not quite RFC 3339, so jiff gives only the calendar.

use std::fmt;
use std::ops::Range;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use super::digits::{SECOND, fraction_of, split_digits};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// The seconds since 1970 that lie in the years 1 to 9999.
const ALLOWED_SECONDS: Range<i64> = -62_135_596_800..253_402_300_800;

/// The default is the start of 1970.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timestamp {
    /// Since 1970 began.
    seconds: i64,
    nanos: i32,
    /// The seconds by which its zone is ahead of UTC. Go allows more here than jiff does.
    offset: i32,
}

/// What a calendar and a clock show in a timestamp's zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalTime {
    pub year: i64,
    /// From 1.
    pub month: i64,
    /// From 1.
    pub day: i64,
    /// From 1.
    pub day_of_year: i64,
    /// From 0 for Sunday.
    pub weekday: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub nanosecond: i64,
}

impl Timestamp {
    /// Reads RFC 3339, as in `2025-01-31T09:30:00Z`.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, time) = text.split_once('T')?;
        Some(Self::from_parts(date, time)?.0)
    }

    /// Reads a built-in kind's field, whose hour may have one digit. Also gives the number of digits after the seconds.
    pub fn parse_field(text: &str) -> Option<(Self, usize)> {
        let (date, time) = text.split_once('T')?;
        Self::from_parts(date, time).or_else(|| Self::from_parts(date, &format!("0{time}")))
    }

    /// Reads a schema's `format: date`, as in `2025-01-31`.
    pub fn parse_date(text: &str) -> Option<Self> {
        Some(Self::from_parts(text, "00:00:00Z")?.0)
    }

    /// Reads a schema's `format: date-time`, in which case does not count, any character may stand for the decimal
    /// point, and whatever follows a second `T` is ignored.
    pub fn parse_leniently(text: &str) -> Option<Self> {
        const POINT: usize = "2025-01-31T12:00:00".len();
        let text = text.to_ascii_uppercase();
        let second_t = text.match_indices('T').nth(1);
        let end = second_t.map_or(text.len(), |(index, _)| index);
        Self::parse(&text[..end]).or_else(|| {
            let (clock, fraction) = (text.get(..POINT)?, text.get(POINT + 1..end)?);
            Self::parse(&format!("{clock}.{fraction}"))
        })
    }

    fn from_parts(date: &str, time: &str) -> Option<(Self, usize)> {
        let (clock, rest) = time.split_at_checked("00:00:00".len())?;
        let (fraction, zone) = rest
            .strip_prefix(['.', ','])
            .map(split_digits)
            .filter(|(digits, _)| !digits.is_empty())
            .unwrap_or(("", rest));
        let [year, month, day] = numbers(date, "0000-00-00")?;
        let [hour, minute, second] = numbers(clock, "00:00:00")?;
        let local = Date::new(year, month as i8, day as i8)
            .ok()?
            .to_datetime(Time::new(hour as i8, minute as i8, second as i8, 0).ok()?);
        let offset = if zone == "Z" { 0 } else { parse_offset(zone)? };
        let timestamp = Self {
            seconds: local.duration_since(EPOCH).as_secs() - i64::from(offset),
            nanos: fraction_of(SECOND, fraction) as i32,
            offset,
        };
        Some((timestamp, fraction.len()))
    }

    pub fn seconds_since_epoch(self) -> i64 {
        self.seconds
    }

    pub fn nanos_since_epoch(self) -> i128 {
        i128::from(self.seconds) * i128::from(SECOND) + i128::from(self.nanos)
    }

    /// None outside the years 1 to 9999.
    pub fn plus_nanos(self, added: i128) -> Option<Self> {
        let total = self.nanos_since_epoch() + added;
        let seconds = total.div_euclid(SECOND.into()).try_into().ok()?;
        ALLOWED_SECONDS.contains(&seconds).then_some(Self {
            seconds,
            nanos: total.rem_euclid(SECOND.into()) as i32,
            ..self
        })
    }

    /// The same moment in `UTC` or at an offset such as `-02:30`. None for any other zone.
    pub fn in_zone(self, zone: &str) -> Option<Self> {
        let offset = if zone == "UTC" {
            0
        } else {
            parse_offset(zone)?
        };
        Some(Self { offset, ..self })
    }

    pub fn local(self) -> LocalTime {
        // An offset can lead past the year 9999, where jiff ends. The calendar repeats itself every 400 years.
        const CYCLE: i64 = 146_097 * 86_400;
        let seconds = self.seconds + i64::from(self.offset);
        let moment = jiff::Timestamp::from_second(seconds % CYCLE).unwrap_or_default();
        let time = Offset::UTC.to_datetime(moment);
        LocalTime {
            year: i64::from(time.year()) + seconds / CYCLE * 400,
            month: time.month().into(),
            day: time.day().into(),
            day_of_year: time.day_of_year().into(),
            weekday: time.weekday().to_sunday_zero_offset().into(),
            hour: time.hour().into(),
            minute: time.minute().into(),
            second: time.second().into(),
            nanosecond: self.nanos.into(),
        }
    }
}

/// RFC 3339, with no more digits after the seconds than are needed.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let local = self.local();
        write!(f, "{:04}-{:02}-{:02}", local.year, local.month, local.day)?;
        write!(
            f,
            "T{:02}:{:02}:{:02}",
            local.hour, local.minute, local.second
        )?;
        if self.nanos != 0 {
            f.write_str(format!(".{:09}", self.nanos).trim_end_matches('0'))?;
        }
        let sign = if self.offset < 0 { '-' } else { '+' };
        match self.offset.abs() / 60 {
            0 => f.write_str("Z"),
            minutes => write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

/// The numbers in a text that has digits wherever `layout` has zeros.
fn numbers<const COUNT: usize>(text: &str, layout: &str) -> Option<[i16; COUNT]> {
    let fits = |(byte, wanted): (u8, u8)| byte == wanted || wanted == b'0' && byte.is_ascii_digit();
    if text.len() != layout.len() || !text.bytes().zip(layout.bytes()).all(fits) {
        return None;
    }
    let mut numbers = text.split(['-', ':']).flat_map(str::parse);
    Some(std::array::from_fn(|_| numbers.next().unwrap_or(0)))
}

/// The seconds in an offset such as `+02:00`.
fn parse_offset(text: &str) -> Option<i32> {
    let [hours, minutes] = numbers(text.strip_prefix(['+', '-'])?, "00:00")?.map(i32::from);
    let seconds = hours * 3600 + minutes * 60;
    Some(if text.starts_with('-') {
        -seconds
    } else {
        seconds
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_fields_as_the_server_does() {
        let decimals = |text: &str| Timestamp::parse_field(text).map(|(_, decimals)| decimals);
        assert_eq!(decimals("2020-02-29T1:00:00Z"), Some(0));
        assert_eq!(decimals("2020-01-01T00:00:00.123456-02:00"), Some(6));
        assert_eq!(decimals("2021-02-29T00:00:00Z"), None);
        for time in [
            "",
            "T00:00:60Z",
            "T24:00:00Z",
            "t00:00:00z",
            "T00:00:00",
            "T00:00:00.Z",
            "T00:00:00+0200",
            "T00:00:00:00Z",
        ] {
            assert_eq!(decimals(&format!("2020-01-01{time}")), None, "{time}");
        }
    }

    #[test]
    fn prints_what_it_reads() {
        for text in [
            "0000-01-01T00:00:00+99:00",
            "1969-12-31T23:59:59.5Z",
            "2400-02-29T12:00:10-02:30",
            "9999-12-31T23:59:59.999999999-23:00",
        ] {
            assert_eq!(Timestamp::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn arithmetic_ends_with_the_years_1_and_9999_but_a_zone_does_not() {
        let first = Timestamp::parse("0001-01-01T00:00:00Z").unwrap();
        assert!(first.plus_nanos(0).is_some() && first.plus_nanos(-1).is_none());
        let last = Timestamp::parse("9999-12-31T23:59:59.999999999Z").unwrap();
        assert!(last.plus_nanos(0).is_some() && last.plus_nanos(1).is_none());
        let local = last.in_zone("+01:00").unwrap().local();
        assert_eq!(
            (local.year, local.day_of_year, local.weekday),
            (10000, 1, 6)
        );
    }
}

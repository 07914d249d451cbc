//! Durations, as a number of nanoseconds.

pub use super::digits::SECOND;
use super::digits::{fraction_of, split_digits};

pub const MILLISECOND: i64 = SECOND / 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;

/// Reads Go's form, such as `1h30m` or `-1.5s`, into nanoseconds.
pub fn parse(text: &str) -> Option<i64> {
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
            "ms" => MILLISECOND,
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
pub fn parse_leniently(text: &str) -> Option<i64> {
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1000),
        (&["ms"], "milli", MILLISECOND),
        (&["s"], "sec", SECOND),
        (&["m"], "min", MINUTE),
        (&["h", "hr"], "hour", HOUR),
        (&["d"], "day", 24 * HOUR),
        (&["w", "wk"], "week", 7 * 24 * HOUR),
    ];
    if let Some(nanos) = parse(text) {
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

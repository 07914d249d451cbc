//! What timestamps and durations both need for reading numbers.

/// Nanoseconds in a second.
pub const SECOND: i64 = 1_000_000_000;

/// The digits at the start, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// That part of `whole` which the digits after a decimal point stand for.
pub fn fraction_of(whole: i64, digits: &str) -> i64 {
    digits.bytes().rev().fold(0, |part, digit| {
        (i64::from(digit - b'0') * whole + part) / 10
    })
}

//! Amounts such as `500m`, `1.5Gi` and `1e3`.

use std::iter::Sum;
use std::ops::{Add, Neg, Sub};

const NANOS_IN_ONE: i128 = 1_000_000_000;
const NANOS_IN_MILLI: i128 = 1_000_000;

/// The suffixes for the powers of 1000, from a billionth up.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// The suffixes for the powers of 1024.
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// An amount, compared by value. As on the server, it is exact to a billionth and anything finer rounds away from
/// zero. Amounts beyond 10^29 count as equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity {
    nanos: i128,
}

impl Quantity {
    pub const ZERO: Self = Self { nanos: 0 };

    /// Reads a quantity, with no space around it. The server takes a missing number for zero, but not before `Pi` or `Ei`.
    pub fn parse(text: &str) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (power_of_ten, power_of_two) = powers(suffix)?;
        if whole.is_empty() && fraction.is_empty() && power_of_two >= 50 {
            return None;
        }
        let mut nanos = scale(whole, fraction, i64::from(power_of_ten) + 9, power_of_two);
        if power_of_two > 0 {
            nanos = nanos.min(Self::from(i64::MAX).nanos);
        }
        Some(Self {
            nanos: if text.starts_with('-') { -nanos } else { nanos },
        })
    }

    /// Reads the value of a field, where the server allows spaces around the quantity.
    pub fn parse_field(text: &str) -> Option<Self> {
        Self::parse(
            text.trim_matches(|character: char| {
                character.is_whitespace() && !character.is_control()
            }),
        )
    }

    /// The amount that an unquoted number such as `0.5` stands for. None for infinity and NaN.
    pub fn from_f64(number: f64) -> Option<Self> {
        Self::parse(&format!("{number:e}"))
    }

    /// How the server spells this amount if it was written as `text`, whose suffix decides between `1Gi`, `1G` and `1e9`.
    pub fn canonical(self, text: &str) -> String {
        let text = text.trim();
        let is_binary = text.ends_with('i') && self.is_integer() && self.value().abs() >= 1024;
        if self == Self::ZERO {
            return "0".to_owned();
        }
        let (mut number, base, suffixes) = if is_binary {
            (self.value(), 1024, &BINARY[..])
        } else {
            (self.nanos, 1000, &DECIMAL[..])
        };
        let mut power = 0;
        while number % base == 0 && power + 1 < suffixes.len() {
            (number, power) = (number / base, power + 1);
        }
        let has_exponent =
            text.contains(['e', 'E']) && text.ends_with(|last: char| last.is_ascii_digit());
        match suffixes[power] {
            suffix if !has_exponent || suffix.is_empty() => format!("{number}{suffix}"),
            _ => format!("{number}e{}", 3 * power as i32 - 9),
        }
    }

    /// Rounded away from zero to thousandths, as the server stores the amounts of resources.
    pub fn rounded_to_millis(self) -> Self {
        Self {
            nanos: self.milli_value().saturating_mul(NANOS_IN_MILLI),
        }
    }

    /// -1, 0 or 1.
    pub fn sign(self) -> i64 {
        self.nanos.signum() as i64
    }

    pub fn is_negative(self) -> bool {
        self.nanos < 0
    }

    pub fn is_integer(self) -> bool {
        self.nanos % NANOS_IN_ONE == 0
    }

    /// The amount, if it is a whole number that fits.
    pub fn as_integer(self) -> Option<i64> {
        i64::try_from(self.nanos / NANOS_IN_ONE)
            .ok()
            .filter(|_| self.is_integer())
    }

    /// In whole units, rounded away from zero.
    pub fn value(self) -> i128 {
        self.in_units_of(NANOS_IN_ONE)
    }

    /// In thousandths, rounded away from zero.
    pub fn milli_value(self) -> i128 {
        self.in_units_of(NANOS_IN_MILLI)
    }

    pub fn as_f64(self) -> f64 {
        self.nanos as f64 / NANOS_IN_ONE as f64
    }

    pub fn times(self, factor: i64) -> Self {
        Self {
            nanos: self.nanos.saturating_mul(factor.into()),
        }
    }

    fn in_units_of(self, unit: i128) -> i128 {
        self.nanos / unit + (self.nanos % unit).signum()
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// What a suffix multiplies by: a power of ten and a power of two.
fn powers(suffix: &str) -> Option<(i32, u32)> {
    if let Some(index) = DECIMAL.iter().position(|known| *known == suffix) {
        Some((3 * index as i32 - 9, 0))
    } else if let Some(index) = BINARY.iter().position(|known| *known == suffix) {
        Some((0, 10 * index as u32))
    } else {
        Some((suffix.strip_prefix(['e', 'E'])?.parse().ok()?, 0))
    }
}

/// `whole.fraction` times both powers, rounded up.
fn scale(whole: &str, fraction: &str, power_of_ten: i64, power_of_two: u32) -> i128 {
    let digits = whole
        .bytes()
        .chain(fraction.bytes())
        .map(|digit| i128::from(digit - b'0'));
    let count = (whole.len() + fraction.len()) as i64;
    let point = whole.len() as i64 + power_of_ten;
    let before_point = point.clamp(0, count);
    let factor = 1_i128 << power_of_two;

    let integer = digits.clone().take(before_point as usize);
    let integer = integer.fold(0_i128, |sum, digit| {
        sum.saturating_mul(10).saturating_add(digit)
    });
    let zeros = u32::try_from((point - count).max(0)).unwrap_or(u32::MAX);
    // Long multiplication from the last digit, so that any number of digits stays exact.
    let below_point = digits.rev().take((count - before_point) as usize);
    let carry = below_point.fold(0, |carry, digit| (digit * factor + carry + 9) / 10);
    integer
        .saturating_mul(10_i128.saturating_pow(zeros))
        .saturating_mul(factor)
        .saturating_add(if point < 0 { carry.signum() } else { carry })
}

impl From<i64> for Quantity {
    fn from(number: i64) -> Self {
        Self {
            nanos: i128::from(number) * NANOS_IN_ONE,
        }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            nanos: self.nanos.saturating_add(other.nanos),
        }
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            nanos: self.nanos.saturating_sub(other.nanos),
        }
    }
}

impl Neg for Quantity {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity;

    fn amount(text: &str) -> Quantity {
        Quantity::parse(text).unwrap_or_else(|| panic!("{text} should parse"))
    }

    #[test]
    fn compares_by_value() {
        for (left, right) in [
            ("1Gi", "1073741824"),
            ("1.5Ki", "1536"),
            ("500m", ".5"),
            ("1e3", "1k"),
            ("+1.", "1"),
            ("1E", "1E18"),
        ] {
            assert_eq!(amount(left), amount(right), "{left}");
        }
        assert!(amount("1Gi") > amount("1G"));
        assert!(amount("-1n") < amount("0e999999"));
        assert_eq!(amount("100m") + amount("0.9"), Quantity::from(1));
        assert_eq!(Quantity::from_f64(0.1), Some(amount("100m")));
    }

    #[test]
    fn spells_amounts_as_the_server_does() {
        for (text, canonical) in [
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            ("0.5", "500m"),
            ("2000", "2k"),
            ("0.5Ki", "512"),
            ("12e6", "12e6"),
            ("1e2", "100"),
            ("0Mi", "0"),
            ("1000Mi", "1000Mi"),
        ] {
            assert_eq!(amount(text).canonical(text), canonical);
        }
    }

    #[test]
    fn rounds_away_from_zero() {
        assert_eq!(amount("1e-999999"), amount("1n"));
        assert_eq!(amount("0.0000000001Ki"), amount("103n"));
        assert_eq!(
            amount("1.00000000000000000000000000000000000000000001"),
            amount("1000000001n")
        );
        assert_eq!(
            (amount("1001u").milli_value(), amount("-1.2").value()),
            (2, -2)
        );
        assert_eq!(
            (amount("2000m").as_integer(), amount("2001m").as_integer()),
            (Some(2), None)
        );
    }

    #[test]
    fn huge_amounts_do_not_overflow() {
        assert_eq!(amount("99999Ei"), Quantity::from(i64::MAX));
        assert!(amount("1e2147483647") + amount(&"9".repeat(99)) > amount("1000E"));
    }

    #[test]
    fn refuses_what_the_server_refuses() {
        for text in [
            "", "1GiB", "1K", "1gi", "1 Gi", " 1", "1.2.3", "1e", "1e1.5", "1e3k", "--1", "1,5",
            "Pi", "½",
        ] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
        assert_eq!(Quantity::parse_field(" 1 "), Some(Quantity::from(1)));
        assert_eq!(Quantity::parse_field("1\n"), None);
    }
}

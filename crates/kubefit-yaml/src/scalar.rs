//! What an unquoted scalar means: YAML 1.1 without dates and base 60, with numbers as they reach the server.

use crate::tree::Content;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Null,
    Bool(bool),
    Int(i64),
    /// An integer that needs all 64 bits.
    Unsigned(u64),
    Float(f64),
    Merge,
    Text,
}

impl Scalar {
    #[inline(always)]
    pub fn of(text: &str) -> Self {
        match text.as_bytes() {
            [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => number(text).unwrap_or(Self::Text),
            [_, _, _, _, _, _, ..] => Self::Text,
            short => word(short),
        }
    }

    /// Whether it is one of the words that are no text, such as `null` and `on`.
    #[inline(always)]
    pub fn is_word(text: &[u8]) -> bool {
        text.len() <= "false".len() && !matches!(word(text), Self::Text)
    }

    /// `None` for text, which the caller knows the place of.
    #[inline(always)]
    pub fn content(self) -> Option<Content> {
        Some(match self {
            Self::Null => Content::Null,
            Self::Bool(flag) => Content::Bool(flag),
            Self::Int(number) => Content::Int(number.to_ne_bytes()),
            Self::Unsigned(number) => float_content(number as f64),
            Self::Float(number) => float_content(number),
            Self::Merge => Content::Merge,
            Self::Text => return None,
        })
    }
}

/// kubectl passes numbers on as JSON text, where a whole float cannot be told from an integer.
pub(crate) fn float_content(number: f64) -> Content {
    let whole = if number.fract() == 0.0 {
        number.to_string().parse::<i64>().ok()
    } else {
        None
    };
    whole.map_or(Content::Float(number.to_ne_bytes()), |whole| {
        Content::Int(whole.to_ne_bytes())
    })
}

/// The string that a float becomes as a key, where kubectl keeps only single precision.
pub(crate) fn float_key(number: f64) -> String {
    let number = number as f32;
    let scientific = format!("{number:e}");
    match scientific
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((_, -4..6)) => number.to_string(),
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => scientific
            .to_ascii_lowercase()
            .replace("inf", ".inf")
            .replace("nan", ".nan"),
    }
}

fn word(text: &[u8]) -> Scalar {
    match text {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Scalar::Null,
        b"y" | b"Y" | b"yes" | b"Yes" | b"YES" | b"true" | b"True" | b"TRUE" | b"on" | b"On"
        | b"ON" => Scalar::Bool(true),
        b"n" | b"N" | b"no" | b"No" | b"NO" | b"false" | b"False" | b"FALSE" | b"off" | b"Off"
        | b"OFF" => Scalar::Bool(false),
        b"<<" => Scalar::Merge,
        _ => Scalar::Text,
    }
}

fn number(text: &str) -> Option<Scalar> {
    match text {
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => {
            integer(text).or_else(|| float(text))
        }
        ".nan" | ".NaN" | ".NAN" => Some(Scalar::Float(f64::NAN)),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => {
            Some(Scalar::Float(f64::INFINITY))
        }
        "-.inf" | "-.Inf" | "-.INF" => Some(Scalar::Float(f64::NEG_INFINITY)),
        _ if !text
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || b"+-._xXoO".contains(&byte)) =>
        {
            None
        }
        _ if !text.contains('_') => integer(text).or_else(|| float(text)),
        _ if text.starts_with('.') && !underscores_join_digits(text) => None,
        _ => {
            let digits = text.replace('_', "");
            integer(&digits).or_else(|| float(&digits))
        }
    }
}

fn underscores_join_digits(text: &str) -> bool {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    text.match_indices('_')
        .all(|(at, _)| is_digit(at.wrapping_sub(1)) && is_digit(at + 1))
}

fn integer(text: &str) -> Option<Scalar> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) {
        // Only a binary number may have its sign after the prefix.
        return i64::from_str_radix(text.strip_prefix("0b")?, 2)
            .ok()
            .map(Scalar::Int);
    }
    let size = u64::from_str_radix(digits, radix).ok()?;
    let signed = if text.starts_with('-') {
        0_i64.checked_sub_unsigned(size)
    } else {
        i64::try_from(size).ok()
    };
    signed
        .map(Scalar::Int)
        .or((unsigned.len() == text.len()).then_some(Scalar::Unsigned(size)))
}

fn float(text: &str) -> Option<Scalar> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .map(Scalar::Float)
}

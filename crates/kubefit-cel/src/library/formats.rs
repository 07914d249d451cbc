//! The named formats of strings, some of which schemas use too.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::cost::{reading, unit};
use super::time::{Timestamp, parse_loose_duration};
use super::url::Url;
use super::{Function, function};
use crate::Value::{self, Str};

pub struct Format {
    name: &'static str,
    test: fn(&str) -> bool,
}

/// Declares the formats, and for each the function that returns it.
macro_rules! formats {
    ($($name:literal => $test:expr),+ $(,)?) => {
        static FORMATS: &[Format] = &[$(Format { name: $name, test: $test }),+];

        pub(super) static FUNCTIONS: &[Function] = &[
            $(function(concat!("format.", $name), "-> Format", unit, |_, _| Ok(named($name).unwrap_or(Value::Null))),)+
            function("format.named", "string -> optional(Format)", unit, run!([Str(name)] => Value::optional(named(name)))),
            function(
                ".validate",
                "Format, string -> optional(list(string))",
                |operands| reading(operands.size(1)).saturating_mul(32).into(),
                run!([Value::Format(format), Str(text)] => Value::optional(format.complaints(text))),
            ),
        ];
    };
}

formats! {
    "dns1123Label" => is_label,
    "dns1123Subdomain" => is_subdomain,
    "dns1035Label" => is_letter_label,
    "dns1123LabelPrefix" => |text| is_label(&completed(text)),
    "dns1123SubdomainPrefix" => |text| is_subdomain(&completed(text)),
    "dns1035LabelPrefix" => |text| is_letter_label(&completed(text)),
    "labelValue" => |text| text.is_empty() || is_key(text),
    "qualifiedName" => |text| text.split_once('/').map_or(is_key(text), |(domain, key)| is_subdomain(domain) && is_key(key)),
    "uri" => Url::is_valid,
    "uuid" => is_uuid,
    "byte" => |text| !text.is_empty() && decode_base64(text).is_some(),
    "date" => |text| Timestamp::parse_date(text).is_some(),
    "datetime" => is_datetime,
}

fn named(name: &str) -> Option<Value> {
    Format::named(name).map(Value::Format)
}

impl Format {
    /// By its name in CEL, such as `dns1123Label` or `uuid`.
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name == name)
    }

    pub fn accepts(&self, text: &str) -> bool {
        (self.test)(text)
    }

    fn complaints(&self, text: &str) -> Option<Value> {
        (!self.accepts(text))
            .then(|| Value::list(vec![format!("must have the format {}", self.name).into()]))
    }
}

impl Value {
    /// What a string is to CEL if its schema has this `format`. None if it cannot be read as that.
    pub fn from_formatted(text: &str, format: &str) -> Option<Self> {
        match format {
            "byte" => decode_base64(text).map(|bytes| Self::Bytes(bytes.into())),
            "duration" => parse_loose_duration(text).map(Self::Duration),
            "date" => Timestamp::parse_date(text).map(Self::Timestamp),
            "date-time" => Timestamp::parse(text).map(Self::Timestamp),
            _ => Some(text.into()),
        }
    }
}

fn decode_base64(text: &str) -> Option<Vec<u8>> {
    static BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    BASE64.decode(text).ok()
}

/// Allowed characters, with a letter or digit at each end.
fn is_word(text: &str, is_allowed: fn(u8) -> bool) -> bool {
    let is_end = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric());
    is_end(text.bytes().next()) && is_end(text.bytes().next_back()) && text.bytes().all(is_allowed)
}

fn is_domain_part(text: &str) -> bool {
    is_word(
        text,
        |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'),
    )
}

fn is_label(text: &str) -> bool {
    text.len() <= 63 && is_domain_part(text)
}

fn is_letter_label(text: &str) -> bool {
    is_label(text) && text.starts_with(char::is_alphabetic)
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_domain_part)
}

fn is_key(text: &str) -> bool {
    text.len() <= 63
        && is_word(text, |byte| {
            byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)
        })
}

/// A prefix may end with a dash.
fn completed(prefix: &str) -> String {
    prefix
        .strip_suffix('-')
        .filter(|stem| !stem.is_empty())
        .map_or(prefix.to_owned(), |stem| format!("{stem}a"))
}

/// Each dash may be left out.
fn is_uuid(text: &str) -> bool {
    let rest = [8, 4, 4, 4, 12].into_iter().try_fold(text, |rest, length| {
        let rest = rest
            .strip_prefix('-')
            .filter(|_| length != 8)
            .unwrap_or(rest);
        let (digits, rest) = rest.split_at_checked(length)?;
        digits
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit())
            .then_some(rest)
    });
    rest == Some("")
}

/// Looser than RFC 3339: case does not count, any character may stand for the decimal point, and whatever follows a
/// second `T` is ignored.
fn is_datetime(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    let end = text
        .match_indices('T')
        .nth(1)
        .map_or(text.len(), |(index, _)| index);
    const POINT: usize = "2025-01-31T12:00:00".len();
    let with_point = || {
        Timestamp::parse(&format!(
            "{}.{}",
            text.get(..POINT)?,
            text.get(POINT + 1..end)?
        ))
    };
    Timestamp::parse(&text[..end]).or_else(with_point).is_some()
}

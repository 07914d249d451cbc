//! The named formats of strings, some of which schemas use too.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use kubefit_api::names::{
    dns_label, dns_subdomain, label_value, letter_dns_label, prefix_of, qualified_name,
};
use kubefit_api::{Timestamp, duration};

use super::cost::{reading, unit};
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
    "dns1123Label" => |text| dns_label(text).is_ok(),
    "dns1123Subdomain" => |text| dns_subdomain(text).is_ok(),
    "dns1035Label" => |text| letter_dns_label(text).is_ok(),
    "dns1123LabelPrefix" => |text| prefix_of(dns_label, text).is_ok(),
    "dns1123SubdomainPrefix" => |text| prefix_of(dns_subdomain, text).is_ok(),
    "dns1035LabelPrefix" => |text| prefix_of(letter_dns_label, text).is_ok(),
    "labelValue" => |text| label_value(text).is_ok(),
    "qualifiedName" => |text| qualified_name(text).is_ok(),
    "uri" => Url::is_valid,
    "uuid" => is_uuid,
    "byte" => |text| !text.is_empty() && decode_base64(text).is_some(),
    "date" => |text| Timestamp::parse_date(text).is_some(),
    "datetime" => |text| Timestamp::parse_leniently(text).is_some(),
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
            "duration" => duration::parse_leniently(text).map(Self::Duration),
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

//! Strings that the server parses while it decodes: quantities, base64 and timestamps.

use kubefit_api::{Quantity, Timestamp};
use kubefit_model::{Request, quoted, rule};
use kubefit_yaml::Node;

use super::mismatch::subject;
use crate::inspection::Inspection;

rule! {
    /// An amount of CPU, memory or storage is not written as a quantity.
    ///
    /// A quantity is a number with an optional suffix: `n`, `u`, `m`, `k`, `M`, `G`, `T`, `P` or
    /// `E` for powers of 1000, `Ki`, `Mi`, `Gi`, `Ti`, `Pi` or `Ei` for powers of 1024, or an
    /// exponent such as `e9`.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: team}
    /// spec:
    ///   hard: {requests.storage: 10GiB}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: team}
    /// spec:
    ///   hard: {requests.storage: 10Gi}
    /// ```
    pub(crate) QUANTITY_INVALID = "quantity-invalid", Error
    symptom {
        messages: &[
            "quantities must match the regular expression",
            "unable to parse quantity's suffix",
            "unable to parse numeric part of quantity",
        ],
        cause: "an amount of CPU, memory or storage is not written as a quantity",
        remedy: "write a number with a suffix such as `m`, `Mi` or `Gi`: there is no `MB`, `GB` or `mi`, and no \
            space",
    }
}

rule! {
    /// A field that holds bytes, such as a Secret's `data` or a `caBundle`, is not in base64.
    ///
    /// The server needs the standard alphabet and the `=` padding. Line breaks are allowed, and
    /// spaces are not.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Secret
    /// metadata: {name: login}
    /// data: {user: admin}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Secret
    /// metadata: {name: login}
    /// stringData: {user: admin}
    /// ```
    pub(crate) BASE64_INVALID = "base64-invalid", Error
    symptom {
        messages: &["illegal base64 data at input byte"],
        cause: "a field that holds bytes is not in base64",
        remedy: "encode the value with `base64 -w0`, or put a Secret's plain text under `stringData`",
    }
}

rule! {
    /// A time is not in the form of RFC 3339, with a date, a time of day and a zone.
    ///
    /// Some fields, such as a Lease's `renewTime`, also need exactly six digits after the seconds.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, creationTimestamp: "null"}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, creationTimestamp: "2025-01-31T09:30:00Z"}
    /// ```
    pub(crate) TIMESTAMP_INVALID = "timestamp-invalid", Error
    symptom {
        messages: &[r#"parsing time "{_}" as "2006-01-02T15:04:05{_}""#, r#"parsing time "{_}": extra text"#],
        cause: "a time is not in the form of RFC 3339",
        remedy: "write it as in `2024-05-01T12:00:00Z`",
    }
}

pub(super) fn check_quantity(inspection: &Inspection<'_>, node: Node<'_>, text: &str) {
    if Quantity::parse_field(text).is_none() {
        let help = match intended_quantity(text) {
            Some(meant) => format!("did you mean {}?", quoted(&meant)),
            None => "write a number with an optional suffix, such as `2`, `500m`, `128Mi` or `1G`"
                .to_owned(),
        };
        let problem = if text.is_empty() {
            "an empty string".to_owned()
        } else {
            quoted(text)
        };
        inspection
            .report(
                &QUANTITY_INVALID,
                node,
                format!("{problem} is not a quantity, so the object is refused"),
            )
            .help(help);
    }
}

/// The quantity for an amount such as `10GiB`, `512 mb` or `1gi`.
fn intended_quantity(text: &str) -> Option<String> {
    let (number, unit) = text
        .split_at(text.find(|character: char| !character.is_ascii_digit() && character != '.')?);
    let unit = unit.trim();
    let unit = unit.strip_suffix(['b', 'B']).unwrap_or(unit);
    // With a `B` after it, `m` can only have meant mega.
    let mut suffixes = ["", "k", "M", "G", "T", "P", "Ki", "Mi", "Gi", "Ti", "Pi"].into_iter();
    let suffix = if text.ends_with(" m") {
        "m"
    } else {
        suffixes.find(|suffix| suffix.eq_ignore_ascii_case(unit))?
    };
    Some(format!("{number}{suffix}"))
        .filter(|meant| !number.is_empty() && Quantity::parse(meant).is_some())
}

pub(super) fn check_base64(inspection: &Inspection<'_>, node: Node<'_>, text: &str) {
    let Some(fault) = base64_fault(text) else {
        return;
    };
    let message = format!("{} is not in base64: {fault}", subject(inspection, node));
    let help = if inspection.object.kind() == "Secret" {
        "encode the value, or move it to `stringData`, which takes plain text"
    } else {
        "encode the value with `base64`"
    };
    inspection.report(&BASE64_INVALID, node, message).help(help);
}

fn base64_fault(text: &str) -> Option<&'static str> {
    let (mut digits, mut padding) = (0_usize, 0_usize);
    for byte in text.bytes() {
        match byte {
            b'\r' | b'\n' => {}
            b'=' => padding += 1,
            b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'+' | b'/' if padding == 0 => digits += 1,
            b' ' | b'\t' => return Some("it holds a space"),
            _ if padding > 0 => return Some("it goes on after its `=` padding"),
            _ => return Some("it holds a character other than letters, digits, `+` and `/`"),
        }
    }
    (padding > 2 || (digits + padding) % 4 != 0).then_some("its length or its `=` padding is wrong")
}

/// Go's JSON decoder also takes bytes as a list of numbers, where no schema check comes before it.
pub(super) fn is_accepted_byte_list(request: Request<'_>, list: Node<'_>) -> bool {
    list.items()
        .all(|item| matches!(item.as_int(), Some(0..=255)))
        && !request.is_server_side()
        && !request.client_validates()
}

/// `decimals` is the number of digits that must follow the seconds, if that is fixed.
pub(super) fn check_timestamp(
    inspection: &Inspection<'_>,
    node: Node<'_>,
    text: &str,
    decimals: Option<usize>,
) {
    if Timestamp::parse_field(text)
        .is_some_and(|(_, found)| decimals.is_none_or(|needed| needed == found))
    {
        return;
    }
    let fraction = decimals
        .map(|count| format!(".{}", "0".repeat(count)))
        .unwrap_or_default();
    let help = match text {
        "" | "null" => "remove the field".to_owned(),
        _ => format!("write it as `2025-01-31T09:30:00{fraction}Z`"),
    };
    let message = format!(
        "{} is not a timestamp in the form that the server reads",
        subject(inspection, node)
    );
    inspection
        .report(&TIMESTAMP_INVALID, node, message)
        .help(help);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_base64_as_the_server_does() {
        for text in ["", "YQ==", "YR==", "YQ=\n=", "YWJj\r\nYQ==\n"] {
            assert_eq!(base64_fault(text), None, "{text}");
        }
        for text in ["YQ", "Y Q==", "YQ==YQ==", "-_-_", "YQ===", "====", "YWJjé"] {
            assert!(base64_fault(text).is_some(), "{text}");
        }
    }

    #[test]
    fn guesses_the_quantity_behind_a_unit() {
        for (text, meant) in [
            ("10GiB", "10Gi"),
            ("512 mb", "512M"),
            ("1.5gi", "1.5Gi"),
            ("4K", "4k"),
            ("5 m", "5m"),
        ] {
            assert_eq!(intended_quantity(text).as_deref(), Some(meant));
        }
        assert_eq!(intended_quantity("two"), None);
    }
}

//! Values of the wrong type.

use kubefit_api::Type;
use kubefit_model::{Severity, quoted, rule};
use kubefit_yaml::{Node, Style, Value};

use super::near_miss::NearMiss;
use super::repairs;
use crate::inspection::{Cursor, Inspection};
use crate::vocabulary::checks::VALUE_OUT_OF_RANGE;

rule! {
    /// A value is not of its field's type, so the server cannot decode the object.
    ///
    /// YAML reads unquoted `8080`, `true`, `yes` and `on` as numbers and booleans, and anything in
    /// quotes as a string. A dash too many or too few turns a map into a list, or a list into a
    /// map. This is a warning for a plain value in `items` of a CRD's schema, which the server
    /// ignores.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   port: 8080
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   port: "8080"
    /// ```
    pub(crate) VALUE_WRONG_TYPE = "value-wrong-type", Error
    symptom {
        messages: &[
            "cannot unmarshal number into Go struct field {_}.{path} of type string",
            "cannot unmarshal bool into Go struct field {_}.{path} of type string",
            "{member}: ReadString: expects",
            "{path}: expected string, got",
            "cannot convert {_} to string",
            r#"under key "{field}" {_} is of the type {_}, expected string"#,
        ],
        cause: "{field} must be text, but YAML reads what is written as something else",
        remedy: "put quotes around a number, or a word such as `true`, `yes` or `on`",
    }
    symptom {
        messages: &[
            "cannot unmarshal {_} into Go struct field {_}.{path} of type {_}",
            "cannot unmarshal number {_} into Go struct field {_}.{path} of type {_}",
            r#"invalid type for {member}: got "{_}", expected "{_}""#,
            "{member}: readUint{_}: unexpected character",
            "{member}: read{_}: expect",
            "{member}: Read{_}: expect",
            "{member}: decode slice: expect",
            "{member}: assertInteger: can not decode",
            "{member}: readUint{_}: overflow",
            "{member}: ReadInt{_}: overflow",
            "{member}: base64Codec: invalid input",
            "{member}: unmarshalerDecoder: json: cannot unmarshal",
            "{path}: expected {_}, got &{_}",
            "{path}: expected numeric (int or float), got",
            "unrecognized type: {_}",
            "cannot restore {_} from: ",
            "{path}: Invalid value … in body must be of type {_}",
        ],
        cause: "{field} has a value of the wrong type{detail}",
        remedy: "take the quotes off a number or a boolean; between a list and a map, look for a dash too many or too \
            few",
    }
    symptom {
        messages: &["quantities must match the regular expression"],
        cause: "an amount is a list, a map or a boolean",
        remedy: "if so, look for a dash too many, or for braces that a template has left",
        rank: 2,
    }
}

#[cold]
pub(super) fn report(
    inspection: &Inspection<'_>,
    node: Node<'_>,
    expected: Type,
    near_miss: Option<&NearMiss<'_>>,
) {
    let is_whole = match node.value() {
        Value::Int(_) => true,
        Value::Float(number) => number.fract() == 0.0,
        _ => false,
    };
    if is_whole && matches!(expected, Type::Int32 | Type::Int64 | Type::IntOrString) {
        return report_overflow(inspection, node, expected);
    }
    let shown = shown(inspection, node);
    let found = match node.value() {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Int(_) | Value::Float(_) if matches!(expected, Type::Int32 | Type::Int64) => {
            "a fraction"
        }
        Value::Int(_) | Value::Float(_) => "a number",
        Value::Str(_) => "a string",
        Value::List => "a list",
        Value::Map => "a map",
    };
    let value = shown.map_or_else(|| "this".to_owned(), quoted);
    let message = format!(
        "{} must be {}, but {value} is {found}",
        subject(inspection, node),
        describe(expected)
    );
    // A plain value is more likely a label that wants quotes than a field in the wrong place.
    let misplaced =
        near_miss.filter(|_| node.is_map() || node.is_list() || !matches!(expected, Type::Str));
    let help = misplaced
        .map(NearMiss::advice)
        .or_else(|| remedy(node, expected, shown));
    let mut finding = inspection.report(&VALUE_WRONG_TYPE, node, message);
    finding.help = help;
    match misplaced.zip(node.holder()) {
        Some((near_miss, entry)) => repairs::near_miss(&mut finding, inspection, entry, near_miss),
        None => repairs::retype(&mut finding, inspection, node, expected),
    }
}

/// Reports a value of the wrong type in a place that the server's decoder skips.
#[cold]
pub(super) fn report_ignored(inspection: &Inspection<'_>, node: Node<'_>) {
    inspection.drop_value(node);
    let message = format!(
        "{} must be a map or a list, so the server ignores this value",
        subject(inspection, node)
    );
    let mut finding = inspection.report(&VALUE_WRONG_TYPE, node, message);
    finding
        .severity(Severity::Warning)
        .help("write a schema, such as `{type: string}`");
}

fn report_overflow(inspection: &Inspection<'_>, node: Node<'_>, expected: Type) {
    let largest = if matches!(expected, Type::Int64) {
        i64::MAX
    } else {
        i32::MAX.into()
    };
    // Server-side apply converts numbers without a check, except where the type decodes itself.
    let wraps = inspection.request.is_server_side() && !matches!(expected, Type::IntOrString);
    let (severity, consequence) = if wraps {
        inspection.drop_value(node);
        (Severity::Warning, "the server stores another number")
    } else {
        (Severity::Error, "the object is refused")
    };
    let message = format!(
        "{} is too large for its type, so {consequence}",
        subject(inspection, node)
    );
    inspection
        .report(&VALUE_OUT_OF_RANGE, node, message)
        .severity(severity)
        .help(format!("stay within ±{largest}"));
}

/// How a message names the place of a value.
pub(super) fn subject(inspection: &Inspection<'_>, node: Node<'_>) -> String {
    let name = quoted(Cursor::new(inspection, node).name());
    if node.parent().is_some_and(Node::is_list) {
        format!("an item of {name}")
    } else {
        name
    }
}

/// The value as it is written, if a message may repeat it.
fn shown<'a>(inspection: &Inspection<'_>, node: Node<'a>) -> Option<&'a str> {
    let is_short =
        !node.is_map() && !node.is_list() && node.raw().len() <= 40 && !node.raw().contains('\n');
    (is_short && inspection.object.kind() != "Secret").then(|| node.raw())
}

fn describe(expected: Type) -> &'static str {
    match expected {
        Type::Bool => "`true` or `false`",
        Type::Int32 | Type::Int64 => "a whole number",
        Type::Float => "a number",
        Type::Str => "a string",
        Type::Bytes => "a string in base64",
        Type::IntOrString => "a whole number or a string",
        Type::Quantity => "a quantity such as `500m` or `1Gi`",
        Type::Time | Type::MicroTime => "a timestamp",
        Type::List(_) => "a list",
        Type::ObjectOrBool(_) => "a map or a boolean",
        _ => "a map",
    }
}

fn remedy(node: Node<'_>, expected: Type, shown: Option<&str>) -> Option<String> {
    let is_empty = node.items().len() + node.entries().len() == 0;
    let advice = match (expected, node.value()) {
        (_, Value::Str(text))
            if text.contains("{{") || text.contains("${") || text.contains("$(") =>
        {
            "this looks like a placeholder: render the template first"
        }
        (Type::List(_), Value::Map) if is_empty => "write `[]` for an empty list",
        (Type::List(_), Value::Str("")) => "write `[]` for an empty list",
        (Type::List(_), _) => "start each item with a dash and a space, or put the items in `[ ]`",

        (Type::Object(_) | Type::Map(_), Value::List) if is_empty => "write `{}` for an empty map",
        (Type::Object(_) | Type::Map(_), Value::Str("")) => "write `{}` for an empty map",
        (Type::Map(_), Value::List) => "write `key: value` lines, with no dashes",
        (Type::Object(_) | Type::Map(_), Value::Str(text)) if text.contains([':', '=']) => {
            "write `key: value`, with a space after the colon"
        }
        (_, Value::List) if node.style() == Style::Flow => {
            "remove the brackets, or quote the value if it is text"
        }
        (_, Value::List) => "remove the dash",
        (Type::Object(schema), _) => {
            let example = schema
                .ever_required
                .first()
                .copied()
                .or(schema.fields_named("name").first())?;
            return Some(format!(
                "write it as a map, with a field such as `{}`",
                example.name
            ));
        }

        (Type::Str, Value::Map) if node.style() == Style::Flow => {
            "quote the value, because `{` starts a map"
        }
        (Type::Str, Value::Map) => {
            "quote the value or start it with `|`, because `: ` makes a map of it"
        }
        (Type::Str | Type::IntOrString, Value::Bool(_))
        | (Type::Str, Value::Int(_) | Value::Float(_)) => {
            return Some(shown.map_or_else(
                || "quote it".to_owned(),
                |text| format!("quote it: `\"{text}\"`"),
            ));
        }
        (Type::Bytes, _) => "encode the value in base64, and quote the result",
        (Type::Bool, Value::Str("true" | "false" | "True" | "False")) => "remove the quotes",
        (Type::Int32 | Type::Int64 | Type::Float, Value::Str(text)) if is_number(text) => {
            "remove the quotes"
        }
        (Type::Int32 | Type::Int64, Value::Str(text))
            if text.starts_with(|first: char| first.is_ascii_digit()) =>
        {
            "write the number alone, with no unit"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(f64::is_finite)
}

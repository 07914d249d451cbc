//! `'%s'.format([value])` and `strings.quote`.

use std::fmt::Write;

use super::cost::{Price, reading};
use super::{Function, Outcome, Stop, conversions, function};
use crate::Type;
use crate::Value::{self, Bool, Bytes, Double, Int, List, Null, Str, Uint};

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        ".format",
        "string, list(dyn) -> string",
        |operands| {
            reading(operands.size(0))
                .saturating_add(operands.server.map_or(operands.size(1), |_| 0))
                .into()
        },
        run!([Str(template), List(values)] => format(template, &values.items)?),
    ),
    function(
        "strings.quote",
        "string -> string",
        |operands| Price {
            cost: reading(operands.size(0)),
            size: Some(operands.size(0).saturating_add(1).saturating_mul(2)),
        },
        run!([Str(text)] => quote(text)),
    ),
];

const TOO_FEW: &str = "the format has more `%` clauses than there are values";

enum Piece<'a> {
    Text(&'a str),
    Clause { verb: char, precision: usize },
}

fn pieces(mut template: &str) -> Result<Vec<Piece<'_>>, &'static str> {
    let mut pieces = Vec::new();
    while let Some((text, clause)) = template.split_once('%') {
        let digits = clause.strip_prefix('.');
        let rest = digits.map_or(clause, |digits| {
            digits.trim_start_matches(|digit: char| digit.is_ascii_digit())
        });
        let precision = digits.map_or(Some(6), |digits| {
            digits[..digits.len() - rest.len()].parse().ok()
        });
        let piece = match (rest.chars().next(), precision) {
            (Some('%'), _) if digits.is_none() => Piece::Text("%"),
            (Some(verb), Some(precision)) if "sdfebxXo".contains(verb) => {
                Piece::Clause { verb, precision }
            }
            _ => {
                return Err(
                    "the format has a clause other than `%s`, `%d`, `%f`, `%e`, `%b`, `%x`, `%X` and `%o`",
                );
            }
        };
        pieces.extend([Piece::Text(text), piece]);
        template = &rest[1..];
    }
    pieces.push(Piece::Text(template));
    Ok(pieces)
}

/// Whether a literal format suits the types of its values.
pub(crate) fn check(template: &str, types: &mut dyn Iterator<Item = &Type>) -> Result<(), String> {
    for piece in pieces(template)? {
        let Piece::Clause { verb, .. } = piece else {
            continue;
        };
        match (verb, types.next().ok_or(TOO_FEW)?) {
            ('s', Type::Object(_) | Type::Opaque(_) | Type::Optional(_)) => {
                Err("`%s` cannot show an object")?
            }
            ('s', _)
            | (_, Type::Dyn)
            | ('f' | 'e', Type::Double | Type::String)
            | ('b', Type::Bool) => {}
            ('d' | 'b' | 'o' | 'x' | 'X', Type::Int | Type::Uint)
            | ('x' | 'X', Type::String | Type::Bytes) => {}
            (_, ty) => Err(format!("`%{verb}` cannot show `{ty}`"))?,
        }
    }
    types.next().map_or(Ok(()), |_| {
        Err("there are more values than the format has `%` clauses".to_owned())
    })
}

fn format(template: &str, values: &[Value]) -> Outcome {
    let mut values = values.iter();
    let mut result = String::new();
    for piece in pieces(template)? {
        match piece {
            Piece::Text(text) => result.push_str(text),
            Piece::Clause { verb, precision } => {
                result += &clause(verb, precision, values.next().ok_or(TOO_FEW)?)?
            }
        }
    }
    Ok(result.into())
}

fn clause(verb: char, precision: usize, value: &Value) -> Result<String, Stop> {
    const UNUSUAL: Stop =
        Stop::Undecidable("it formats a value in a way that depends on the server");
    let hexadecimal = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(match (verb, value) {
        ('X', _) => clause('x', precision, value)?.to_ascii_uppercase(),
        ('s', Null) => "null".to_owned(),
        ('s', List(list)) => {
            let items = list.items.iter().map(|item| match item {
                Str(text) => Ok(quote(text)),
                Int(_) | Uint(_) | Bool(_) | Null | List(_) => clause(verb, precision, item),
                _ => Err(UNUSUAL),
            });
            format!("[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        ('s', _) | ('d', Int(_) | Uint(_)) => conversions::text(value).ok_or(UNUSUAL)?,
        // Larger numbers get separators for thousands.
        ('f', Double(number)) if number.abs() < 999.0 && precision < 20 => {
            format!("{number:.precision$}")
        }
        ('b', Int(number @ 0..)) => format!("{number:b}"),
        ('o', Int(number @ 0..)) => format!("{number:o}"),
        ('x', Int(number @ 0..)) => format!("{number:x}"),
        ('x', Str(text)) => hexadecimal(text.as_bytes()),
        ('x', Bytes(bytes)) => hexadecimal(bytes),
        ('f' | 'e', Int(_) | Uint(_)) => return Err("`%f` and `%e` take a `double`".into()),
        ('d', _) => return Err("`%d` takes a whole number".into()),
        _ => return Err(UNUSUAL),
    })
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(character) {
            Some(index) => _ = write!(quoted, "\\{}", &"abfnrtv\\\""[index..=index]),
            None => quoted.push(character),
        }
    }
    quoted + "\""
}

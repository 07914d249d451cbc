//! Strings, and patterns on them. Positions count characters.

use regex_lite::Regex;

use super::collections::{position, traversal};
use super::cost::{Operands, Price, reading, reads_first, scaled, unit};
use super::{Function, Outcome, Stop, function};
use crate::Pattern;
use crate::Server;
use crate::Value::{self, Bytes, Int, List, Str};

const TEST: &str = "string, string -> bool";
const SEARCH: &str = "string, string -> int | string, string, int -> int";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "size .size",
        "string -> int | bytes -> int",
        unit,
        run!([Str(text)] => text.chars().count() as i64, [Bytes(bytes)] => bytes.len() as i64),
    ),
    function(
        ".contains",
        TEST,
        |operands| {
            reading(operands.size(0))
                .saturating_mul(reading(operands.size(1)))
                .into()
        },
        run!([Str(text), Str(part)] => text.contains(&**part)),
    ),
    function(
        ".startsWith",
        TEST,
        reads_second,
        run!([Str(text), Str(part)] => text.starts_with(&**part)),
    ),
    function(
        ".endsWith",
        TEST,
        reads_second,
        run!([Str(text), Str(part)] => text.ends_with(&**part)),
    ),
    function(
        ".matches",
        TEST,
        |operands| matching(operands).into(),
        matches,
    ),
    function(
        ".find",
        "string, string -> string",
        finding,
        run!([Str(text), pattern] => search(text, pattern, &|regex| regex.find(text).map_or("", |it| it.as_str()).into())?),
    ),
    function(
        ".findAll",
        "string, string -> list(string) | string, string, int -> list(string)",
        finding,
        run!([Str(text), pattern, most @ ..] => {
            let most = limit(most)?;
            search(text, pattern, &|regex| texts(&mut regex.find_iter(text).take(most).map(|it| it.as_str())))?
        }),
    ),
    function(
        ".charAt",
        "string, int -> string",
        unit,
        run!([Str(text), Int(index)] => text[offset(text, *index)?..].chars().take(1).collect::<String>()),
    ),
    function(".indexOf", SEARCH, traversal, |arguments, server| {
        index_of(arguments, server, false)
    }),
    function(".lastIndexOf", SEARCH, traversal, |arguments, server| {
        index_of(arguments, server, true)
    }),
    function(
        ".lowerAscii",
        "string -> string",
        rewriting,
        run!([Str(text)] => text.to_ascii_lowercase()),
    ),
    function(
        ".upperAscii",
        "string -> string",
        rewriting,
        run!([Str(text)] => text.to_ascii_uppercase()),
    ),
    function(
        ".trim",
        "string -> string",
        rewriting,
        run!([Str(text)] => text.trim()),
    ),
    function(
        ".substring",
        "string, int -> string | string, int, int -> string",
        rewriting,
        run!(
            [Str(text), Int(start)] => &text[offset(text, *start)?..],
            [Str(text), Int(start), Int(end)] => text.get(offset(text, *start)?..offset(text, *end)?).ok_or(OUTSIDE)?,
        ),
    ),
    function(
        ".replace",
        "string, string, string -> string | string, string, string, int -> string",
        replacing,
        run!([Str(text), Str(old), Str(new), most @ ..] => text.replacen(&**old, new, limit(most)?)),
    ),
    function(
        ".split",
        "string, string -> list(string) | string, string, int -> list(string)",
        |operands| {
            let most = operands
                .get(2)
                .number
                .map_or(operands.size(0), |most| most as u64);
            operands.priced(scaled(operands.size(0), 0.2), most)
        },
        run!([Str(text), Str(separator), most @ ..] => split(text, separator, limit(most)?)),
    ),
    function(
        ".join",
        "list(string) -> string | list(string), string -> string",
        joining,
        run!(|server|
            _ if !server.since(26) => Err::<Value, _>(Stop::Undecidable("`join` fails on some lists in this release"))?,
            [List(list)] => join(&list.items, "")?,
            [List(list), Str(separator)] => join(&list.items, separator)?,
        ),
    ),
];

/// The estimate prices only the method.
pub(super) static GLOBAL_MATCHES: &[Function] = &[function(
    "matches",
    TEST,
    |operands| {
        operands
            .server
            .map_or_else(|| matching(operands), |_| 1)
            .into()
    },
    matches,
)];

pub(super) static JSON_PATCH: &[Function] = &[function(
    "jsonpatch.escapeKey",
    "string -> string",
    reads_first,
    run!([Str(key)] => key.replace("~", "~0").replace("/", "~1")),
)];

const OUTSIDE: &str = "a position is outside its string";

fn reads_second(operands: Operands<'_>) -> Price {
    reading(operands.size(1)).into()
}

fn rewriting(operands: Operands<'_>) -> Price {
    operands.priced(reading(operands.size(0)), operands.size(0))
}

fn matching(operands: Operands<'_>) -> u64 {
    reading(operands.size(0).saturating_add(1)).saturating_mul(scaled(operands.size(1), 0.25))
}

fn finding(operands: Operands<'_>) -> Price {
    operands.priced(matching(operands), operands.size(0))
}

fn replacing(operands: Operands<'_>) -> Price {
    let (text, old, new) = (
        operands.size(0),
        operands.get(1).least_size,
        operands.size(2),
    );
    let size = match old {
        0 => text
            .saturating_add(1)
            .saturating_mul(new)
            .saturating_add(text),
        _ if new <= old => text,
        _ => text.div_ceil(old).saturating_mul(new),
    };
    operands.priced(
        scaled(
            if operands.server.is_some() {
                text
            } else {
                size
            },
            0.2,
        ),
        size,
    )
}

fn joining(operands: Operands<'_>) -> Price {
    let list = operands.get(0);
    let items = list.size.saturating_mul(if operands.server.is_some() {
        list.item_size.unwrap_or(0)
    } else {
        10
    });
    let size = items.saturating_add(list.size.saturating_sub(1).saturating_mul(operands.size(1)));
    operands.priced(reading(size), size)
}

fn matches(arguments: &[Value], _: Server<'_>) -> Outcome {
    let [Str(text), pattern] = arguments else {
        return Err(Stop::Mismatch);
    };
    search(text, pattern, &|regex| regex.is_match(text).into())
}

fn search(text: &str, pattern: &Value, find: &dyn Fn(&Regex) -> Value) -> Outcome {
    let computed;
    let pattern = match pattern {
        Value::Pattern(pattern) => pattern,
        Str(source) => {
            computed = Pattern::new(source).or(Err("a pattern is not valid"))?;
            // Its cost was reckoned from its length, which a count such as `{1000}` belies.
            if computed.states() > 16 * (source.len() as u64 + 1) {
                return Err(Stop::TOO_COSTLY);
            }
            &computed
        }
        _ => return Err(Stop::Mismatch),
    };
    pattern
        .regex_for(text)
        .map(find)
        .ok_or(Stop::Undecidable("its pattern cannot be run on this text"))
}

pub(super) fn texts(texts: &mut dyn Iterator<Item = &str>) -> Value {
    Value::list(texts.map(Value::from).collect())
}

/// An optional last argument that limits a count. A negative one does not.
fn limit(rest: &[Value]) -> Result<usize, Stop> {
    match rest {
        [] => Ok(usize::MAX),
        [Int(most)] => Ok((*most).try_into().unwrap_or(usize::MAX)),
        _ => Err(Stop::Mismatch),
    }
}

/// The byte at which a character starts. The end counts as a position.
fn offset(text: &str, index: i64) -> Result<usize, Stop> {
    let mut offsets = text
        .char_indices()
        .map(|(offset, _)| offset)
        .chain([text.len()]);
    Ok(index
        .try_into()
        .ok()
        .and_then(|index| offsets.nth(index))
        .ok_or(OUTSIDE)?)
}

fn index_of(arguments: &[Value], server: Server<'_>, is_last: bool) -> Outcome {
    let (text, part, start) = match arguments {
        [Str(text), Str(part)] => (text, &**part, if is_last { text.len() } else { 0 }),
        [Str(_), Str(part), Int(index)] if part.is_empty() => return Ok(Int(*index)),
        [Str(text), Str(part), Int(index)] => match offset(text, *index) {
            Ok(start) if start < text.len() => (text, &**part, start),
            _ if *index >= 0 && server.since(32) => return Ok(Int(-1)),
            _ => return Err(OUTSIDE.into()),
        },
        _ => return Err(Stop::Mismatch),
    };
    if text.is_empty() && !part.is_empty() && !server.since(if is_last { 34 } else { 32 }) {
        return Err(OUTSIDE.into());
    }
    let found = if is_last {
        text[..text.floor_char_boundary(start + part.len())].rfind(part)
    } else {
        text[start..].find(part).map(|found| start + found)
    };
    Ok(position(found.map(|found| text[..found].chars().count())).into())
}

fn split(text: &str, separator: &str, most: usize) -> Value {
    if !separator.is_empty() {
        return texts(&mut text.splitn(most, separator));
    }
    let characters = text.char_indices().take(most).enumerate();
    texts(&mut characters.map(|(index, (start, character))| {
        if index + 1 == most {
            &text[start..]
        } else {
            &text[start..start + character.len_utf8()]
        }
    }))
}

fn join(items: &[Value], separator: &str) -> Outcome {
    let texts = items.iter().map(|item| {
        if let Str(text) = item {
            Ok(&**text)
        } else {
            Err(Stop::Mismatch)
        }
    });
    Ok(texts.collect::<Result<Vec<_>, _>>()?.join(separator).into())
}

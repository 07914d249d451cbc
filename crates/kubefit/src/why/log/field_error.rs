//! The server's `path: Type of error: value: reason`.

use std::sync::LazyLock;

use foldhash::HashSet;

const LONGEST_REASON: usize = 240;

/// Whether it is a field's path even without an object named before it, unlike the `error` of `error: Forbidden`.
pub(super) fn is_path(word: &str) -> bool {
    static OUTERMOST: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let kinds = kubefit_api::kinds().iter();
        let fields = kinds.flat_map(|kind| kind.schema.fields);
        fields.map(|field| field.name).collect()
    });
    match word.trim_start_matches('.').split_once(['.', '[']) {
        Some((first, _)) => OUTERMOST.contains(first),
        None => matches!(word, "spec" | "metadata" | "roleRef"),
    }
}

/// Where the reason starts in the text after this type of error. None if the value is cut short.
pub(super) fn reason_start(error_type: &str, text: &str) -> Option<usize> {
    const WITH_VALUE: [&str; 5] = [
        "Invalid value",
        "Unsupported value",
        "Duplicate value",
        "Not found",
        "Too many",
    ];
    let Some(value) = text
        .strip_prefix(':')
        .and_then(|it| it.strip_prefix([' ', '\r', '\n']))
    else {
        return Some(0);
    };
    let has_value = WITH_VALUE.iter().any(|name| error_type.ends_with(name));
    let length = if has_value { value_length(value)? } else { 0 };
    Some(match &value[length..] {
        rest if rest.starts_with([':']) => length + 4,
        _ => length + 2,
    })
    .filter(|start| text.is_char_boundary(*start))
}

/// Quotes inside the value have lost their escapes, so only what follows a quote shows that it is the last.
fn value_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_end = |at: usize| {
        matches!(
            bytes.get(at),
            None | Some(b':' | b',' | b']' | b'\n' | b'"')
        )
    };
    if text.starts_with('"') {
        let last = (1..bytes.len()).find(|at| bytes[*at] == b'"' && is_end(at + 1));
        return last.map(|at| at + 1);
    }
    let mut depth = 0;
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'{' | b'[' | b'(' => depth += 1,
            b'}' | b']' | b')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            // Newer servers leave some values out, and go on with the reason. Go prints `interface {}`.
            b' ' | b'\r' if !text[at..].starts_with(" {}") => return Some(0),
            _ if is_end(at) => return Some(at),
            _ => {}
        }
    }
    None
}

/// The server's own sentence at the start of a text, without its examples or what a logger has put after it.
pub(super) fn reason(text: &str) -> String {
    const ENDS: [&str; 6] = [" (e.g.", " (regex", "; ", " && ", "{\"", " (retried"];
    let mut open = Vec::new();
    let mut end = text.len();
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        if at > LONGEST_REASON {
            let words = text[..at].rsplit_once(' ').map_or("", |(words, _)| words);
            return format!("{words} …");
        }
        // The next line may be something else after all, such as a password.
        if character == '\r' || character == '\n' {
            return format!("{} …", &text[..at]);
        }
        let rest = &text[at..];
        let is_in_word = previous.is_alphabetic() && rest.starts_with("'s ");
        let closes_outer = match character {
            _ if open.last() == Some(&character) => open.pop().is_none(),
            _ if is_in_word || rest.starts_with("'t ") || open.last() == Some(&'\'') => false,
            '[' | '"' | '\'' if character == '[' || matches!(previous, ' ' | '(' | '[' | '=') => {
                open.push(if character == '[' { ']' } else { character });
                false
            }
            ']' | '"' | '\'' => true,
            _ => false,
        };
        if closes_outer || ENDS.iter().any(|end| rest.starts_with(end)) {
            end = at;
            break;
        }
        previous = character;
    }
    text[..end].trim_matches([' ', ',', '*', ':']).to_owned()
}

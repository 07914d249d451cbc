//! Writes JSON values as YAML in short lines, so that findings can point into it and it diffs well.

use std::fmt::Write;

use serde_json::Value;

/// A list or a map goes on one line if it is no longer than this.
const LONGEST_FLOW: usize = 160;

/// A reader looks only so far for the colon after a key.
const LONGEST_KEY: usize = 1000;

/// `value` is a map.
pub(super) fn document(value: &Value) -> String {
    let mut text = String::new();
    // A text that starts with a brace would be taken for JSON.
    block(&mut text, value, 0);
    text
}

/// Writes `key: value` from where the text ends, which is at this depth.
pub(super) fn entry(text: &mut String, key: &str, value: &Value, depth: usize) {
    let (key, indent) = (string(key), "  ".repeat(depth));
    if key.len() > LONGEST_KEY {
        *text += &format!("? {key}\n{indent}:");
    } else {
        *text += &format!("{key}:");
    }
    if let Some(line) = one_line(value) {
        return *text += &format!(" {line}\n");
    }
    let inner = depth + usize::from(value.is_object());
    *text += &format!("\n{}", "  ".repeat(inner));
    block(text, value, inner);
}

/// The first line is indented already.
fn block(text: &mut String, value: &Value, depth: usize) {
    let indent = |index| "  ".repeat(if index == 0 { 0 } else { depth });
    for (index, (key, inner)) in value.as_object().into_iter().flatten().enumerate() {
        *text += &indent(index);
        entry(text, key, inner, depth);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        *text += &(indent(index) + "- ");
        match one_line(item) {
            Some(line) => *text += &(line + "\n"),
            None => block(text, item, depth + 1),
        }
    }
}

fn one_line(value: &Value) -> Option<String> {
    let mut line = String::new();
    let is_nested = value.is_array() || value.is_object();
    flow(
        &mut line,
        value,
        if is_nested { LONGEST_FLOW } else { usize::MAX },
    )?;
    Some(line)
}

/// It gives up as soon as the line is too long, so it never goes far into a large value.
fn flow(line: &mut String, value: &Value, longest: usize) -> Option<()> {
    let comma = |index| if index == 0 { "" } else { ", " };
    match value {
        Value::Array(items) => {
            line.push('[');
            for (index, item) in items.iter().enumerate() {
                *line += comma(index);
                (line.len() <= longest).then(|| flow(line, item, longest))??;
            }
            line.push(']');
        }
        Value::Object(entries) => {
            line.push('{');
            for (index, (key, inner)) in entries.iter().enumerate() {
                *line += &format!("{}{}: ", comma(index), string(key));
                (line.len() <= longest).then(|| flow(line, inner, longest))??;
            }
            line.push('}');
        }
        Value::String(text) if text.len() > longest => return None,
        Value::String(text) => *line += &string(text),
        _ => *line += &value.to_string(),
    }
    (line.len() <= longest).then_some(())
}

fn string(text: &str) -> String {
    const SPECIAL: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
    if text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(is_in_word)
        && !SPECIAL.iter().any(|word| word.eq_ignore_ascii_case(text))
    {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            ' '..='~' => quoted.push(character),
            // Plain ASCII is the same after any shell's redirection.
            '\0'..='\u{ffff}' => drop(write!(quoted, "\\u{:04x}", u32::from(character))),
            _ => drop(write!(quoted, "\\U{:08x}", u32::from(character))),
        }
    }
    quoted + "\""
}

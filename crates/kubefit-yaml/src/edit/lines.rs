//! Lines, columns and comments.

use std::ops::Range;

use super::{Edit, is_alias, members};
use crate::{Node, Sort, Span, Style};

/// How far to look for the line end that tells a file's convention.
const NEARBY: usize = 4096;

/// The line end that the text has around this place.
pub fn line_break(text: &str, at: usize) -> &'static str {
    let window = |range: Range<usize>| &text.as_bytes()[range];
    let after =
        memchr::memchr(b'\n', window(at..text.len().min(at + NEARBY))).map(|offset| at + offset);
    let from = at.saturating_sub(NEARBY);
    let newline =
        after.or_else(|| memchr::memrchr(b'\n', window(from..at)).map(|offset| from + offset));
    if newline.is_some_and(|newline| text[..newline].ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    }
}

/// What stands before a place on its line.
pub(super) fn prefix(text: &str, at: usize) -> &str {
    let start = memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1);
    text[start..at].trim_start_matches('\u{feff}')
}

/// The blanks before a place, if nothing else is before it on its line.
pub(super) fn margin(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n') || before == "\u{feff}")
        .then(|| &text[before.len()..at])
}

/// Where the line ends, before its line break.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\r', b'\n', &text.as_bytes()[at..]).map_or(text.len(), |offset| at + offset)
}

pub(super) fn next_line(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |offset| at + offset + 1)
}

pub(super) fn skip_space(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches([' ', '\t', '\r', '\n']).len()
}

/// Whether a tag, such as `!!str`, comes before a value, and so overrules its quotes.
pub(super) fn has_tag(node: Node<'_>) -> bool {
    let before = &node.source()[..node.span().range().start];
    let words = before
        .trim_end_matches(' ')
        .rsplit([' ', '\n', ':', '[', '{', ','])
        .take(2);
    words
        .take_while(|word| word.starts_with(['!', '&']))
        .any(|word| word.starts_with('!'))
}

/// A part of the text, with the edits in it made.
pub(super) fn edited(text: &str, part: Range<usize>, edits: &[Edit]) -> String {
    let within = |at: usize| at.clamp(part.start, part.end) - part.start;
    let shifted = |span: Span| Span::new(within(span.range().start), within(span.range().end));
    Span::replace_all(
        &text[part.clone()],
        edits
            .iter()
            .map(|(span, new)| (shifted(*span), new.as_str())),
    )
}

/// Moves every line but the first from one margin to another.
pub(super) fn reindented(text: &str, from: &str, to: &str) -> String {
    let mut lines = text.split_inclusive('\n');
    let mut shifted = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        let blanks = line.len() - line.trim_start_matches([' ', '\t']).len();
        if !line.trim_end_matches(['\r', '\n']).is_empty() {
            shifted.push_str(&to[..to.len().saturating_sub(from.len().saturating_sub(blanks))]);
        }
        shifted.push_str(&line[blanks.min(from.len())..]);
    }
    shifted
}

/// The comments in a part of the text that holds these members. `elsewhere` gives the text of a member that is
/// written in another place, whose comments go with it.
pub(super) fn comments<'a>(
    text: &'a str,
    part: Range<usize>,
    inside: &[Node<'a>],
    elsewhere: &dyn Fn(Node<'a>) -> Option<Range<usize>>,
) -> Vec<&'a str> {
    // A `#` starts a comment anywhere but in a scalar.
    let mut opaque = Vec::new();
    let mut pending = inside.to_vec();
    while let Some(node) = pending.pop() {
        opaque.extend(node.holder().map(|entry| entry.key.span().range()));
        let range = node.span().range();
        match elsewhere(node) {
            Some(moved) => opaque.push(moved),
            None if (node.is_map() || node.is_list()) && !is_alias(node) => {
                pending.extend(members(node))
            }
            None if node.style() == Style::Block && !is_alias(node) => {
                opaque.push(line_end(text, range.start).min(range.end)..range.end);
            }
            None => opaque.push(range),
        }
    }
    opaque.sort_on(|range| range.start);
    opaque.push(part.end..part.end);

    let (mut comments, mut at) = (Vec::new(), part.start);
    for range in opaque {
        let gap = text.get(at..range.start.min(part.end)).unwrap_or_default();
        comments.extend(
            gap.lines()
                .filter_map(|line| Some(line[line.find('#')?..].trim_end())),
        );
        at = at.max(range.end);
    }
    comments
}

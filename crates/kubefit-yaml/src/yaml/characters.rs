//! Characters that YAML refuses, and those that cannot be seen.

use super::words::are_ordinary;
use crate::error::Parsed;
use crate::{Error, Problem, Span};

/// Refuses what is not printable. Tells whether the text has line breaks outside ASCII.
pub(super) fn survey(text: &str, start: usize) -> Parsed<bool> {
    let bytes = text.as_bytes();
    let mut has_unicode_breaks = false;
    let mut rest = &bytes[start..];
    while !rest.is_empty() {
        while let Some((word, later)) = rest.split_first_chunk()
            && are_ordinary(*word)
        {
            rest = later;
        }
        let first = bytes.len() - rest.len();
        rest = rest.get(8..).unwrap_or_default();
        for at in first..bytes.len() - rest.len() {
            match bytes[at..] {
                [b'\t' | b'\n' | b'\r', ..] => {}
                [0xC2, 0x85, ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..] => has_unicode_breaks = true,
                [..b' ' | 0x7F, ..] | [0xC2, ..0xA0, ..] | [0xEF, 0xBF, 0xBE | 0xBF, ..] => {
                    return Error::new(
                        explain_unprintable(&text[start..]),
                        Span::character(text, at),
                    )
                    .raise();
                }
                _ => {}
            }
        }
    }
    Ok(has_unicode_breaks)
}

fn explain_unprintable(text: &str) -> Problem {
    let sample: Vec<char> = text.chars().take(512).collect();
    let is_half_of_ascii = |pair: &&[char]| (pair[0] == '\0') != (pair[1] == '\0');
    let is_junk =
        |c: &&char| **c == '\u{fffd}' || (c.is_control() && !c.is_whitespace() && **c != '\u{1b}');
    if sample.len() >= 4
        && sample.chunks_exact(2).filter(is_half_of_ascii).count() * 2 > sample.len() * 3 / 4
    {
        Problem::Utf16
    } else if sample.iter().filter(is_junk).count() * 10 > sample.len().max(10) {
        Problem::Binary
    } else {
        Problem::ControlCharacter
    }
}

/// Names the true cause of an error in the layout, if its lines hold a character that only looks harmless.
pub(super) fn blame_invisible(text: &str, start: usize, error: Error) -> Error {
    use Problem::*;
    let is_about_layout = matches!(
        error.problem,
        Misaligned
            | KeyInsideValue
            | ExpectedColon
            | ExpectedSpaceAfterColon
            | ExpectedDash
            | ItemAmongKeys
    );
    let places = [Some(error.span), error.related.map(|(span, _)| span)];
    let mut lines = places
        .into_iter()
        .flatten()
        .filter(|_| is_about_layout)
        .map(|span| {
            let at = span.range().start;
            let line_start = text[start..at]
                .rfind('\n')
                .map_or(start, |newline| start + newline + 1);
            line_start
                ..text[at..]
                    .find('\n')
                    .map_or(text.len(), |newline| at + newline)
        });
    let culprit = lines.find_map(|line| {
        text[line.clone()]
            .char_indices()
            .find_map(|(offset, character)| {
                let at = line.start + offset;
                let problem = match character {
                    '\u{feff}' => ByteOrderMark,
                    '\u{85}' | '\u{2028}' | '\u{2029}' => UnicodeLineBreak,
                    '\u{a0}' if at == start || text[..at].ends_with([' ', '\n', ':', '-']) => {
                        NonBreakingSpace
                    }
                    _ => return None,
                };
                Some(Error::new(problem, Span::character(text, at)))
            })
    });
    culprit.unwrap_or(error)
}

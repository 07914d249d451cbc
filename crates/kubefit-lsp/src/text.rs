//! Positions and differences in a text, in the protocol's terms.

use kubefit::PositionIndex;
use kubefit_yaml::Span;
use lsp_types::{Position, Range, TextEdit};

pub fn to_range(range: kubefit::Range) -> Range {
    let position = |it: kubefit::Position| {
        Position::new(it.line.saturating_sub(1), it.column.saturating_sub(1))
    };
    Range::new(position(range.start), position(range.end))
}

pub fn range_of(text: &str, span: Span) -> Range {
    to_range(PositionIndex::new(text).range(span))
}

/// A position past the end of its line or of the text counts as that end.
pub fn byte_at(text: &str, position: Position) -> usize {
    let mut rest = text;
    for _ in 0..position.line {
        let Some(end) = rest.find(['\r', '\n']) else {
            return text.len();
        };
        rest = rest[end..].strip_prefix("\r\n").unwrap_or(&rest[end + 1..]);
    }
    let mut units = 0;
    let before = rest.chars().take_while(|character| {
        units += character.len_utf16() as u32;
        units <= position.character && !matches!(character, '\r' | '\n')
    });
    text.len() - rest.len() + before.map(char::len_utf8).sum::<usize>()
}

/// In UTF-16 units, as the engine takes it.
pub fn offset_at(text: &str, position: Position) -> u32 {
    text[..byte_at(text, position)].encode_utf16().count() as u32
}

/// The lines from the first in which two texts differ to the last.
pub struct Difference {
    /// How many lines are before them.
    start: u32,
    old: Span,
    new: Span,
    old_lines: u32,
    new_lines: u32,
}

impl Difference {
    pub fn between(old: &str, new: &str) -> Self {
        let lines = |text| str::split_inclusive(text, '\n');
        let (mut start, mut head) = (0, 0);
        for (line, _) in lines(old).zip(lines(new)).take_while(|(a, b)| a == b) {
            (start, head) = (start + 1, head + line.len());
        }
        let from_end = lines(&old[head..]).rev().zip(lines(&new[head..]).rev());
        let tail: usize = from_end
            .take_while(|(a, b)| a == b)
            .map(|(line, _)| line.len())
            .sum();
        Self {
            start,
            old: Span::new(head, old.len() - tail),
            new: Span::new(head, new.len() - tail),
            old_lines: lines(&old[head..old.len() - tail]).count() as u32,
            new_lines: lines(&new[head..new.len() - tail]).count() as u32,
        }
    }

    /// Moves a range's lines to where they are in the new text. False if one of them has changed.
    pub fn carry(&self, range: &mut kubefit::Range) -> bool {
        if range.start.line > self.start + self.old_lines {
            for position in [&mut range.start, &mut range.end] {
                position.line = position.line - self.old_lines + self.new_lines;
            }
            return true;
        }
        range.end.line <= self.start
    }
}

/// One edit, which leaves the cursor and marks on the other lines alone.
pub fn edit_between(old: &str, new: &str) -> TextEdit {
    let difference = Difference::between(old, new);
    TextEdit::new(
        range_of(old, difference.old),
        new[difference.new.range()].to_owned(),
    )
}

/// Goes by the text, since a half-typed manifest holds no object.
pub fn resembles_manifest(text: &str) -> bool {
    let is_key = |(at, key): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + key.len()..]);
        let is_quoted = before.ends_with('"');
        let before = before.strip_suffix('"').unwrap_or(before);
        let line_end = if is_quoted {
            before.trim_end_matches([' ', '\t'])
        } else {
            before
        };
        after.trim_start_matches(['"', ' ']).starts_with(':')
            && (line_end.is_empty()
                || line_end.ends_with(['\n', '\u{feff}'])
                || before.trim_end().ends_with(['{', ',']))
    };
    let keys = ["apiVersion", "kind", "metadata"].into_iter();
    keys.filter(|key| text.match_indices(key).any(is_key))
        .take(2)
        .count()
        == 2
}

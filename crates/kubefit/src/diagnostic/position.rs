//! Byte offsets as editors and JavaScript count them.

use kubefit_yaml::Span;
use serde::{Deserialize, Serialize};

/// A place in a file. `column` and `offset` count UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
    /// From 0.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// The positions of every so many bytes, so that a look-up costs the same in any file, even one of a single line.
pub struct PositionIndex<'a> {
    bytes: &'a [u8],
    checkpoints: Vec<Position>,
}

const STRIDE: usize = 256;

impl<'a> PositionIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut checkpoints = vec![Position {
            line: 1,
            column: 1,
            offset: 0,
        }];
        for (index, start) in (0..text.len()).step_by(STRIDE).enumerate() {
            let rest = &text.as_bytes()[start..];
            checkpoints.push(advance(checkpoints[index], rest, STRIDE.min(rest.len())));
        }
        Self {
            bytes: text.as_bytes(),
            checkpoints,
        }
    }

    pub fn range(&self, span: Span) -> Range {
        Range {
            start: self.position(span.range().start),
            end: self.position(span.range().end),
        }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.bytes.len());
        advance(
            self.checkpoints[offset / STRIDE],
            &self.bytes[offset - offset % STRIDE..],
            offset % STRIDE,
        )
    }

    /// The way back. None if the text has no such position.
    pub fn byte_at(&self, wanted: Position) -> Option<usize> {
        let passed = self
            .checkpoints
            .partition_point(|it| it.offset < wanted.offset);
        let start = passed.saturating_sub(1) * STRIDE;
        let starts_character = |at: &usize| !matches!(self.bytes.get(*at), Some(0x80..=0xBF));
        (start..=self.bytes.len())
            .filter(starts_character)
            .map(|at| (at, self.position(at)))
            .find(|(_, position)| position.offset >= wanted.offset)
            .and_then(|(at, position)| (position == wanted).then_some(at))
    }
}

/// Whether the text starts with a carriage return that ends a line by itself, as it does in YAML and in editors.
pub(crate) fn starts_with_lone_return(text: &[u8]) -> bool {
    text.starts_with(b"\r") && !text.starts_with(b"\r\n") && !text.starts_with(b"\r\r\n")
}

/// Moves over the first `length` bytes of `rest`.
fn advance(mut position: Position, rest: &[u8], length: usize) -> Position {
    let bytes = &rest[..length];
    let is_lone_return = |at: usize| starts_with_lone_return(&rest[at..]);
    // Nearly all text is ASCII, whose lines can be counted many bytes at a time.
    if bytes.is_ascii() && !memchr::memchr_iter(b'\r', bytes).any(is_lone_return) {
        let last_line = bytes
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map(|end| bytes.len() - end);
        return Position {
            line: position.line + memchr::memchr_iter(b'\n', bytes).count() as u32,
            column: last_line.map_or(position.column + bytes.len() as u32, |column| column as u32),
            offset: position.offset + bytes.len() as u32,
        };
    }
    for (at, &byte) in bytes.iter().enumerate() {
        let units = match byte {
            0x80..=0xBF => 0, // continues a character
            0xF0.. => 2,      // starts one that takes a surrogate pair
            _ => 1,
        };
        position.offset += units;
        position.column += units;
        if byte == b'\n' || is_lone_return(at) {
            position.line += 1;
            position.column = 1;
        }
    }
    position
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_javascript_does() {
        let text = "a: é😀 x\r\n".repeat(100);
        let index = PositionIndex::new(&text);
        for (line, (start, _)) in (1..).zip(text.match_indices('x')) {
            assert_eq!(
                index.position(start),
                Position {
                    line,
                    column: 8,
                    offset: (line - 1) * 10 + 7
                }
            );
        }
        assert_eq!(
            index.position(text.len()),
            Position {
                line: 101,
                column: 1,
                offset: 1000
            }
        );
    }

    #[test]
    fn counts_each_sort_of_line_end_once_and_finds_the_way_back() {
        for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = format!("a: b{line_end}😀 é{line_end}").repeat(100);
            let index = PositionIndex::new(&text);
            assert_eq!(index.position(text.len()).line, 201);
            for (at, _) in text.char_indices() {
                assert_eq!(index.byte_at(index.position(at)), Some(at));
            }
        }
    }

    #[test]
    fn counts_ascii_across_checkpoints() {
        let text = format!("{}\n", "a".repeat(599)).repeat(3);
        let index = PositionIndex::new(&text);
        for offset in 0..=text.len() as u32 {
            assert_eq!(
                index.position(offset as usize),
                Position {
                    line: offset / 600 + 1,
                    column: offset % 600 + 1,
                    offset
                }
            );
        }
    }
}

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
pub(crate) struct PositionIndex<'a> {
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
        for (index, chunk) in text.as_bytes().chunks(STRIDE).enumerate() {
            checkpoints.push(advance(checkpoints[index], chunk));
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
            &self.bytes[offset - offset % STRIDE..offset],
        )
    }
}

fn advance(mut position: Position, bytes: &[u8]) -> Position {
    // Nearly all text is ASCII, whose lines can be counted many bytes at a time.
    if bytes.is_ascii() {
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
    for &byte in bytes {
        let units = match byte {
            0x80..=0xBF => 0, // continues a character
            0xF0.. => 2,      // starts one that takes a surrogate pair
            _ => 1,
        };
        position.offset += units;
        position.column += units;
        if byte == b'\n' {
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

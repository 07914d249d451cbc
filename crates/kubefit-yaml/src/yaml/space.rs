//! What lies between values: blanks, line breaks, comments and document markers.

use super::{OUTSIDE, Parser};
use crate::Problem;
use crate::error::Parsed;

impl Parser<'_, '_> {
    /// Zero past the end. The text itself has been found to hold none.
    #[inline(always)]
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline(always)]
    pub(super) fn column(&self) -> isize {
        (self.at - self.line_start) as isize
    }

    /// The length of the line break here, or zero.
    #[inline]
    pub(super) fn break_length(&self, at: usize) -> usize {
        match self.byte(at) {
            b'\n' => 1,
            b'\r' | 0xC2 | 0xE2 => match self.text.as_bytes()[at..] {
                // kubectl drops one carriage return before its parser gets the line.
                [b'\r', b'\r', b'\n', ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..] => 3,
                [b'\r', b'\n', ..] | [0xC2, 0x85, ..] => 2,
                [b'\r', ..] => 1,
                _ => 0,
            },
            _ => 0,
        }
    }

    /// Whether a blank, a line break or the end is here.
    #[inline]
    pub(super) fn is_separation(&self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\t' | 0) || self.break_length(at) > 0
    }

    /// Whether the parser is at this character, standing alone.
    #[inline]
    pub(super) fn is_at_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && self.is_separation(self.at + 1)
    }

    pub(super) fn is_at_marker(&self, marker: &[u8; 3]) -> bool {
        self.at == self.line_start
            && self.text.as_bytes()[self.at..].starts_with(marker)
            && self.is_separation(self.at + 3)
    }

    #[inline]
    pub(super) fn is_at_end_or_marker(&self) -> bool {
        match self.peek() {
            0 => true,
            b'-' => self.is_at_marker(b"---"),
            b'.' => self.is_at_marker(b"..."),
            _ => false,
        }
    }

    pub(super) fn is_at_directive(&self) -> bool {
        if self.at != self.line_start || self.peek() != b'%' {
            return false;
        }
        let mut words = self.text[self.at..self.line_end(self.at)].split_ascii_whitespace();
        match (words.next(), words.next(), words.next()) {
            (Some("%YAML"), Some(version), _) => {
                matches!(version.as_bytes(), [b'0'..=b'9', b'.', b'0'..=b'9'])
            }
            (Some("%TAG"), Some(handle), Some(_)) => {
                handle.starts_with('!') && handle.ends_with('!')
            }
            _ => false,
        }
    }

    pub(super) fn line_end(&self, from: usize) -> usize {
        let end = if self.has_unicode_breaks {
            (from..self.text.len()).find(|&at| self.break_length(at) > 0)
        } else {
            memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[from..]).map(|length| from + length)
        };
        end.unwrap_or(self.text.len())
    }

    #[inline]
    pub(super) fn skip_blanks(&mut self) {
        while matches!(self.peek(), b' ' | b'\t') {
            self.at += 1;
        }
    }

    /// Counts eight at a time, since indentation is much of a manifest.
    #[inline]
    pub(super) fn skip_spaces(&mut self) {
        while let Some(bytes) = self.text.as_bytes()[self.at..].first_chunk::<8>() {
            let spaces =
                (u64::from_le_bytes(*bytes) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() / 8;
            self.at += spaces as usize;
            if spaces < 8 {
                return;
            }
        }
        while self.peek() == b' ' {
            self.at += 1;
        }
    }

    /// Passes a line break, and gives what it stands for in a string.
    #[inline]
    pub(super) fn take_break(&mut self) -> Option<char> {
        let character = match (self.break_length(self.at), self.peek()) {
            (0, _) => return None,
            (_, 0xE2) => self.text[self.at..].chars().next()?,
            _ => '\n',
        };
        self.at += self.break_length(self.at);
        self.line_start = self.at;
        Some(character)
    }

    /// Moves to the next thing outside brackets, and gives its column.
    #[inline]
    pub(super) fn next_column(&mut self) -> Parsed<isize> {
        loop {
            match self.peek() {
                b' ' => self.skip_spaces(),
                b'\t' if self.may_start_block => return self.fail(Problem::Tab),
                b'\t' => self.at += 1,
                b'#' => self.at = self.line_end(self.at),
                b'\n' | b'\r' | 0xC2 | 0xE2 if self.take_break().is_some() => {
                    self.may_start_block = true
                }
                0 | b'-' | b'.' | b'%' if self.is_at_end_or_marker() || self.is_at_directive() => {
                    return Ok(OUTSIDE);
                }
                _ => return Ok(self.column()),
            }
        }
    }

    /// Moves to the next thing inside brackets, where neither tabs nor indentation matter.
    pub(super) fn skip_flow_space(&mut self) {
        loop {
            self.skip_blanks();
            if self.peek() == b'#' {
                self.at = self.line_end(self.at);
            }
            if self.take_break().is_none() {
                return;
            }
        }
    }

    /// Decodes the line breaks between two lines of a scalar: one is a space, and each further one is itself.
    pub(super) fn push_folded(&mut self, from: usize, to: usize) {
        let (at, line_start) = (self.at, self.line_start);
        self.at = from;
        self.skip_blanks();
        let start = self.builder.decoded.len();
        let first = self.take_break();
        self.builder
            .decoded
            .extend(first.filter(|first| *first != '\n'));
        self.push_breaks_until(to);
        if self.builder.decoded.len() == start {
            self.builder.decoded.push(' ');
        }
        (self.at, self.line_start) = (at, line_start);
    }

    /// Decodes the line breaks, and drops the blanks, of the white space up to an offset.
    pub(super) fn push_breaks_until(&mut self, end: usize) {
        while self.at < end {
            match self.take_break() {
                Some(character) => self.builder.decoded.push(character),
                None => self.at += 1,
            }
        }
    }
}

//! Scalars in single or double quotes.

use super::Parser;
use super::words::find_stop;
use crate::error::Parsed;
use crate::tree::{Content, Slot};
use crate::{Error, Problem, Span, Style};

impl Parser<'_, '_> {
    pub(super) fn quoted(&mut self) -> Parsed<Slot> {
        let (start, quote) = (self.at, self.peek());
        let (style, escape) = if quote == b'"' {
            (Style::DoubleQuoted, b'\\')
        } else {
            (Style::SingleQuoted, quote)
        };
        let decoded_start = self.builder.decoded.len();
        self.at += 1;
        let content = loop {
            let run = self.at;
            self.skip_quoted_text(quote, escape);
            let text = &self.text[run..self.at];
            let is_escape =
                self.peek() == escape && (escape != quote || self.byte(self.at + 1) == quote);
            if is_escape {
                self.builder.decoded.push_str(text);
                self.escape()?;
            } else if self.peek() != quote {
                self.builder.decoded.push_str(text.trim_ascii_end());
                let line_end = self.at;
                self.skip_empty_lines();
                self.push_folded(line_end, self.at);
            } else if run == start + 1 {
                break Content::Source(Span::new(run, self.at));
            } else {
                self.builder.decoded.push_str(text);
                break self.builder.decoded_since(decoded_start);
            }
            if self.is_at_end_or_marker() {
                return Error::new(Problem::UnclosedQuote, Span::new(start, start + 1)).raise();
            }
        };
        self.at += 1;
        Ok(Slot::new(Span::new(start, self.at), content, style))
    }

    /// Moves to the next quote, escape or line break.
    fn skip_quoted_text(&mut self, quote: u8, escape: u8) {
        loop {
            self.at = find_stop(self.text.as_bytes(), self.at, [quote, escape], b' ');
            if (self.peek().is_ascii() && self.peek() != b'\t') || self.break_length(self.at) > 0 {
                return;
            }
            self.at += 1;
        }
    }

    fn skip_empty_lines(&mut self) {
        while self.take_break().is_some() {
            self.skip_blanks();
        }
    }

    /// Decodes `''`, or what starts with a backslash.
    fn escape(&mut self) -> Parsed<()> {
        let start = self.at;
        self.at += 1;
        if self.take_break().is_some() {
            self.skip_blanks();
            while let Some(empty_line) = self.take_break() {
                self.builder.decoded.push(empty_line);
                self.skip_blanks();
            }
            return Ok(());
        }
        let span = Span {
            start: start as u32,
            ..Span::character(self.text, self.at)
        };
        let character = match self.peek() {
            0 => return Ok(()),
            same @ (b' ' | b'\t' | b'"' | b'\'' | b'\\') => char::from(same),
            b'0' => '\0',
            b'a' => '\u{7}',
            b'b' => '\u{8}',
            b't' => '\t',
            b'n' => '\n',
            b'v' => '\u{b}',
            b'f' => '\u{c}',
            b'r' => '\r',
            b'e' => '\u{1b}',
            b'N' => '\u{85}',
            b'_' => '\u{a0}',
            b'L' => '\u{2028}',
            b'P' => '\u{2029}',
            b'x' => self.code_escape(2, span)?,
            b'u' => self.code_escape(4, span)?,
            b'U' => self.code_escape(8, span)?,
            _ => return Error::new(Problem::UnknownEscape, span).raise(),
        };
        self.at += 1;
        self.builder.decoded.push(character);
        Ok(())
    }

    fn code_escape(&mut self, length: usize, span: Span) -> Parsed<char> {
        let digits = self
            .text
            .get(self.at + 1..=self.at + length)
            .filter(|digits| !digits.starts_with('+'));
        let character =
            digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        self.at += length;
        character.ok_or_else(|| Box::new(Error::new(Problem::BadCodeEscape, span)))
    }
}

//! Scalars without quotes.

use super::Parser;
use crate::error::Parsed;
use crate::scalar::Scalar;
use crate::tree::{Content, Slot};
use crate::{Problem, Span, Style};

const MAY_END: u8 = 1;
const ENDS_IN_FLOW: u8 = 2;
const IS_INDICATOR: u8 = 4;

/// What each byte means to a plain scalar.
static CLASSES: [u8; 256] = {
    let sets: [(u8, &[u8]); 3] = [
        (MAY_END, b":#\r\n\xC2\xE2"),
        (ENDS_IN_FLOW, b",?[]{}"),
        (IS_INDICATOR, b"\0-?:,[]{}#&*!|>'\"%@`"),
    ];
    let mut classes = [0; 256];
    let mut set = 0;
    while set < sets.len() {
        let (class, mut bytes) = sets[set];
        while let [byte, rest @ ..] = bytes {
            classes[*byte as usize] |= class;
            bytes = rest;
        }
        set += 1;
    }
    classes
};

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn is_at_plain(&self, in_flow: bool) -> bool {
        let first = self.peek();
        CLASSES[usize::from(first)] & IS_INDICATOR == 0
            || ((first == b'-' || (!in_flow && matches!(first, b'?' | b':')))
                && !self.is_separation(self.at + 1))
    }

    /// A scalar that has to end on its line.
    #[inline]
    pub(super) fn plain_key(&mut self) -> Slot {
        let start = self.at;
        let end = self.plain_line(false);
        self.resolve(Span::new(start, end))
    }

    /// If the scalar ends its line, the parser is left at the next thing, since it had to look at that.
    #[inline]
    pub(super) fn plain(&mut self, indent: isize, in_flow: bool) -> Parsed<Slot> {
        let start = self.at;
        let first_end = self.plain_line(in_flow);
        let (mut end, decoded_start) = (first_end, self.builder.decoded.len());
        while self.plain_may_go_on(indent, in_flow)? {
            let line = self.at;
            let line_end = self.plain_line(in_flow);
            if line_end == line {
                break;
            }
            if end == first_end {
                self.builder.decoded.push_str(&self.text[start..end]);
            }
            self.push_folded(end, line);
            self.builder.decoded.push_str(&self.text[line..line_end]);
            end = line_end;
            self.may_start_block = false;
        }
        let span = Span::new(start, end);
        Ok(if end == first_end {
            self.resolve(span)
        } else {
            Slot::new(
                span,
                self.builder.decoded_since(decoded_start),
                Style::Plain,
            )
        })
    }

    #[inline(always)]
    pub(super) fn resolve(&mut self, span: Span) -> Slot {
        let text = &self.text[span.range()];
        self.last_scalar = match Scalar::of(text) {
            // YAML 1.2 has only `true` and `false`, and the other words for them are all shorter.
            Scalar::Bool(_) if self.builder.is_yaml_1_2 && text.len() < "true".len() => {
                Scalar::Text
            }
            scalar => scalar,
        };
        Slot::new(
            span,
            self.last_scalar.content().unwrap_or(Content::Source(span)),
            Style::Plain,
        )
    }

    /// Moves to what stops the scalar on this line, and gives the end of its text.
    #[inline]
    fn plain_line(&mut self, in_flow: bool) -> usize {
        let stops = if in_flow {
            MAY_END | ENDS_IN_FLOW
        } else {
            MAY_END
        };
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let mut at = start;
        loop {
            let rest = &bytes[at..];
            at += rest
                .iter()
                .position(|byte| CLASSES[usize::from(*byte)] & stops != 0)
                .unwrap_or(rest.len());
            let is_end = match self.byte(at) {
                b':' => self.is_separation(at + 1),
                b'#' => at == start || matches!(bytes[at - 1], b' ' | b'\t'),
                0xC2 | 0xE2 => self.break_length(at) > 0,
                _ => true,
            };
            if is_end {
                self.at = at;
                return start + bytes[start..at].trim_ascii_end().len();
            }
            at += 1;
        }
    }

    /// Passes the line breaks here, if any, and tells whether the next line is placed to continue the scalar.
    #[inline]
    fn plain_may_go_on(&mut self, indent: isize, in_flow: bool) -> Parsed<bool> {
        let start = self.at;
        while self.take_break().is_some() {
            self.may_start_block = true;
            self.skip_spaces();
            if self.peek() == b'\t' && self.column() <= indent {
                return self.fail(Problem::Tab);
            }
            self.skip_blanks();
        }
        Ok(self.at > start && (in_flow || self.column() > indent) && !self.is_at_end_or_marker())
    }
}

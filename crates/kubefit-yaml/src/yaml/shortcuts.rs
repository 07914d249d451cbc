//! Quick ways through the lines that make up most of a manifest: `key:`, `key: value` and `- value`.
//!
//! Each leaves the parser as the general way would, or else gives up without a trace.

use super::words::find_stop;
use super::{LONGEST_KEY, Parser};
use crate::Span;
use crate::scalar::Scalar;

const STOPS: [u8; 2] = [b':', b'#'];

impl Parser<'_, '_> {
    /// The key here, if it is one word that means itself and has its colon right behind it.
    #[inline(always)]
    pub(super) fn simple_key(&self) -> Option<Span> {
        if !self.peek().is_ascii_alphabetic() {
            return None;
        }
        let bytes = self.text.as_bytes();
        let end = find_stop(bytes, self.at, STOPS, b' ' + 1);
        let is_key = self.byte(end) == b':' && matches!(self.byte(end + 1), b' ' | b'\n' | b'\r');
        (is_key && end - self.at <= LONGEST_KEY && !Scalar::is_word(&bytes[self.at..end]))
            .then(|| Span::new(self.at, end))
    }

    /// Passes a space and an unquoted value that ends with its line, up to the first thing on the next line.
    #[inline(always)]
    pub(super) fn simple_value(&mut self, indent: isize) -> Option<Span> {
        let (before, start) = (self.at, self.at + 1);
        if self.peek() != b' '
            || !(self.byte(start).is_ascii_alphanumeric() || self.byte(start) == b'/')
        {
            return None;
        }
        let mut end = find_stop(self.text.as_bytes(), start, STOPS, b' ');
        while self.byte(end) == b':' && self.byte(end + 1).is_ascii_graphic() {
            end = find_stop(self.text.as_bytes(), end + 1, STOPS, b' ');
        }
        let line_feed = end + usize::from(self.byte(end) == b'\r');
        if self.byte(line_feed) != b'\n' || self.byte(end - 1) == b' ' {
            return None;
        }
        self.at = line_feed + 1;
        self.skip_spaces();
        if (self.at - line_feed - 1) as isize > indent
            || !(self.peek().is_ascii_graphic() || self.peek() == 0)
        {
            self.at = before;
            return None;
        }
        (self.line_start, self.may_start_block) = (line_feed + 1, true);
        Some(Span::new(start, end))
    }
}

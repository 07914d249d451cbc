use std::ops::Range;

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The reader refuses texts whose offsets would not fit in 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    /// The character that starts at `at`. Empty at the end of a line or of the text.
    pub(crate) fn character(text: &str, at: usize) -> Self {
        let character = text
            .get(at..)
            .and_then(|rest| rest.chars().next())
            .filter(|c| !matches!(c, '\r' | '\n'));
        Self::new(at, at + character.map_or(0, char::len_utf8))
    }

    /// From `at` to the last visible character of its line.
    pub fn rest_of_line(text: &str, at: usize) -> Self {
        let rest = text.get(at..).unwrap_or_default();
        let line = &rest[..memchr::memchr2(b'\r', b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        Self::new(at, at + line.trim_end().len())
    }

    /// The text with each span replaced. The spans are in order and do not overlap.
    pub fn replace_all<'a>(text: &str, edits: impl IntoIterator<Item = (Self, &'a str)>) -> String {
        let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
        for (span, replacement) in edits {
            edited.push_str(text.get(done..span.range().start).unwrap_or_default());
            edited.push_str(replacement);
            done = done.max(span.range().end);
        }
        edited + &text[done..]
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

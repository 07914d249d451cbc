//! Maps and lists that are laid out by indentation.

use super::properties::Properties;
use super::{Parser, empty};
use crate::error::Parsed;
use crate::tree::{Content, Slot};
use crate::{Error, Problem, Span, Style};

impl Parser<'_, '_> {
    /// The value after a `:`, `-` or `?`. In a map, a list may stand in the same column as its key.
    pub(super) fn block_value(&mut self, indent: isize, in_map: bool) -> Parsed<Slot> {
        // An anchor or a tag at the end of a line belongs to whatever starts on the next.
        let mut outer = Properties::default();
        let mut end = self.at;
        let node = loop {
            let column = self.next_column()?;
            let is_inside = column > indent;
            match self.peek() {
                _ if column < indent || (column == indent && indent < 0) => break empty(end),
                b'|' | b'>' => break self.block_scalar(indent)?,
                b'-' if (is_inside || in_map) && self.is_separation(self.at + 1) => {
                    break self.block_list(!is_inside)?;
                }
                _ if !is_inside => break empty(end),
                b'?' if self.is_separation(self.at + 1) => break self.block_map(self.at, None)?,
                _ if self.may_start_block && self.simple_key().is_some() => {
                    break self.block_map(self.at, None)?;
                }
                _ => {}
            }
            let (start, may_be_key) = (self.at, self.may_start_block);
            self.may_start_block = false;
            let mut own = Properties::default();
            if matches!(self.peek(), b'&' | b'!') {
                end = self.line_properties(&mut own)?;
                if matches!(self.peek(), b'#' | b'|' | b'>') || self.is_separation(self.at) {
                    outer = self.combine(outer, own)?;
                    continue;
                }
            }
            let node = self.line_node(indent, &own, end)?;
            if self.may_start_block || !self.is_at_colon() {
                outer = self.combine(outer, own)?;
                break node;
            }
            if !may_be_key || self.line_start > start {
                return self.misplaced_colon(node);
            }
            let key = self.apply(own, node)?;
            break self.block_map(start, Some(key))?;
        };
        self.apply(outer, node)
    }

    /// What can be a key: anything but a block. `properties_end` is its place if it has only properties.
    #[inline]
    fn line_node(
        &mut self,
        indent: isize,
        properties: &Properties,
        properties_end: usize,
    ) -> Parsed<Slot> {
        if self.is_at_plain(false) {
            return self.plain(indent, false);
        }
        let node = match self.peek() {
            b':' | b',' | b']' | b'}' if properties.is_some() => return Ok(empty(properties_end)),
            b':' => return self.fail(Problem::NullKey),
            b'-' | b'?' => return self.fail(Problem::ItemAfterKey),
            _ => self.delimited_node(indent)?,
        };
        self.may_start_block = false;
        Ok(node)
    }

    #[inline]
    fn is_at_colon(&mut self) -> bool {
        self.skip_blanks();
        self.is_at_indicator(b':')
    }

    /// `first_key` is there if it had to be read to see that this is a map.
    fn block_map(&mut self, start: usize, mut first_key: Option<Slot>) -> Parsed<Slot> {
        if first_key.is_none() && !self.may_start_block {
            return self.fail(Problem::ItemAfterKey);
        }
        let indent = (start - self.line_start) as isize;
        let open = self.builder.open(start)?;
        loop {
            self.block_entry(indent, first_key.take().map(|key| (start, key)))?;
            if !self.has_next_entry(indent)? {
                return self
                    .builder
                    .close_map(open, self.builder.last_end(), Style::Block);
            }
        }
    }

    /// Adds a key and its value. `read_key` is the key and its start, if it has been read already.
    #[inline(always)]
    fn block_entry(&mut self, indent: isize, read_key: Option<(usize, Slot)>) -> Parsed<()> {
        if let Some((start, key)) = read_key {
            self.pass_colon(start, key)?;
        } else if let Some(span) = self.simple_key() {
            self.builder
                .push(Slot::new(span, Content::Source(span), Style::Plain))?;
            (self.at, self.may_start_block) = (span.range().end + 1, false);
        } else if self.is_at_indicator(b'?') {
            return self.explicit_entry(indent);
        } else {
            let (start, key) = (self.at, self.later_key(indent)?);
            self.pass_colon(start, key)?;
        }
        self.push_block_value(indent, true)
    }

    /// Adds the key that starts at `start`, and whose colon the parser is at.
    fn pass_colon(&mut self, start: usize, key: Slot) -> Parsed<()> {
        self.check_key_length(start)?;
        self.at += 1;
        self.push_key(key)
    }

    fn push_block_value(&mut self, indent: isize, in_map: bool) -> Parsed<()> {
        if let Some(span) = self.simple_value(indent) {
            let value = self.resolve(span);
            return self.push_value(value);
        }
        let value = self.block_value(indent, in_map)?;
        self.push_value(value)
    }

    /// Reads a key up to its colon.
    #[inline]
    fn later_key(&mut self, indent: isize) -> Parsed<Slot> {
        let start = self.at;
        self.may_start_block = false;
        let key = if self.is_at_plain(false) {
            self.plain_key()
        } else {
            self.unusual_key(indent)?
        };
        if self.line_start <= start && self.is_at_colon() {
            return Ok(key);
        }
        let line = Span::rest_of_line(self.text, start);
        let first_word = self.text[line.range()]
            .split(' ')
            .next()
            .unwrap_or_default();
        let lacks_space =
            key.style == Style::Plain && first_word.contains(':') && !first_word.contains("://");
        Error::new(
            if lacks_space {
                Problem::ExpectedSpaceAfterColon
            } else {
                Problem::ExpectedColon
            },
            line,
        )
        .raise()
    }

    fn unusual_key(&mut self, indent: isize) -> Parsed<Slot> {
        match self.peek() {
            b'-' => return self.fail_line(Problem::ItemAmongKeys),
            b'|' | b'>' | b',' | b']' | b'}' => return self.fail(Problem::ExpectedKey),
            _ => {}
        }
        let mut properties = Properties::default();
        let end = self.line_properties(&mut properties)?;
        let key = if self.peek() == b'#' || self.is_separation(self.at) {
            empty(end)
        } else {
            self.line_node(indent, &properties, end)?
        };
        self.apply(properties, key)
    }

    /// Reads `? key` and `: value`. Adds both.
    fn explicit_entry(&mut self, indent: isize) -> Parsed<()> {
        self.at += 1;
        let key = self.block_value(indent, true)?;
        self.push_key(key)?;
        if self.next_column()? == indent && self.may_start_block && self.is_at_indicator(b':') {
            self.at += 1;
            return self.push_block_value(indent, true);
        }
        self.push_value(empty(key.span.range().end))
    }

    fn block_list(&mut self, is_among_keys: bool) -> Parsed<Slot> {
        if !self.may_start_block {
            return self.fail(Problem::ItemAfterKey);
        }
        let indent = self.column();
        let open = self.builder.open(self.at)?;
        loop {
            self.at += 1;
            self.push_block_value(indent, false)?;
            let goes_on = self.has_next_entry(indent)?;
            if goes_on && self.is_at_indicator(b'-') {
                continue;
            }
            if goes_on && !is_among_keys {
                let error = Error::new(
                    Problem::ExpectedDash,
                    Span::rest_of_line(self.text, self.at),
                );
                return error
                    .related(
                        Span::character(self.text, open.start),
                        "the list starts here",
                    )
                    .raise();
            }
            return Ok(self
                .builder
                .close_list(open, self.builder.last_end(), Style::Block));
        }
    }

    /// Moves past a value, and tells whether something else stands in its collection's column.
    #[inline(always)]
    fn has_next_entry(&mut self, indent: isize) -> Parsed<bool> {
        let column = if self.peek().is_ascii_alphabetic() {
            self.column()
        } else {
            self.next_column()?
        };
        if column < indent || (column == indent && self.may_start_block) {
            return Ok(column == indent);
        }
        self.misplaced_text(self.builder.last())
    }

    /// Explains text that follows a value but belongs to nothing.
    #[cold]
    fn misplaced_text(&self, value: Slot) -> Parsed<bool> {
        if self.may_start_block {
            let error = Error::new(Problem::Misaligned, Span::rest_of_line(self.text, self.at));
            let above = Span::rest_of_line(self.text, value.span.range().start);
            return if above.is_empty() {
                error
            } else {
                error.related(above, "the value above starts here")
            }
            .raise();
        }
        self.runaway_quote(value)?;
        self.fail_line(Problem::TextAfterValue)
    }

    /// Explains a colon after something that cannot be a key.
    fn misplaced_colon(&self, node: Slot) -> Parsed<Slot> {
        self.runaway_quote(node)?;
        let start = node.span.range().start;
        if start >= self.line_start || node.style != Style::Plain {
            return self.fail(Problem::ColonInValue);
        }
        let key = self.text[self.line_start..self.at].trim_start_matches([' ', '\t']);
        let error = Error::new(
            Problem::KeyInsideValue,
            Span::new(self.at - key.len(), self.at + 1),
        );
        error
            .related(
                Span::rest_of_line(self.text, start),
                "the value starts here",
            )
            .raise()
    }

    /// Junk after a quoted scalar of several lines means that its quote was closed by the next one that came.
    pub(super) fn runaway_quote(&self, node: Slot) -> Parsed<()> {
        let Span { start, end } = node.span;
        if matches!(node.style, Style::SingleQuoted | Style::DoubleQuoted)
            && (start as usize..end as usize).contains(&self.line_start.wrapping_sub(1))
        {
            let error = Error::new(
                Problem::RunawayQuote,
                Span {
                    start,
                    end: start + 1,
                },
            );
            return error
                .related(
                    Span {
                        start: end - 1,
                        end,
                    },
                    "this quote ends it",
                )
                .raise();
        }
        Ok(())
    }
}

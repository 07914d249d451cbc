//! Lists and maps in brackets.

use super::properties::Properties;
use super::{Parser, empty};
use crate::builder::Open;
use crate::error::Parsed;
use crate::tree::Slot;
use crate::{Error, Problem, Span, Style};

impl Parser<'_, '_> {
    /// A node that shows its own end, and so reads the same inside and outside brackets.
    pub(super) fn delimited_node(&mut self, indent: isize) -> Parsed<Slot> {
        match self.peek() {
            b'"' | b'\'' => self.quoted(),
            b'[' => self.flow_list(indent),
            b'{' => self.flow_map(indent),
            b'*' => self.alias(),
            b'`' if self.text[self.at..].starts_with("```") => self.fail(Problem::CodeFence),
            b'@' | b'`' | b'%' | b'|' | b'>' => self.fail(Problem::ReservedStart),
            _ => self.fail(Problem::ExpectedValue),
        }
    }

    fn flow_list(&mut self, indent: isize) -> Parsed<Slot> {
        let open = self.builder.open(self.at)?;
        let mut item = None;
        while self.has_flow_entry(open, b']', item)? {
            let start = self.at;
            let (mut node, is_key) = self.flow_key(indent, open)?;
            if is_key {
                let pair = self.builder.open(start)?;
                self.flow_pair(indent, open, node)?;
                node = self
                    .builder
                    .close_map(pair, self.builder.last_end(), Style::Flow)?;
            }
            self.push_value(node)?;
            item = Some(node);
        }
        Ok(self.builder.close_list(open, self.at, Style::Flow))
    }

    fn flow_map(&mut self, indent: isize) -> Parsed<Slot> {
        let open = self.builder.open(self.at)?;
        let mut value = None;
        while self.has_flow_entry(open, b'}', value)? {
            let (key, is_key) = self.flow_key(indent, open)?;
            if !is_key && self.peek() == b':' {
                self.runaway_quote(key)?;
                return self.expected_comma(open, b'}');
            }
            value = Some(self.flow_pair(indent, open, key)?);
        }
        self.builder.close_map(open, self.at, Style::Flow)
    }

    /// Moves on to the next entry, or past the closing bracket.
    fn has_flow_entry(&mut self, open: Open, closer: u8, previous: Option<Slot>) -> Parsed<bool> {
        match previous {
            Some(previous) if self.peek() != b',' && self.peek() != closer => {
                self.runaway_quote(previous)?;
                return self.expected_comma(open, closer);
            }
            Some(_) if self.peek() == closer => {}
            _ => self.pass_flow_indicator(open)?,
        }
        let is_closed = self.peek() == closer;
        self.at += usize::from(is_closed);
        Ok(!is_closed)
    }

    fn expected_comma<T>(&self, open: Open, closer: u8) -> Parsed<T> {
        let problem = if closer == b']' {
            Problem::ExpectedCommaOrBracket
        } else {
            Problem::ExpectedCommaOrBrace
        };
        let error = Error::new(problem, Span::character(self.text, self.at));
        error
            .related(
                Span::character(self.text, open.start),
                "the bracket opens here",
            )
            .raise()
    }

    /// An entry's first node, and whether a `?` or a colon makes it a key.
    fn flow_key(&mut self, indent: isize, open: Open) -> Parsed<(Slot, bool)> {
        let start = self.at;
        if self.peek() == b'?' {
            self.pass_flow_indicator(open)?;
            return Ok((self.flow_node(indent, open)?, true));
        }
        let node = self.flow_node(indent, open)?;
        let is_key = self.peek() == b':' && self.line_start <= start;
        if is_key {
            self.check_key_length(start)?;
        }
        Ok((node, is_key))
    }

    /// Adds a key and the value after it, which it also gives back.
    fn flow_pair(&mut self, indent: isize, open: Open, key: Slot) -> Parsed<Slot> {
        self.push_key(key)?;
        let mut value = empty(key.span.range().end);
        if self.peek() == b':' {
            value = empty(self.at + 1);
            self.pass_flow_indicator(open)?;
            if !matches!(self.peek(), b',' | b']' | b'}') {
                value = self.flow_node(indent, open)?;
            }
        }
        self.push_value(value)?;
        Ok(value)
    }

    /// Reads a node and the space after it.
    fn flow_node(&mut self, indent: isize, open: Open) -> Parsed<Slot> {
        let mut properties = Properties::default();
        let mut end = self.at;
        while matches!(self.peek(), b'&' | b'!') {
            end = self.line_properties(&mut properties)?;
            self.next_in_flow(open)?;
        }
        let node = if self.is_at_plain(true) {
            self.plain(indent, true)?
        } else if properties.is_some() && matches!(self.peek(), b',' | b':' | b']' | b'}') {
            empty(end)
        } else {
            self.delimited_node(indent)?
        };
        self.next_in_flow(open)?;
        self.apply(properties, node)
    }

    fn pass_flow_indicator(&mut self, open: Open) -> Parsed<()> {
        self.at += 1;
        self.next_in_flow(open)
    }

    fn next_in_flow(&mut self, open: Open) -> Parsed<()> {
        self.skip_flow_space();
        if self.is_at_end_or_marker() {
            return Error::new(
                Problem::UnclosedBracket,
                Span::character(self.text, open.start),
            )
            .raise();
        }
        Ok(())
    }
}

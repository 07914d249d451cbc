//! One YAML document, by recursive descent over its bytes.
//!
//! An `indent` is the column of the innermost map or list that is laid out by indentation, or [`OUTSIDE`].

mod block;
mod block_scalar;
mod characters;
mod flow;
mod plain;
mod properties;
mod quoted;
mod shortcuts;
mod space;
mod words;

use crate::builder::Builder;
use crate::error::Parsed;
use crate::scalar::{Scalar, float_key};
use crate::tree::{Content, Slot};
use crate::{Cutoff, Document, Error, Problem, Remark, Span, Style};

/// The indentation around the document, and the column of whatever ends it.
const OUTSIDE: isize = -1;

/// How many characters may come between the start of a key and its colon.
const LONGEST_KEY: usize = 1024;

/// Reads the first document between two offsets. As with kubectl, the text after it is skipped.
pub(crate) fn read(builder: &mut Builder<'_>, start: usize, end: usize) -> Document {
    let text = &builder.source[..end];
    let start = end
        - text[start..]
            .strip_prefix('\u{feff}')
            .unwrap_or(&text[start..])
            .len();
    let mut span = Span::new(start, end);
    let root = characters::survey(text, start).and_then(|has_unicode_breaks| {
        let mut parser = Parser {
            text,
            at: start,
            line_start: start,
            may_start_block: true,
            has_unicode_breaks,
            last_scalar: Scalar::Text,
            builder,
        };
        parser
            .document(&mut span)
            .or_else(|error| characters::blame_invisible(text, start, *error).raise())
    });
    builder.finish(span, root)
}

struct Parser<'a, 'b> {
    /// The file, up to the end of the document.
    text: &'a str,
    at: usize,
    line_start: usize,
    /// Only indentation and the indicators `-`, `?` and a lone `:` come before `at` on its line.
    may_start_block: bool,
    has_unicode_breaks: bool,
    /// What the latest scalar was before it became JSON, which matters if it turns out to be a key.
    last_scalar: Scalar,
    builder: &'b mut Builder<'a>,
}

impl Parser<'_, '_> {
    /// Narrows `span` to what lies between the document's markers.
    fn document(&mut self, span: &mut Span) -> Parsed<Slot> {
        self.skip_directives()?;
        if self.is_at_marker(b"...") {
            return self.fail_line(Problem::StrayEndMarker);
        }
        if self.is_at_marker(b"---") {
            let is_first = self.at == span.range().start;
            self.at += 3;
            self.may_start_block = false;
            self.skip_blanks();
            if is_first {
                span.start = (self.at + self.break_length(self.at)) as u32;
            }
        }
        let root = self.block_value(OUTSIDE, false)?;
        self.next_column()?;
        if self.at < self.text.len() {
            span.end = self.at as u32;
            self.skip_remainder()?;
        }
        Ok(root)
    }

    /// Directives need a `---` after them, and kubectl has usually split the file just there.
    fn skip_directives(&mut self) -> Parsed<()> {
        self.next_column()?;
        let first = self.at;
        while self.is_at_directive() {
            self.at = self.line_end(self.at);
            self.next_column()?;
        }
        if self.at > first && !self.is_at_marker(b"---") {
            return Error::new(Problem::Directive, Span::rest_of_line(self.text, first)).raise();
        }
        Ok(())
    }

    fn skip_remainder(&mut self) -> Parsed<()> {
        let here = Span::rest_of_line(self.text, self.at);
        let cutoff = if self.is_at_marker(b"---") {
            Cutoff::StartMarker(here)
        } else if self.is_at_marker(b"...") || self.is_at_directive() {
            Cutoff::EndMarker(here)
        } else {
            self.check_first_token()?;
            Cutoff::RootEnded
        };
        let mut at = self.at;
        while at < self.text.len() {
            let end = self.line_end(at);
            let line = &self.text[at..end];
            let content = line
                .strip_prefix("---")
                .or(line.strip_prefix("..."))
                .unwrap_or(line)
                .trim_start();
            if !content.is_empty() && !content.starts_with(['#', '%']) {
                let skipped = Span::new(
                    end - content.len(),
                    end - content.len() + content.trim_end().len(),
                );
                self.builder
                    .remarks
                    .push(Remark::TextSkipped { skipped, cutoff });
                break;
            }
            at = end + self.break_length(end);
        }
        Ok(())
    }

    /// kubectl finds that the document is over by looking at what follows, and fails if that is no YAML at all.
    fn check_first_token(&mut self) -> Parsed<()> {
        let start = self.at;
        let checked = match self.peek() {
            b'"' | b'\'' => self.quoted().map(drop),
            b'@' | b'`' | b'%' => self.fail(Problem::ReservedStart),
            b'-' | b'?' | b':' if !self.may_start_block && self.is_separation(start + 1) => {
                self.fail(Problem::TextAfterValue)
            }
            b'&' | b'*' => self.anchor_name().map(drop),
            b'!' => self.tag().map(drop),
            b'|' | b'>' => self.block_scalar(OUTSIDE).map(drop),
            _ => Ok(()),
        };
        self.at = start;
        checked
    }

    /// Turns the node that was just read into a key, which in JSON is always a string.
    #[inline]
    fn push_key(&mut self, mut key: Slot) -> Parsed<()> {
        if !matches!(
            key.content,
            Content::Source(_) | Content::Decoded(_) | Content::Merge
        ) {
            key.content = self.key_text(key)?;
        }
        self.builder.push(key)
    }

    fn key_text(&mut self, key: Slot) -> Parsed<Content> {
        let refuse = |problem| Error::new(problem, key.span).raise();
        let text = match (key.content, self.last_scalar) {
            (Content::Bool(flag), _) => flag.to_string(),
            (Content::Int(_) | Content::Float(_), Scalar::Unsigned(_)) => {
                return refuse(Problem::HugeKey);
            }
            (Content::Int(_), Scalar::Float(number)) => float_key(number),
            (Content::Int(bytes), _) => i64::from_ne_bytes(bytes).to_string(),
            (Content::Float(bytes), _) => float_key(f64::from_ne_bytes(bytes)),
            (Content::Null, _) => return refuse(Problem::NullKey),
            _ => return refuse(Problem::CollectionKey),
        };
        Ok(self.builder.store(&text))
    }

    #[inline(always)]
    fn push_value(&mut self, value: Slot) -> Parsed<()> {
        if matches!(value.content, Content::Float(bytes) if !f64::from_ne_bytes(bytes).is_finite())
        {
            return Error::new(Problem::NotFinite, value.span).raise();
        }
        self.builder.push(value)
    }

    /// A key without `?` must be short, and on one line with the colon that the parser is at.
    #[inline]
    fn check_key_length(&self, start: usize) -> Parsed<()> {
        if self.at - start > LONGEST_KEY && self.text[start..self.at].chars().count() > LONGEST_KEY
        {
            return Error::new(Problem::KeyTooLong, Span::new(start, self.at)).raise();
        }
        Ok(())
    }

    /// An error on the current character.
    fn fail<T>(&self, problem: Problem) -> Parsed<T> {
        Error::new(problem, Span::character(self.text, self.at)).raise()
    }

    /// An error on the rest of the current line.
    fn fail_line<T>(&self, problem: Problem) -> Parsed<T> {
        Error::new(problem, Span::rest_of_line(self.text, self.at)).raise()
    }
}

/// A value that is left out.
fn empty(at: usize) -> Slot {
    Slot::new(Span::new(at, at), Content::Null, Style::Plain)
}

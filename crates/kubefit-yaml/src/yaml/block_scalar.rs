//! Scalars that start with `|` or `>`.

use super::Parser;
use crate::error::Parsed;
use crate::tree::Slot;
use crate::{Problem, Span, Style};

#[derive(Default)]
struct Header {
    /// `-` keeps none of the final line breaks and `+` all. Otherwise one is kept.
    chomping: Option<u8>,
    /// How much further than its parent the text is indented, if that is stated.
    step: Option<isize>,
}

impl Parser<'_, '_> {
    pub(super) fn block_scalar(&mut self, indent: isize) -> Parsed<Slot> {
        let (start, folds) = (self.at, self.peek() == b'>');
        let header = self.block_header();
        let mut end = self.at;
        self.end_header_line()?;

        let decoded_start = self.builder.decoded.len();
        let stated = header.step.map(|step| indent.max(0) + step);
        let widest = self.take_empty_lines(stated.unwrap_or(isize::MAX))?;
        let margin = stated.unwrap_or(widest.max(indent + 1).max(1));
        // Where the latest line's text and its line break end in the decoded string.
        let (mut text_end, mut break_end) = (decoded_start, decoded_start);
        let mut follows_foldable = false;
        while self.column() == margin && self.peek() != 0 {
            let is_foldable = folds && !matches!(self.peek(), b' ' | b'\t');
            if follows_foldable && is_foldable {
                let has_empty_lines = self.builder.decoded.len() > break_end;
                self.builder
                    .decoded
                    .replace_range(text_end..break_end, if has_empty_lines { "" } else { " " });
            }
            end = self.line_end(self.at);
            self.builder.decoded.push_str(&self.text[self.at..end]);
            text_end = self.builder.decoded.len();
            self.at = end;
            let line_break = self.take_final_break().unwrap_or('\n');
            self.builder.decoded.push(line_break);
            break_end = self.builder.decoded.len();
            follows_foldable = is_foldable && line_break == '\n';
            self.take_empty_lines(margin)?;
        }

        match header.chomping {
            Some(b'-') => self.builder.decoded.truncate(text_end),
            None => self.builder.decoded.truncate(break_end),
            Some(_) => {}
        }
        self.may_start_block = true;
        Ok(Slot::new(
            Span::new(start, end),
            self.builder.decoded_since(decoded_start),
            Style::Block,
        ))
    }

    fn block_header(&mut self) -> Header {
        let mut header = Header::default();
        loop {
            self.at += 1;
            match self.peek() {
                sign @ (b'+' | b'-') if header.chomping.is_none() => header.chomping = Some(sign),
                digit @ b'1'..=b'9' if header.step.is_none() => {
                    header.step = Some(isize::from(digit - b'0'))
                }
                _ => return header,
            }
        }
    }

    fn end_header_line(&mut self) -> Parsed<()> {
        self.skip_blanks();
        if self.peek() == b'#' {
            self.at = self.line_end(self.at);
        }
        self.take_final_break()
            .map_or_else(|| self.fail_line(Problem::BlockHeader), |_| Ok(()))
    }

    /// Like [`Self::take_break`], but also gives the one that kubectl adds to a file that ends without.
    fn take_final_break(&mut self) -> Option<char> {
        if self.at == self.text.len() && self.at > self.line_start {
            self.line_start = self.at;
            return Some('\n');
        }
        self.take_break()
    }

    /// Decodes the lines that hold no more than the margin, and passes the next one's. Gives the widest margin met.
    fn take_empty_lines(&mut self, margin: isize) -> Parsed<isize> {
        let mut widest = 0;
        loop {
            self.skip_spaces();
            self.at = self.line_start + self.column().min(margin) as usize;
            widest = widest.max(self.column());
            if self.column() < margin && self.peek() == b'\t' {
                return self.fail(Problem::Tab);
            }
            match self.take_final_break() {
                Some(line_break) => self.builder.decoded.push(line_break),
                None => return Ok(widest),
            }
        }
    }
}
